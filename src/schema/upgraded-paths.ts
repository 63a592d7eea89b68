// The attributes that a provider's own state upgrades rename or convert.

import { remembered } from "../base/remembered";
import { parsePath } from "../pulumi/property-paths";
import { holderOf, type ResolvedBlock } from "./resolve";
import type { Upgrade } from "./types";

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
