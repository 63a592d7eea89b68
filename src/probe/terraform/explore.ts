// Finds made-up configurations that the provider agrees to plan, and that between them reach each block.

import type { Field } from "./fields";
import { blamed, fillings } from "./fillings";
import type { Plan, Resource } from "./provider";
import { build, read, type Recipe, UNKNOWN, UNSEEN } from "./values";

export interface Scene {
  recipe: Recipe;
  plan: Plan;
  /** The fields that it leaves unset, and that no earlier scene showed. */
  shown: Field[];
}

export async function explore(resource: Resource): Promise<Scene[]> {
  const { top, leaves, branches } = resource.tree;
  const waiting = new Set(leaves.filter(({ schema }) => !schema.required));
  const scenes: Scene[] = [];
  /** Of each configuration tried so far. */
  const failures = new Map<string, string | undefined>();

  /** Whether any plan with these blocks succeeded. */
  async function attempt(blocks: ReadonlySet<Field>): Promise<boolean> {
    let succeeded = false;
    const wanted = (): Field[] => [...waiting].filter(({ parent }) => !parent || blocks.has(parent));
    if (wanted().length === 0 && scenes.length > 0) return true;
    for await (const valueOf of fillings(resource, blocks)) {
      const recipe = { blocks, valueOf };
      const config = build(top, recipe);
      const key = JSON.stringify(config, (_, value: unknown) => (value === UNKNOWN ? "?" : value));
      if (failures.has(key)) {
        resource.failure = failures.get(key) ?? resource.failure;
        continue;
      }
      const plan = await resource.plan(config);
      failures.set(key, plan ? undefined : resource.failure);
      if (!plan) continue;
      succeeded = true;
      const shown = wanted().filter((leaf) => valueOf(leaf) === null && read(plan.planned, leaf) !== UNSEEN);
      for (const leaf of shown) waiting.delete(leaf);
      scenes.push({ recipe, plan, shown });
      if (wanted().length === 0) break;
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
    const blamesBlock = blamed(branches, resource.failure).length > 0;
    const planned = (await attempt(around(block, false))) || (!block && (await attempt(new Set())));
    // Otherwise a resource that fails with no block at all is not failing because of one.
    if (!planned && !block && !blamesBlock) return;
    for (const branch of branches) if (branch.parent === block) await descend(branch);
  }

  await descend(undefined);
  return scenes;
}

/** `undefined` stands for the resource itself. */
export function isWithin(field: Field | undefined, outer: Field | undefined): boolean {
  return field === outer || (field !== undefined && isWithin(field.parent, outer));
}
