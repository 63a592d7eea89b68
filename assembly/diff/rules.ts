// What counts as a change, and what as a reason to replace.

import { AttributeFlag } from "../../src/wasm/abi";
import { job } from "../memory/job";
import { Attribute } from "../schema/records";
import { readDeferred } from "../values/build";
import { Variant, ValueNode } from "../values/node";
import { effective } from "../values/notes";
import { differsReally } from "./diff";

/** Whether an old output says nothing about this attribute of the new inputs. */
export function isNoInput(attribute: Attribute, inNews: ValueNode): bool {
  if (!job.oldsAreOutputs) return false;
  if (attribute.has(AttributeFlag.OutputOnly | AttributeFlag.WriteOnly)) return true;
  if (attribute.has(AttributeFlag.BridgeDefault)) return inNews.isAbsent || inNews.variant == Variant.Stale;
  return (
    attribute.has(AttributeFlag.Computed | AttributeFlag.DefaultFunction) &&
    effective(inNews, attribute).isAbsent
  );
}

/** Whether a difference leaves the real resource as it is, and so can never replace it. */
export function isHarmless(attribute: Attribute, inOlds: ValueNode, inNews: ValueNode): bool {
  const before = effective(inOlds, attribute);
  const after = effective(inNews, attribute);
  // One side has the very value that was stripped from the other, so only the strip made them differ.
  if (inOlds.variant == Variant.Stale && !differsReally(inOlds.child(0), after, attribute)) return true;
  if (inNews.variant == Variant.Stale && !differsReally(before, inNews.child(0), attribute)) return true;
  // Terraform keeps the prior value of a computed attribute that is no longer set.
  return attribute.has(AttributeFlag.Removed) || (after.isAbsent && attribute.has(AttributeFlag.Computed));
}

/** Whether a value has, or as an unknown may have, a value for a forceNew attribute somewhere inside. */
export function holdsForceNew(node: ValueNode, type: Attribute): bool {
  if (!type.has(AttributeFlag.HoldsForceNew)) return false;
  node = readDeferred(node, type);
  if (node.variant == Variant.Unknown) return true;
  if (node.variant != Variant.Block) {
    for (let index: u32 = 0; index < node.count && node.variant >= Variant.List; index++) {
      if (holdsForceNew(node.child(index), type.element)) return true;
    }
    return false;
  }
  const block = type.block!;
  for (let index: u32 = 0; index < block.count; index++) {
    const attribute = block.attribute(index);
    if (attribute.has(AttributeFlag.Alias | AttributeFlag.OutputOnly | AttributeFlag.Removed)) continue;
    const value = effective(node.child(index), attribute);
    if (value.isAbsent) continue;
    if (attribute.has(AttributeFlag.ForceNew) || holdsForceNew(value, attribute)) return true;
  }
  return false;
}
