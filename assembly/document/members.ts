import { CoreStatus } from "../../src/wasm/abi";
import { items } from "./cursor";
import { fail, failed } from "../memory/header";
import { hashText, sameText, spells } from "../memory/text";
import { Scratch, scratch } from "../memory/job";
import { Vector, Word } from "../memory/vector";

/** A hash table of item indexes, plus one. There is one at a time: `indexMembers` starts it anew. */
const memberSlots = changetype<Vector<Word>>(scratch(Scratch.MemberSlots));

/**
 * Indexes items `first` to `end` by key, with room for every item after them. Fails the call and
 * returns false on a duplicate key: readers disagree on which one counts.
 */
@inline export function indexMembers(first: u32, end: u32): bool {
  const repeat = firstRepeat(first, end);
  if (repeat) fail(CoreStatus.DuplicateKey, repeat);
  return !failed();
}

/** Indexes the items as `indexMembers` does, up to the first repeated key. Returns its address, or 0. */
export function firstRepeat(first: u32, end: u32): usize {
  memberSlots.length = 0;
  if (!memberSlots.extend(4 << (31 - clz((items.length - first) | 1)))) return 0;
  for (let index = first; index < end; index++) {
    if (items.at(index).key && findOrAdd(index) != index) return items.at(index).start;
  }
  return 0;
}

/** Returns the first indexed item with this item's key: the item itself if it is new. */
@inline export function findOrAdd(index: u32): u32 {
  const item = items.at(index);
  const hash = (item.hash = hashText(item.key));
  const mask = memberSlots.length - 1;
  let slot = hash & mask;
  for (; memberSlots.at(slot).value; slot = (slot + 1) & mask) {
    const other = memberSlots.at(slot).value - 1;
    if (items.at(other).hash == hash && sameText(items.at(other).key, item.key)) return other;
  }
  memberSlots.at(slot).value = index + 1;
  return index;
}

/** The value of the member with this key, among the items from `first` on, or 0. */
@inline export function memberValue(first: u32, key: string): usize {
  const end = items.at(items.length);
  for (let item = items.at(first); item != end; item = item.next) {
    if (spells(item.key, key)) return item.value;
  }
  return 0;
}
