import { Attribute, Block, UNTYPED } from "../schema/records";
import { hashText, sameText, Text } from "../memory/text";
import { ABSENT, Variant, ValueNode } from "./node";
import { effective } from "./notes";

export const NOT_FOUND = u32.MAX_VALUE;

/** Equal hashes prove nothing, so this compares the content too. */
export function equal(left: ValueNode, right: ValueNode, type: Attribute): bool {
  return left == right || (left.hash == right.hash && sameContent(left, right, type));
}

function sameContent(left: ValueNode, right: ValueNode, type: Attribute): bool {
  const variant = left.variant;
  if (variant != right.variant) return false;
  if (variant == Variant.String || variant == Variant.Opaque || variant == Variant.Deferred)
    return left.content == right.content || sameText(left.content, right.content);
  if (left.content != right.content) return false;
  if (variant == Variant.Block) return sameAttributes(left, right, type.block!);
  if (variant != Variant.Set && left.count != right.count) return false;
  const element = variant == Variant.Signed ? UNTYPED : type.element;
  for (let index: u32 = 0; index < left.count; index++) {
    const child = left.child(index);
    if (variant == Variant.Set) {
      if (child.twin == index && findElement(right, child, element) == NOT_FOUND) return false;
    } else if (
      !equal(child, variant == Variant.Map ? findMember(right, child.key) : right.child(index), element)
    ) {
      return false;
    }
  }
  return true;
}

function sameAttributes(left: ValueNode, right: ValueNode, block: Block): bool {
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
export function slotForElement(set: ValueNode, element: ValueNode, type: Attribute): usize {
  let hash = <u32>element.hash;
  let slot = set.slot(hash);
  while (load<u32>(slot) && !equal(set.child(load<u32>(slot) - 1), element, type)) slot = set.slot(++hash);
  return slot;
}

export function findElement(set: ValueNode, element: ValueNode, type: Attribute): u32 {
  return load<u32>(slotForElement(set, element, type)) - 1;
}

export function slotForKey(map: ValueNode, key: Text): usize {
  let hash = hashText(key);
  let slot = map.slot(hash);
  while (load<u32>(slot) && !sameText(map.child(load<u32>(slot) - 1).key, key)) slot = map.slot(++hash);
  return slot;
}

/** `map` may be ABSENT. */
export function findMember(map: ValueNode, key: Text): ValueNode {
  const found = map.count ? load<u32>(slotForKey(map, key)) : 0;
  return found ? map.child(found - 1) : ABSENT;
}
