// Finds made-up configurations that the provider accepts in a dry run, until each block has been in one.

import type { Field } from "./fields";
import { blamed, fillings } from "./fillings";
import type { DryRun, ProbedResource } from "./provider";
import { build, read, type Recipe, UNKNOWN, UNSEEN } from "./values";

/** A made-up configuration that the provider accepted, and its answer. */
export interface Scene {
  recipe: Recipe;
  dryRun: DryRun;
  /** The fields that it leaves unset, and that no earlier scene showed. */
  shown: Field[];
}

export async function explore(resource: ProbedResource): Promise<Scene[]> {
  const { top, leaves, branches } = resource.tree;
  const waiting = new Set(leaves.filter(({ schema }) => !schema.required));
  const scenes: Scene[] = [];
  /** Each configuration tried so far, and why it failed if it did. */
  const failures = new Map<string, string | undefined>();

  /** Whether any dry run with these blocks succeeded. */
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
      const dryRun = await resource.dryRun(config);
      failures.set(key, dryRun ? undefined : resource.failure);
      if (!dryRun) continue;
      succeeded = true;
      const shown = wanted().filter(
        (leaf) => valueOf(leaf) === null && read(dryRun.planned, leaf) !== UNSEEN,
      );
      for (const leaf of shown) waiting.delete(leaf);
      scenes.push({ recipe, dryRun, shown });
      if (wanted().length === 0) break;
    }
    return succeeded;
  }

  /** The blocks to fill in: this one, those that hold it, any that are required, and if asked those inside it. */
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
    // If it fails with no block at all, and the error names none, trying each block alone would not help.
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
