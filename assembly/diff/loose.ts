// A hash of a set element that leaves out whatever may differ without anybody having edited it:
// stripped attributes, ignored paths, and outputs.

import { isIgnoredHere } from "../pulumi/patterns";
import { AttributeFlag } from "../../src/wasm/abi";
import { enterIndex, enterKey, leave } from "../pulumi/path";
import { Attribute } from "../schema/records";
import { longHashOf, mix } from "../memory/text";
import { Variant, ValueNode } from "../values/node";
import { effective, isLoose, loosen } from "../values/notes";
import { isNoInput } from "./rules";

/** Must see every element of both sides before the first is hashed. */
export function findLooseAttributes(node: ValueNode, type: Attribute, inNews: bool): void {
  if (node.variant < Variant.List) return;
  if (node.variant != Variant.Block) {
    for (let index: u32 = 0; index < node.count; index++)
      findLooseAttributes(node.child(index), type.element, inNews);
    return;
  }
  const block = type.block!;
  for (let index: u32 = 0; index < block.count; index++) {
    const child = node.child(index);
    const attribute = block.attribute(index);
    if (child.variant == Variant.Stale || (inNews && isNoInput(attribute, child))) loosen(attribute);
    else findLooseAttributes(child, attribute, inNews);
  }
}

/** Of the value at the current path. */
export function looseHashOf(node: ValueNode, type: Attribute): u64 {
  if (node.isAbsent || isIgnoredHere()) return 0;
  if (node.variant < Variant.List) return node.hash;
  let hash: u64 = 0;
  if (node.variant == Variant.Block) {
    const block = type.block!;
    for (let index: u32 = 0; index < block.count; index++) {
      const attribute = block.attribute(index);
      if (isLoose(attribute) || attribute.has(AttributeFlag.Alias)) continue;
      enterKey(attribute.name, attribute);
      hash += placed(looseHashOf(effective(node.child(index), attribute), attribute), index);
      leave();
    }
    return hash;
  }
  for (let index: u32 = 0; index < node.count; index++) {
    const child = node.child(index);
    const isMap = node.variant == Variant.Map;
    if (isMap) enterKey(child.key, null);
    else if (!node.flat) enterIndex(index);
    const place = isMap ? longHashOf(child.key) : node.variant == Variant.List ? <u64>index : 0;
    hash += placed(looseHashOf(child, type.element), place);
    if (!node.flat) leave();
  }
  return hash;
}

/** What is left out must count the same as what is absent. */
@inline function placed(hash: u64, place: u64): u64 {
  return hash ? mix(hash, place + 1) : 0;
}
