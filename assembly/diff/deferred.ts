// Most elements of a large set are the same bytes on both sides, and need no reading. So a diff
// starts with them as bytes, and this reads those that could be part of a difference.

import { ValueType } from "../../src/wasm/abi";
import { failed } from "../header";
import { Attribute } from "../schema";
import { contains, Text } from "../text";
import { readDeferred } from "../values/build";
import { finishSet } from "../values/collections";
import { findElement, NOT_FOUND } from "../values/equal";
import { Form, Node } from "../values/node";
import { take } from "../values/pool";

/** With more elements than this on one side only, reading all is quicker than searching each. */
const MAX_SEARCHED: u32 = 8;

export function readDifferences(before: Node, after: Node, type: Attribute): void {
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
    const twin = element.form == Form.Deferred ? findElement(other, element, type) : NOT_FOUND;
    // With one address for both, no later comparison has to read them.
    if (twin != NOT_FOUND) element.content = other.child(twin).content;
    const node: Node | null = twin != NOT_FOUND ? null : readDeferred(element, type);
    store<Node | null>(read + index * 4, node);
    if (node && count++ < MAX_SEARCHED) store<Node>(unmatched + (count - 1) * 4, node);
  }
  if (!count) return;
  for (let index: u32 = 0; index < total && !failed(); index++) {
    const inOlds = index < before.count;
    const set = inOlds ? before : after;
    const place = inOlds ? index : index - before.count;
    const node = load<Node | null>(read + index * 4);
    const shared = set.child(place);
    // A shared element still matters if an unmatched one is equal to it in other bytes. A new one
    // goes as its old twin went, which is no longer found once it has been read.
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

function finishAgain(set: Node, type: Attribute): void {
  set.clearTable();
  finishSet(set, type);
}

function mayEqualAny(bytes: Text, nodes: usize, count: u32, type: Attribute): bool {
  if (count > MAX_SEARCHED) return true;
  for (let index: u32 = 0; index < count; index++) {
    if (holdsStringsOf(bytes, load<Node>(nodes + index * 4), type)) return true;
  }
  return false;
}

/** msgpack has no escapes, so an equal element spells out every string that no default could supply. */
function holdsStringsOf(bytes: Text, node: Node, type: Attribute): bool {
  if (node.form == Form.String) return contains(bytes, node.content);
  if (node.form < Form.List) return true;
  const block = node.form == Form.Block ? type.block : null;
  const count = block ? block.count : node.count;
  for (let index: u32 = 0; index < count; index++) {
    const inner = block ? block.attribute(index) : type.element;
    if (!inner.defaultValue && !holdsStringsOf(bytes, node.child(index), inner)) return false;
  }
  return true;
}
