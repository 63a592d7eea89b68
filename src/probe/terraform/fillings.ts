// Ways to fill in a made-up resource, for custom diff logic that refuses the plainest one.

import type { Field } from "./fields";
import type { ProbedResource } from "./provider";
import { build, marked, type Recipe, UNKNOWN } from "./values";

type Filling = Recipe["valueOf"];

const unknowns: Filling = ({ schema }) => (schema.required ? UNKNOWN : null);
const dummies: Filling = ({ schema }) => (schema.required ? marked(schema) : null);

/** The SDK hands an element with nothing set to the provider as nil, on which many panic. */
function padded(end: 0 | -1): Filling {
  return (leaf) => {
    const siblings = leaf.parent?.children ?? [];
    const needsPadding = !siblings.some(({ schema, children }) => schema.required && !children);
    const padding = siblings.filter(({ children, skipped }) => !children && !skipped).at(end);
    return needsPadding && leaf === padding ? marked(leaf.schema) : dummies(leaf);
  };
}

/** Custom diff logic may insist on one of several optional attributes. An unknown value usually satisfies it. */
function crowded(half: 0 | 1, leaves: readonly Field[]): Filling {
  const unset = new Set(leaves.filter((_, index) => index % 2 === half));
  return (leaf) => (unset.has(leaf) ? unknowns(leaf) : UNKNOWN);
}

/** Errors such as `handler and runtime must be set` say what the next attempt needs. */
export function blamed(fields: readonly Field[], failure: string | undefined): Field[] {
  const words = new Set(failure?.match(/\w+/g));
  return fields.filter(({ name }) => words.has(name));
}

/** Likelier values: small numbers, and for an enumeration the first that validation offers. */
async function choices(resource: ProbedResource, blocks: Recipe["blocks"]): Promise<Filling> {
  const { top } = resource.tree;
  const chosen = new Map<string, string>();
  for (const complaint of await resource.validate(build(top, { blocks, valueOf: dummies }))) {
    const [, path, first] = /expected "?([\w.]+)"? to be one of \["?([^\s"\]]+)/.exec(complaint) ?? [];
    if (path && first) chosen.set(path.replace(/\.\d+/g, ""), first);
  }
  return (leaf) => {
    const { type, required } = leaf.schema;
    if (required && type === "float") return 1;
    return (type === "string" ? chosen.get(leaf.path.join(".")) : undefined) ?? dummies(leaf);
  };
}

const MAX_HINTS = 3;

/** The plainest comes first. Later ones use the errors that the earlier ones got. */
export async function* fillings(resource: ProbedResource, blocks: Recipe["blocks"]): AsyncGenerator<Filling> {
  const { leaves } = resource.tree;
  yield* [unknowns, dummies, padded(0), padded(-1), crowded(0, leaves), crowded(1, leaves)];
  const valid = await choices(resource, blocks);
  yield valid;
  const setting =
    (chosen: readonly Field[]): Filling =>
    (leaf) =>
      valid(leaf) ?? (chosen.includes(leaf) ? marked(leaf.schema) : null);
  const hinted = new Set<Field>();
  for (let round = 0; round < MAX_HINTS; round++) {
    for (const leaf of blamed(leaves, resource.failure)) hinted.add(leaf);
    yield setting([...hinted]);
  }
  // An attribute that is set cannot show its default, so try leaving out each one that the errors named.
  for (const spared of hinted) yield setting([...hinted].filter((leaf) => leaf !== spared));
}
