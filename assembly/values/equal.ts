import { Attribute, Block, UNTYPED } from "../schema";
import { hashText, sameText, Text } from "../text";
import { ABSENT, Form, Node } from "./node";
import { effective } from "./notes";

export const NOT_FOUND = u32.MAX_VALUE;

/** Equal hashes prove nothing, so this compares the content too. */
export function equal(left: Node, right: Node, type: Attribute): bool {
  return left == right || (left.hash == right.hash && sameContent(left, right, type));
}

function sameContent(left: Node, right: Node, type: Attribute): bool {
  const form = left.form;
  if (form != right.form) return false;
  if (form == Form.String || form == Form.Opaque || form == Form.Deferred)
    return left.content == right.content || sameText(left.content, right.content);
  if (left.content != right.content) return false;
  if (form == Form.Block) return sameAttributes(left, right, type.block!);
  if (form != Form.Set && left.count != right.count) return false;
  const element = form == Form.Signed ? UNTYPED : type.element;
  for (let index: u32 = 0; index < left.count; index++) {
    const child = left.child(index);
    if (form == Form.Set) {
      if (child.twin == index && findElement(right, child, element) == NOT_FOUND) return false;
    } else if (!equal(child, form == Form.Map ? findMember(right, child.key) : right.child(index), element)) {
      return false;
    }
  }
  return true;
}

function sameAttributes(left: Node, right: Node, block: Block): bool {
  for (let index: u32 = 0; index < block.count; index++) {
    const inLeft = left.child(index);
    const inRight = right.child(index);
    if (inLeft == inRight) continue;
    const attribute = block.attribute(index);
    if (!equal(effective(inLeft, attribute), effective(inRight, attribute), attribute)) return false;
  }
  return equal(left.child(block.count), right.child(block.count), UNTYPED);
}

/** The slot of a set's table that has an element equal to this one, or the free one for it. */
export function slotForElement(set: Node, element: Node, type: Attribute): usize {
  let hash = <u32>element.hash;
  let slot = set.slot(hash);
  while (load<u32>(slot) && !equal(set.child(load<u32>(slot) - 1), element, type)) slot = set.slot(++hash);
  return slot;
}

export function findElement(set: Node, element: Node, type: Attribute): u32 {
  return load<u32>(slotForElement(set, element, type)) - 1;
}

export function slotForKey(map: Node, key: Text): usize {
  let hash = hashText(key);
  let slot = map.slot(hash);
  while (load<u32>(slot) && !sameText(map.child(load<u32>(slot) - 1).key, key)) slot = map.slot(++hash);
  return slot;
}

/** `map` may be ABSENT. */
export function findMember(map: Node, key: Text): Node {
  const found = map.count ? load<u32>(slotForKey(map, key)) : 0;
  return found ? map.child(found - 1) : ABSENT;
}
