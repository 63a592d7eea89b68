import { remembered } from "../base/remembered";
import { isRetired, innermostBlock, type ResolvedAttribute, type ResolvedBlock } from "./resolve";

export const ANY_VALUE = Symbol("any value");

/** As much of a block's schema as it takes to choose what to show the core. It decides no strip. */
export interface Sketch {
  /** Keys that are plainly live when they have this value, and so make no finding. */
  settled: Map<unknown, unknown>;
  blocks: { name: string; inner: Sketch }[];
  /** It is a map, which in a Framework resource refuses a `__defaults`, so that even an empty one makes a finding. */
  refusesList?: true;
}

const REFUSING_MAP: Sketch = { settled: new Map(), blocks: [], refusesList: true };

export function sketchOf({ attributes, aliases }: ResolvedBlock): Sketch {
  const sketch: Sketch = { settled: new Map(), blocks: [] };
  const inners = new Map<ResolvedAttribute, Sketch>();
  for (const [name, attribute] of [...attributes, ...aliases]) {
    const block = innermostBlock(attribute);
    const { schema } = attribute;
    if (schema.type === "map") sketch.blocks.push({ name, inner: REFUSING_MAP });
    else if (block) sketch.blocks.push({ name, inner: remembered(inners, attribute, () => sketchOf(block)) });
    if (isRetired(schema)) continue;
    if (schema.bridgeDefault || schema.default === "func") sketch.settled.set(name, ANY_VALUE);
    else if (typeof schema.default === "object") sketch.settled.set(name, schema.default.value);
  }
  return sketch;
}
