// A second look at each default that seems to have gone or changed, since only those lead to a strip.
// The SDK treats a default just like a configured value. So if the former default shows in a dry run when
// it is configured, and not when the attribute is left out, it is no longer the default.

import { isDeepStrictEqual } from "node:util";
import type { JsonValue } from "../../schema/types";
import type { ExaminedSuspect, Suspect } from "../survey";
import { dryRunUpdate } from "./defaults";
import { explore, type Scene } from "./explore";
import type { Field } from "./fields";
import type { ProbedResource } from "./provider";
import { build, isKnown, read } from "./values";

type Conclusion = Pick<ExaminedSuspect, "outcome" | "replaces" | "spared">;

/** Examines those of the suspects that are this resource's. */
export async function examine(resource: ProbedResource, suspects: Suspect[]): Promise<ExaminedSuspect[]> {
  const scenes = await explore(resource);
  const examined: ExaminedSuspect[] = [];
  for (const suspect of suspects.filter((each) => each.resource === resource.name))
    examined.push({ ...suspect, ...(await examineOne(resource, scenes, suspect)) });
  return examined;
}

async function examineOne(resource: ProbedResource, scenes: Scene[], suspect: Suspect): Promise<Conclusion> {
  const leaf = resource.tree.leaves.find(({ path }) => isDeepStrictEqual(path, suspect.path));
  const scene = leaf && scenes.find(({ shown }) => shown.includes(leaf));
  if (!leaf || !scene) return { outcome: "doubtful" };
  const { recipe, dryRun } = scene;
  const unset = read(dryRun.planned, leaf);
  let replaces: boolean | undefined;
  for (const former of suspect.formerDefaults) {
    const value = asTypeOf(leaf, former);
    if (value === undefined) return { outcome: "doubtful" };
    // A create never shows `""`. The survey's update dry run has already told it from no default.
    if (value === "") continue;
    const valueOf = (field: Field): unknown => (field === leaf ? value : recipe.valueOf(field));
    const configured = await resource.dryRun(build(resource.tree.top, { ...recipe, valueOf }));
    const seen = configured && read(configured.planned, leaf);
    if (!configured || !isKnown(seen)) {
      // To refuse the old default is the very fault, and outside a set an update dry run has ruled out a
      // suppressed diff. Nor can the SDK give a computed attribute a static default to suppress.
      if ((!configured && !leaf.set) || (dryRun.legacy && leaf.schema.computed)) continue;
      return { outcome: "doubtful" };
    }
    if (isDeepStrictEqual(seen, unset)) return { outcome: "same" };
    if (leaf.set) replaces ||= (await replacesInSet(resource, scene, leaf, value)) || undefined;
    else if (dryRun.legacy) replaces ||= configured.replaced.has(leaf.path.join("."));
  }
  const mayBeSpared = replaces && !leaf.set && !leaf.schema.computed && !isKnown(unset);
  const spared = mayBeSpared && (await isSpared(resource, scene, leaf, suspect.formerDefaults));
  return { outcome: "confirmed", replaces, ...(spared && { spared }) };
}

/** Whether each former default can be dropped with no replacement. */
async function isSpared(
  resource: ProbedResource,
  scene: Scene,
  leaf: Field,
  formers: JsonValue[],
): Promise<boolean> {
  for (const former of formers) {
    // Dropping a zero never replaces, and says nothing of a diff being suppressed.
    const value = asTypeOf(leaf, former);
    const update = value && (await dryRunUpdate(resource, scene.recipe, new Map([[leaf, value]])));
    if (!update || update.replaced.has(leaf.path.join("."))) return false;
  }
  return true;
}

async function replacesInSet(
  resource: ProbedResource,
  scene: Scene,
  leaf: Field,
  former: unknown,
): Promise<boolean> {
  const dryRun = await dryRunUpdate(resource, scene.recipe, new Map([[leaf, former]]));
  return dryRun?.replaced.has(leaf.set?.path.join(".") ?? "") ?? false;
}

/** Providers turn numbers and booleans into strings, to tell zero from unset. */
function asTypeOf({ schema: { type } }: Field, value: JsonValue): JsonValue | undefined {
  if (typeof value === "object")
    return type === "list" || type === "set" || type === "map" ? value : undefined;
  if (type === "string") return String(value);
  if (type === "bool") return typeof value === "boolean" ? value : undefined;
  return typeof value === "number" && (type === "int" || type === "float") ? value : undefined;
}
