// The one walk: it follows a schema through inputs in either encoding, and leaves findings and edits.

import { FindingFlag } from "../src/core/abi";
import { Cursor, Fate, Item, items, Kind } from "./cursor";
import { conclude, scopeInside } from "./findings";
import { failed } from "./header";
import { findOrAdd, indexMembers, memberValue } from "./members";
import { enterIndex, enterKey, leave } from "./path";
import { Block } from "./schema";
import { noteSealed } from "./sealed";
import {
  closeSecrets,
  DEFAULTS_KEY,
  isSecretSignature,
  openSecret,
  openSecrets,
  signatureOf,
} from "./special";
import { judge } from "./verdict";

/**
 * Walks a value that holds blocks under at most `arrayDepth` arrays. It takes an object where the
 * schema has a list and the reverse, since `maxItems` changes between versions.
 */
export function walk<C extends Cursor>(
  cursor: C,
  at: usize,
  block: Block,
  arrayDepth: u32,
  scope: FindingFlag,
): void {
  const kind = cursor.kind(at);
  if (kind != Kind.Object && (kind != Kind.Array || !arrayDepth)) return;
  const first = items.length;
  cursor.read(at);
  if (kind == Kind.Array) {
    for (let index = first; index < items.length && !failed(); index++) {
      enterIndex(index - first);
      walk(cursor, items.at(index).value, block, arrayDepth - 1, scope);
      leave();
    }
  } else {
    const signature = signatureOf(first);
    if (!signature) walkObject(cursor, at, first, block, scope);
    else if (isSecretSignature(cursor, signature)) walkSecret(cursor, first, block, arrayDepth, scope);
  }
  items.length = first;
}

function walkSecret<C extends Cursor>(
  cursor: C,
  first: u32,
  block: Block,
  arrayDepth: u32,
  scope: FindingFlag,
): void {
  const depth = openSecrets.length;
  const value = openSecret(cursor, first);
  if (value) walk(cursor, value, block, arrayDepth, scope);
  else noteSealed();
  closeSecrets(depth);
}

/** The object's members are the items from `first` on. Its list's entries go after them. */
function walkObject<C extends Cursor>(
  cursor: C,
  at: usize,
  first: u32,
  block: Block,
  scope: FindingFlag,
): void {
  const end = items.length;
  const list = memberValue(first, DEFAULTS_KEY);
  if (list && cursor.kind(list) == Kind.Array) cursor.read(list);
  if (failed() || !indexMembers(first, end)) return;
  const anyStripped = judgeEntries(cursor, end, block, scope);

  // Members go in order, so that the edits come out sorted.
  const tail = anyStripped ? prepareCuts(cursor, at, first, end) : end;
  for (let index = first; index < end && !failed(); index++) {
    const member = items.at(index);
    if (member.removed) cursor.cut(at, index, first, tail, end);
    else if (member.value == list && anyStripped) cutEntries(cursor, list, end);
    // Entering a vetoed member would add findings, and vetoes go by their order.
    else if (member.fate != Fate.Vetoed) walkMember(cursor, member, block, scope);
  }
}

@inline function walkMember<C extends Cursor>(
  cursor: C,
  member: Item,
  block: Block,
  scope: FindingFlag,
): void {
  const kind = cursor.kind(member.value);
  if (!member.key || (kind != Kind.Object && kind != Kind.Array)) return;
  const attribute = block.find(member.key, member.hash);
  if (!attribute) return;
  const inner = attribute.block;
  if (!inner) return;
  enterKey(member.key, attribute);
  walk(cursor, member.value, inner, attribute.arrayDepth, scopeInside(attribute, scope));
  leave();
}

/** Judges the entries, the items from `firstEntry` on, and marks those that go with their members. */
function judgeEntries<C extends Cursor>(cursor: C, firstEntry: u32, block: Block, scope: FindingFlag): bool {
  // Pair them all first: judging compares values, which reuses the members' index.
  for (let index = firstEntry; index < items.length; index++) {
    const entry = items.at(index);
    if (cursor.kind(entry.value) == Kind.String) entry.key = cursor.text(entry.value);
    entry.partner = entry.key ? findOrAdd(index) : index;
  }
  let anyStripped = false;
  for (let index = firstEntry; index < items.length && !failed(); index++) {
    if (!items.at(index).key) continue;
    const owner = items.at(index).partner;
    if (items.at(owner).fate == Fate.Open)
      judgeKey(cursor, owner, firstEntry, index - firstEntry, block, scope);
    items.at(index).fate = items.at(owner).fate;
    if (items.at(owner).removed) anyStripped = true;
  }
  return anyStripped;
}

/** `owner` is the key's member, or, when the key is absent, its first entry. */
@inline function judgeKey<C extends Cursor>(
  cursor: C,
  owner: u32,
  firstEntry: u32,
  entry: u32,
  block: Block,
  scope: FindingFlag,
): void {
  const key = items.at(owner).key;
  const stored = owner < firstEntry ? items.at(owner).value : 0;
  const attribute = block.find(key, items.at(owner).hash);
  const reason = judge(cursor, block, key, attribute, stored);
  enterKey(key, attribute);
  const fate = conclude(cursor, reason, attribute, stored, entry, scope);
  leave();
  items.at(owner).fate = fate;
}

/** Gives a container its new size, and returns the index after its last item that stays. */
function prepareCuts<C extends Cursor>(cursor: C, container: usize, first: u32, end: u32): u32 {
  let kept: u32 = 0;
  let tail = first;
  for (let index = first; index < end; index++) {
    if (items.at(index).removed) continue;
    kept++;
    tail = index + 1;
  }
  if (kept < end - first) cursor.resize(container, kept);
  return tail;
}

/** An emptied list stays: without one, the bridge would reuse every old value as a default. */
function cutEntries<C extends Cursor>(cursor: C, list: usize, first: u32): void {
  const end = items.length;
  const tail = prepareCuts(cursor, list, first, end);
  for (let index = first; index < end; index++) {
    if (items.at(index).removed) cursor.cut(list, index, first, tail, end);
  }
}
