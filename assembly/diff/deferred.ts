// Most elements of a large set are the same bytes on both sides, and need no reading. So a diff
// starts with them as bytes, and this reads those that could be part of a difference.

import { ValueType } from "../../src/wasm/abi";
import { failed } from "../memory/header";
import { Attribute } from "../schema/records";
import { contains, Text } from "../memory/text";
import { readDeferred } from "../values/build";
import { finishSet } from "../values/collections";
import { findElement, NOT_FOUND } from "../values/equal";
import { Variant, ValueNode } from "../values/node";
import { take } from "../values/pool";

/** With more elements than this on one side only, reading all is quicker than searching each. */
const MAX_SEARCHED: u32 = 8;

export function readDifferences(before: ValueNode, after: ValueNode, type: Attribute): void {
  if (type.type != ValueType.Object) return;
  const total = before.count + after.count;
  /** For each element of both sets: its node once read, or 0. */
  const read = take(<u64>total * 4);
  const unmatched = take(MAX_SEARCHED * 4);
  let count: u32 = 0;
  for (let index: u32 = 0; index < total && !failed(); index++) {
    const inOlds = index < before.count;
    const element = inOlds ? before.child(index) : after.child(index - before.count);
    const other = inOlds ? after : before;
    const twin = element.variant == Variant.Deferred ? findElement(other, element, type) : NOT_FOUND;
    // With one address for both, no later comparison has to read them.
    if (twin != NOT_FOUND) element.content = other.child(twin).content;
    const node: ValueNode | null = twin != NOT_FOUND ? null : readDeferred(element, type);
    store<ValueNode | null>(read + index * 4, node);
    if (node && count++ < MAX_SEARCHED) store<ValueNode>(unmatched + (count - 1) * 4, node);
  }
  if (!count) return;
  for (let index: u32 = 0; index < total && !failed(); index++) {
    const inOlds = index < before.count;
    const set = inOlds ? before : after;
    const place = inOlds ? index : index - before.count;
    const node = load<ValueNode | null>(read + index * 4);
    const shared = set.child(place);
    // Two elements can be equal yet encoded differently, so an old element that both sides have is read
    // if it may equal an unmatched one. A new element is read only if the identical old one was: once
    // read, that one is no longer found among the old.
    if (node) set.setChild(place, node);
    else if (
      inOlds
        ? mayEqualAny(shared.content, unmatched, count, type)
        : findElement(before, shared, type) == NOT_FOUND
    ) {
      set.setChild(place, readDeferred(shared, type));
    }
  }
  finishAgain(before, type);
  finishAgain(after, type);
}

function finishAgain(set: ValueNode, type: Attribute): void {
  set.clearTable();
  finishSet(set, type);
}

function mayEqualAny(bytes: Text, nodes: usize, count: u32, type: Attribute): bool {
  if (count > MAX_SEARCHED) return true;
  for (let index: u32 = 0; index < count; index++) {
    if (holdsStringsOf(bytes, load<ValueNode>(nodes + index * 4), type)) return true;
  }
  return false;
}

/** msgpack has no escapes, so an equal element spells out every string that no default could supply. */
function holdsStringsOf(bytes: Text, node: ValueNode, type: Attribute): bool {
  if (node.variant == Variant.String) return contains(bytes, node.content);
  if (node.variant < Variant.List) return true;
  const block = node.variant == Variant.Block ? type.block : null;
  const count = block ? block.count : node.count;
  for (let index: u32 = 0; index < count; index++) {
    const inner = block ? block.attribute(index) : type.element;
    if (!inner.defaultValue && !holdsStringsOf(bytes, node.child(index), inner)) return false;
  }
  return true;
}
