// Pairs the entries of an object's `__defaults` with its members, and has each one judged.

import { FindingFlag } from "../../src/wasm/abi";
import { Cursor, Fate, items, DataKind } from "../document/cursor";
import { conclude, leavesNoTrace } from "./findings";
import { failed } from "../memory/header";
import { findOrAdd, indexMembers, memberValue } from "../document/members";
import { enterKey, leave } from "../pulumi/path";
import { Block } from "../schema/records";
import { DEFAULTS_KEY } from "../pulumi/special-values";
import { judge } from "./verdict";

/**
 * Indexes the members, the items from `first` on, and pushes their list's entries after them.
 * Returns the list, or 0. The call may have failed.
 */
@inline export function readEntries<C extends Cursor>(cursor: C, first: u32): usize {
  const end = items.length;
  const list = memberValue(first, DEFAULTS_KEY);
  if (list && cursor.kind(list) == DataKind.Array) cursor.read(list);
  if (!failed()) indexMembers(first, end);
  return list;
}

/** Gives each entry, the items from `firstEntry` on, its member as a partner, or else the first entry of that key. */
@inline export function pairEntries<C extends Cursor>(cursor: C, firstEntry: u32): void {
  for (let index = firstEntry; index < items.length; index++) {
    const entry = items.at(index);
    if (cursor.kind(entry.value) == DataKind.String) entry.key = cursor.text(entry.value);
    entry.partner = entry.key ? findOrAdd(index) : index;
  }
}

/** Judges the entries, the items from `firstEntry` on, and marks those that go with their members. */
export function judgeEntries<C extends Cursor>(
  cursor: C,
  firstEntry: u32,
  block: Block,
  scope: FindingFlag,
): bool {
  // Pair them all first: judging compares values, which reuses the members' index.
  pairEntries(cursor, firstEntry);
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
  if (leavesNoTrace(reason)) {
    items.at(owner).fate = Fate.Kept;
    return;
  }
  enterKey(key, attribute);
  const fate = conclude(cursor, reason, attribute, stored, entry, scope);
  leave();
  items.at(owner).fate = fate;
}
