// Gives a container its hash, and its table, once its children are in place.

import { failed } from "../memory/header";
import { Attribute, Block } from "../schema/records";
import { longHashOf, mix } from "../memory/text";
import { slotForElement, slotForKey } from "./equal";
import { Variant, ValueNode } from "./node";
import { defaultOf } from "./notes";

export function finishList(list: ValueNode): void {
  for (let index: u32 = 0; index < list.count; index++) list.hash = mix(list.hash, list.child(index).hash);
}

/** A sum has no order, and an element that is there twice counts once. */
export function finishSet(set: ValueNode, type: Attribute): void {
  for (let index: u32 = 0; index < set.count && !failed(); index++) {
    const element = set.child(index);
    const slot = slotForElement(set, element, type);
    if (!load<u32>(slot)) {
      store<u32>(slot, index + 1);
      set.hash += mix(element.hash, Variant.Set);
      set.content++;
    }
    element.twin = load<u32>(slot) - 1;
  }
}

export function finishMap(map: ValueNode): void {
  for (let index: u32 = 0; index < map.count && !failed(); index++) {
    const member = map.child(index);
    store<u32>(slotForKey(map, member.key), index + 1);
    map.hash += mix(longHashOf(member.key), member.hash);
  }
}

/** An attribute at its default adds nothing, so it does not matter whether it was written out. */
export function finishBlock(node: ValueNode, block: Block): void {
  let hash = node.hash;
  for (let index: u32 = 0; index < block.count; index++) {
    const child = node.child(index);
    if (child.isAbsent || child.variant == Variant.Stale) continue;
    if (child.hash != defaultOf(block.attribute(index)).hash) hash = mix(hash + index, child.hash);
  }
  node.hash = mix(hash, node.child(block.count).hash);
}
