// The strip's walk: it follows a schema through inputs in either encoding, and leaves findings and edits.

import { AttributeFlag, HazardCheck, FindingFlag, ValueType } from "../../src/wasm/abi";
import { Cursor, Fate, isContainer, Item, items, DataKind } from "../document/cursor";
import { judgeEntries, readEntries } from "./entries";
import { concludeListInMap, findings, scopeInside } from "./findings";
import { findIgnoredDefaults } from "../hazards/ignored-defaults";
import { failed } from "../memory/header";
import { job } from "../memory/job";
import { spells } from "../memory/text";
import { enterIndex, enterKey, leave } from "../pulumi/path";
import { Block } from "../schema/records";
import { noteSealed } from "../pulumi/ciphertexts";
import {
  closeSecrets,
  DEFAULTS_KEY,
  isSecretSignature,
  openSecret,
  openSecrets,
  reveal,
  signatureOf,
} from "../pulumi/special-values";
import { flagMerges } from "./merges";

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
  if (kind != DataKind.Object && (kind != DataKind.Array || !arrayDepth)) return;
  const first = items.length;
  cursor.read(at);
  job.depth++;
  if (kind == DataKind.Array) {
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
  job.depth--;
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
export function walkObject<C extends Cursor>(
  cursor: C,
  at: usize,
  first: u32,
  block: Block,
  scope: FindingFlag,
): void {
  const end = items.length;
  const list = readEntries(cursor, first);
  if (failed()) return;
  const anyStripped = judgeEntries(cursor, end, block, scope);
  if (job.ignoreChanges && job.checks & HazardCheck.Defaults) findIgnoredDefaults(first, end, block);
  if (!anyStripped && !block.hasBlocks) return;

  // Members go in order, so that the edits come out sorted.
  const tail = anyStripped ? prepareCuts(cursor, at, first, end) : end;
  for (let index = first; index < end && !failed(); index++) {
    const member = items.at(index);
    if (member.removed) cursor.cut(at, index, first, tail, end);
    else if (member.value == list && anyStripped) cutEntries(cursor, list, end);
    // Entering a vetoed member would add findings, and vetoes go by their order.
    else if (member.fate != Fate.Vetoed) walkMember(cursor, member, block, scope, list != 0);
  }
}

@inline function walkMember<C extends Cursor>(
  cursor: C,
  member: Item,
  block: Block,
  scope: FindingFlag,
  hasList: bool,
): void {
  if (!isContainer(cursor.kind(member.value)) || !member.key) return;
  const attribute = block.find(member.key, member.hash);
  if (!attribute) return;
  if (attribute.has(AttributeFlag.RefusesList)) {
    enterKey(member.key, attribute);
    stripListInMap(cursor, member.value, hasList);
    return leave();
  }
  const inner = attribute.block;
  if (!inner) return;
  enterKey(member.key, attribute);
  const value = member.value;
  const firstFinding = findings.length;
  const stripsBefore = job.stripCount;
  scope = scopeInside(attribute, scope);
  walk(cursor, value, inner, attribute.arrayDepth, scope);
  if (job.stripCount != stripsBefore && attribute.type == ValueType.Set && job.urn != 0) {
    flagMerges(cursor, value, attribute, scope, firstFinding);
  }
  leave();
}

/**
 * Older bridges wrote a `__defaults` into every map, and the Plugin Framework takes it for an element of the wrong
 * type. An encrypted map is worth opening only if such a bridge wrote the object around it, which then `hasList`.
 */
function stripListInMap<C extends Cursor>(cursor: C, stored: usize, hasList: bool): void {
  const depth = openSecrets.length;
  const first = items.length;
  const map = reveal(cursor, stored);
  if (map && cursor.kind(map) == DataKind.Object) cursor.read(map);
  else if (!map && hasList) noteSealed();
  const end = items.length;
  for (let index = first; index < end && !failed(); index++) {
    const key = items.at(index).key;
    if (!spells(key, DEFAULTS_KEY) || cursor.kind(items.at(index).value) != DataKind.Array) continue;
    enterKey(key, null);
    const goes = concludeListInMap();
    leave();
    if (!goes) break;
    items.at(index).fate = Fate.Removed;
    cursor.cut(map, index, first, prepareCuts(cursor, map, first, end), end);
    break;
  }
  items.length = first;
  closeSecrets(depth);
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

/** The list itself always stays: without one, the bridge would reuse every old value as a default. */
function cutEntries<C extends Cursor>(cursor: C, list: usize, first: u32): void {
  const end = items.length;
  const tail = prepareCuts(cursor, list, first, end);
  for (let index = first; index < end; index++) {
    if (items.at(index).removed) cursor.cut(list, index, first, tail, end);
  }
}
