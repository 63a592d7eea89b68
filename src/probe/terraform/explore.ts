// Finds made-up configurations that the provider agrees to plan, and that between them reach each block.

import type { Field } from "./fields";
import type { Plan, Resource } from "./provider";
import { build, marked, read, type Recipe, UNKNOWN, UNSEEN } from "./values";

export interface Scene {
  recipe: Recipe;
  plan: Plan;
  /** The fields that it leaves unset, and that no earlier scene showed. */
  shown: Field[];
}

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

/** Plan logic may insist on one of several optional attributes. An unknown value usually contents it. */
function crowded(half: 0 | 1, leaves: readonly Field[]): Filling {
  const unset = new Set(leaves.filter((_, index) => index % 2 === half));
  return (leaf) => (unset.has(leaf) ? unknowns(leaf) : UNKNOWN);
}

export async function explore(resource: Resource): Promise<Scene[]> {
  const { top, leaves, branches } = resource.tree;
  const fillings = [unknowns, dummies, padded(0), padded(-1), crowded(0, leaves), crowded(1, leaves)];
  const waiting = new Set(leaves.filter(({ schema }) => !schema.required));
  const scenes: Scene[] = [];
  const tried = new Set<string>();

  /** Whether any plan with these blocks succeeded. */
  async function attempt(blocks: ReadonlySet<Field>): Promise<boolean> {
    let succeeded = false;
    for (const valueOf of fillings) {
      const wanted = [...waiting].filter(({ parent }) => !parent || blocks.has(parent));
      if (wanted.length === 0 && scenes.length > 0) return true;
      const recipe = { blocks, valueOf };
      const config = build(top, recipe);
      const key = JSON.stringify(config, (_, value: unknown) => (value === UNKNOWN ? "?" : value));
      if (tried.has(key)) continue;
      tried.add(key);
      const plan = await resource.plan(config);
      if (!plan) continue;
      succeeded = true;
      const shown = wanted.filter((leaf) => valueOf(leaf) === null && read(plan.planned, leaf) !== UNSEEN);
      for (const leaf of shown) waiting.delete(leaf);
      scenes.push({ recipe, plan, shown });
    }
    return succeeded;
  }

  /** A block and the way to it, with all or none of what lies inside, and whatever is required. */
  function around(block: Field | undefined, inside: boolean): Set<Field> {
    const blocks = new Set<Field>();
    for (const branch of branches) {
      if (branch.parent && !blocks.has(branch.parent)) continue;
      const wanted = isWithin(block, branch) || (inside && isWithin(branch, block));
      if (wanted || branch.schema.required) blocks.add(branch);
    }
    return blocks;
  }

  async function descend(block: Field | undefined): Promise<void> {
    if (await attempt(around(block, true))) return;
    const planned = (await attempt(around(block, false))) || (!block && (await attempt(new Set())));
    // A resource that fails with no block at all is not failing because of one.
    if (!planned && !block) return;
    for (const branch of branches) if (branch.parent === block) await descend(branch);
  }

  await descend(undefined);
  return scenes;
}

/** `undefined` stands for the resource itself. */
export function isWithin(field: Field | undefined, outer: Field | undefined): boolean {
  return field === outer || (field !== undefined && isWithin(field.parent, outer));
}
