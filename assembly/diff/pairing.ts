// Finds which old element of a set became which new one. Each step pairs some of the elements that
// the last one left open, in linear time.

import { ValueType } from "../../src/wasm/abi";
import { failed } from "../memory/header";
import { enterIndex, leave } from "../pulumi/path";
import { Attribute } from "../schema/records";
import { mix } from "../memory/text";
import { findElement, NOT_FOUND } from "../values/equal";
import { Variant, ValueNode } from "../values/node";
import { take, takeZeroed } from "../values/pool";
import { differsReally } from "./diff";
import { findLooseAttributes, looseHashOf } from "./loose";
import { Candidates, Table } from "./table";

export const OPEN = u32.MAX_VALUE;
/** There is nothing to report on this new element. */
export const SETTLED = u32.MAX_VALUE - 1;

/** How many old elements with its loose hash a new one is compared with. */
const MAX_TRIALS = 32;
const SHARED = u32.MAX_VALUE;

@unmanaged
class Pairs {
  before: ValueNode;
  after: ValueNode;
  type: Attribute;
  partners: usize;
  taken: usize;
  openOlds: u32;
  openNews: u32;

  /** An old index, OPEN or SETTLED. */
  @inline oldFor(index: u32): u32 {
    return load<u32>(this.partners + index * 4);
  }

  @inline setOldFor(index: u32, old: u32): void {
    store<u32>(this.partners + index * 4, old);
  }

  @inline isTaken(old: u32): bool {
    return load<bool>(this.taken + old);
  }

  @inline claim(old: u32): void {
    store<bool>(this.taken + old, true);
    this.openOlds--;
  }

  pair(old: u32, index: u32): void {
    this.claim(old);
    this.setOldFor(index, old);
    this.openNews--;
  }

  /** With one element open on each side, or none on one, there is nothing to choose. */
  @inline get hasChoice(): bool {
    return !failed() && min(this.openOlds, this.openNews) > 0 && this.openOlds + this.openNews > 2;
  }
}

/** Out of memory, the call fails and the result must not be used. */
export function pairElements(before: ValueNode, after: ValueNode, type: Attribute): Pairs {
  const pairs = changetype<Pairs>(take(offsetof<Pairs>()));
  const partners = take(<u64>after.count * 4);
  const taken = takeZeroed(before.count);
  if (failed()) return pairs;
  pairs.before = before;
  pairs.after = after;
  pairs.type = type;
  pairs.partners = partners;
  pairs.taken = taken;
  settleEqual(pairs);
  if (type.type == ValueType.Object) {
    if (pairs.hasChoice) pairUnedited(pairs);
    if (pairs.hasChoice) pairByRareValues(pairs);
  }
  pairTheRest(pairs);
  return pairs;
}

/** By hash and then content. An element that is there twice counts once. */
function settleEqual(pairs: Pairs): void {
  const before = pairs.before;
  const after = pairs.after;
  pairs.openOlds = before.count;
  pairs.openNews = 0;
  for (let old: u32 = 0; old < before.count; old++) if (before.child(old).twin != old) pairs.claim(old);
  for (let index: u32 = 0; index < after.count; index++) {
    pairs.setOldFor(index, SETTLED);
    if (after.child(index).twin != index) continue;
    const old = findElement(before, after.child(index), pairs.type);
    if (old != NOT_FOUND) {
      pairs.claim(old);
    } else {
      pairs.setOldFor(index, OPEN);
      pairs.openNews++;
    }
  }
}

/** Pairs elements that differ only in what was stripped, ignored or computed. */
function pairUnedited(pairs: Pairs): void {
  const before = pairs.before;
  const after = pairs.after;
  const table = Table.withRoomFor(pairs.openOlds + pairs.openNews);
  /** For each old element, the next one with its loose hash, plus one. */
  const links = take(<u64>before.count * 4);
  if (failed()) return;
  for (let old: u32 = 0; old < before.count; old++) {
    if (!pairs.isTaken(old)) findLooseAttributes(before.child(old), pairs.type, false);
  }
  for (let index: u32 = 0; index < after.count; index++) {
    if (pairs.oldFor(index) == OPEN) findLooseAttributes(after.child(index), pairs.type, true);
  }
  for (let old = before.count; old--;) {
    if (pairs.isTaken(old)) continue;
    const candidates = table.candidatesFor(looseHashAt(before, old, pairs.type));
    store<u32>(links + old * 4, candidates.inOlds);
    candidates.inOlds = old + 1;
  }
  // Trying a pair can loosen more attributes, so all hashes come first.
  const heads = take(<u64>after.count * 4);
  for (let index: u32 = 0; index < after.count && !failed(); index++) {
    if (pairs.oldFor(index) != OPEN) continue;
    const candidates = table.candidatesFor(looseHashAt(after, index, pairs.type));
    store<usize>(heads + index * 4, changetype<usize>(candidates) + offsetof<Candidates>("inOlds"));
  }
  for (let index: u32 = 0; index < after.count && !failed(); index++) {
    if (pairs.oldFor(index) == OPEN) pairInChain(pairs, index, load<usize>(heads + index * 4), links);
  }
}

