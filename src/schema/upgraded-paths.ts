// The attributes that a provider's own state upgrades rename or convert.

import { remembered } from "../base/remembered";
import { parsePath } from "../pulumi/property-paths";
import { holderOf, type ResolvedBlock } from "./resolve";
import type { ResourceSchema, Upgrade } from "./types";

/** As they were before the upgrade, each as its keys. */
export function upgradedPaths(upgrades: readonly Upgrade[]): string[][] {
  return upgrades
    .flatMap((step) => ("rename" in step ? step.rename : step.convert))
    .map((path) => parsePath(path).map(String));
}

/** For each block, the keys that an older state may have there, and that the schema no longer lists. */
export function formerKeysOf(
  root: ResolvedBlock,
  upgrades: readonly Upgrade[],
): Map<ResolvedBlock, Set<string>> {
  const found = new Map<ResolvedBlock, Set<string>>();
  for (const keys of upgradedPaths(upgrades)) {
    const [block, key] = [holderOf(root, keys), keys.at(-1) ?? ""];
    if (!block || block.attributes.has(key) || block.aliases.has(key)) continue;
    remembered(found, block, () => new Set()).add(key);
  }
  return found;
}

/** From a path in the old version's Pulumi names to the same attribute's in the new version. */
export type Follow = (path: readonly string[]) => { path: string[]; converted: boolean };

export function follower(old: ResourceSchema | undefined, next: ResourceSchema | undefined): Follow {
  const steps = next?.upgrades?.slice(old?.upgrades?.length ?? 0) ?? [];
  return (start) => {
    const path = [...start];
    const isWithin = (outer: string): boolean =>
      outer.split(".").every((name, index) => name === path[index]);
    let converted = false;
    for (const step of steps) {
      if ("convert" in step) converted ||= step.convert.some(isWithin);
      else if (isWithin(step.rename)) path[step.rename.split(".").length - 1] = step.to;
    }
    return { path, converted };
  };
}
