import { comesBefore } from "../memory/text";
import { Variant, ValueNode } from "../values/node";

/** Heapsort, in place: a map's members by key, a set's elements by the number in their `key`. */
export function sortChildren(node: ValueNode): void {
  for (let root = node.count >> 1; root--;) siftDown(node, root, node.count);
  for (let end = node.count; end > 1;) {
    swap(node, 0, --end);
    siftDown(node, 0, end);
  }
}

function siftDown(node: ValueNode, root: u32, end: u32): void {
  for (let child = root * 2 + 1; child < end; root = child, child = root * 2 + 1) {
    if (child + 1 < end && precedes(node, child, child + 1)) child++;
    if (!precedes(node, root, child)) return;
    swap(node, root, child);
  }
}

function precedes(node: ValueNode, left: u32, right: u32): bool {
  const a = node.child(left);
  const b = node.child(right);
  if (node.variant == Variant.Map) return comesBefore(a.key, b.key);
  // Of elements whose codes collide, the SDK keeps the one that came first.
  return a.key != b.key ? a.key < b.key : a.twin < b.twin;
}

function swap(node: ValueNode, left: u32, right: u32): void {
  const moved = node.child(left);
  node.setChild(left, node.child(right));
  node.setChild(right, moved);
}