function looseHashAt(set: ValueNode, index: u32, type: Attribute): u64 {
  if (!set.flat) enterIndex(index);
  const hash = looseHashOf(set.child(index), type);
  if (!set.flat) leave();
  return hash;
}

/** `link` is the address of the word that names the chain's first old element. */
function pairInChain(pairs: Pairs, index: u32, link: usize, links: usize): void {
  for (let trials = 0; load<u32>(link) && trials < MAX_TRIALS; trials++) {
    const old = load<u32>(link) - 1;
    const next = links + old * 4;
    if ((!trials && !load<u32>(next)) || !isEdited(pairs, old, index)) {
      store<u32>(link, load<u32>(next));
      pairs.pair(old, index);
      return;
    }
    link = next;
  }
}

function isEdited(pairs: Pairs, old: u32, index: u32): bool {
  enterIndex(index);
  const edited = differsReally(pairs.before.child(old), pairs.after.child(index), pairs.type);
  leave();
  return edited;
}

/** If only one old and one new element have some value, that suggests that the one became the other. */
function pairByRareValues(pairs: Pairs): void {
  const width = <u64>pairs.type.block!.count;
  const table = Table.withRoomFor(<u32>min(width * (pairs.openOlds + pairs.openNews), 1 << 29));
  if (failed()) return;
  for (let old: u32 = 0; old < pairs.before.count; old++) {
    if (!pairs.isTaken(old)) tallyValues(table, pairs.before.child(old), old, false);
  }
  for (let index: u32 = 0; index < pairs.after.count; index++) {
    if (pairs.oldFor(index) == OPEN) tallyValues(table, pairs.after.child(index), index, true);
  }
  for (let index: u32 = 0; index < pairs.after.count; index++) {
    const old =
      pairs.oldFor(index) == OPEN ? mostSuggested(pairs, table, pairs.after.child(index)) : NOT_FOUND;
    if (old != NOT_FOUND) pairs.pair(old, index);
  }
}

function tallyValues(table: Table, element: ValueNode, index: u32, inNews: bool): void {
  for (let place: u32 = 0; element.variant == Variant.Block && place < element.count - 1; place++) {
    if (element.child(place).isAbsent) continue;
    const candidates = table.candidatesFor(mix(element.child(place).hash, place));
    if (inNews) candidates.inNews = candidates.inNews ? SHARED : index + 1;
    else candidates.inOlds = candidates.inOlds ? SHARED : index + 1;
  }
}

/** A majority vote in one pass, after Boyer and Moore. */
function mostSuggested(pairs: Pairs, table: Table, element: ValueNode): u32 {
  let leader = NOT_FOUND;
  let lead = 0;
  for (let place: u32 = 0; element.variant == Variant.Block && place < element.count - 1; place++) {
    if (element.child(place).isAbsent) continue;
    const candidates = table.candidatesFor(mix(element.child(place).hash, place));
    if (!candidates.inOlds || candidates.inOlds == SHARED || candidates.inNews == SHARED) continue;
    if (pairs.isTaken(candidates.inOlds - 1)) continue;
    if (!lead) leader = candidates.inOlds - 1;
    lead += leader == candidates.inOlds - 1 ? 1 : -1;
  }
  return leader;
}

/** Nothing links the elements that are left, so they are paired in order and shown as edits. */
function pairTheRest(pairs: Pairs): void {
  let old: u32 = 0;
  for (let index: u32 = 0; index < pairs.after.count && pairs.openOlds; index++) {
    if (pairs.oldFor(index) != OPEN) continue;
    while (pairs.isTaken(old)) old++;
    pairs.pair(old, index);
  }
}
