import { isRetired } from "./gate";
import { membersOf } from "./names";
import type { Attributes, AttributeSchema } from "./types";

export const ANY_VALUE = Symbol("any value");

/** As much of a block's schema as it takes to choose what to show the core. It decides no strip. */
export interface Sketch {
  /** Keys that are plainly live when they have this value, and so make no finding. */
  settled: Map<unknown, unknown>;
  blocks: { name: string; inner: Sketch }[];
}

export function sketchOf(attributes: Attributes): Sketch {
  const sketch: Sketch = { settled: new Map(), blocks: [] };
  const inners: Sketch[] = [];
  for (const { name, attribute, index } of membersOf(attributes, [])) {
    const block = blockInside(attribute);
    if (block) sketch.blocks.push({ name, inner: (inners[index] ??= sketchOf(block)) });
    if (isRetired(attribute)) continue;
    if (attribute.bridgeDefault || attribute.default === "func") sketch.settled.set(name, ANY_VALUE);
    else if (typeof attribute.default === "object") sketch.settled.set(name, attribute.default.value);
  }
  return sketch;
}

export function blockInside(attribute: AttributeSchema | undefined): Attributes | undefined {
  return attribute && (attribute.attributes ?? blockInside(attribute.element));
}
