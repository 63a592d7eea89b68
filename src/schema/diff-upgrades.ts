// Follows an attribute through the upgrades that a provider applies to stored state.

import type { ResourceSchema } from "./types";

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
