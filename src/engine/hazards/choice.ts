// Which hazards to look for in a resource. That depends only on its type, its provider's version and its flags.

import { remembered } from "../../base/remembered";
import { isProviderType, packageOf } from "../../pulumi/urn";
import type { Catalog, SchemaSource } from "../../schema/catalog";
import type { TargetType } from "../../schema/target";
import { isOlder, majorOf } from "../../schema/version";
import { Check, ResourceFlag } from "../../wasm/abi";
import type { UnjudgedCause } from "../types";

export interface Choice {
  checks: number;
  /** What the checks are made against. */
  target: TargetType | undefined;
  /** The provider that it counts for, with a key for that and its version. Components and providers have none. */
  use: { name: string; key: string } | undefined;
  /** The provider or type that goes into `unjudged`, and why. */
  unjudged: [string, UnjudgedCause] | undefined;
  /** It is a provider, and goes into `unjudged` only if it has settings. */
  onlyWithSettings: boolean;
}

/** Where a resource's provider stands, beside the target. */
type Standing = "older" | "unrecorded" | "on-target" | "newer";

/** The engine's own provider and the dynamic ones have no version to move to. */
const BUILT_IN = ["pulumi", "pulumi-nodejs", "pulumi-python"];

const NO_CHECKS: Choice = {
  checks: 0,
  target: undefined,
  use: undefined,
  unjudged: undefined,
  onlyWithSettings: false,
};

/** By version, then type, then flags. The stacks of a fleet have nearly all of these in common. */
const choices = new WeakMap<Catalog, Map<string | null, Map<string, Choice[]>>>();

export function choiceFor(catalog: Catalog, token: string, version: string | null, flags: number): Choice {
  return (
    choices.get(catalog)?.get(version)?.get(token)?.[flags] ?? chooseOnce(catalog, token, version, flags)
  );
}

function chooseOnce(catalog: Catalog, token: string, version: string | null, flags: number): Choice {
  const byVersion = remembered(choices, catalog, () => new Map());
  const byType = remembered(byVersion, version, () => new Map());
  return (remembered(byType, token, () => [])[flags] = choose(catalog, token, version, flags));
}

function choose(catalog: Catalog, token: string, version: string | null, flags: number): Choice {
  const name = packageOf(token);
  if (flags & ResourceFlag.Component || BUILT_IN.includes(name)) return NO_CHECKS;
  const schema = catalog.schemaFor(token);
  const standing = schema && standingOf(version, schema);
  // A resource that is due to be deleted is never diffed again.
  const isPassedOver = !standing || standing === "on-target" || (flags & ResourceFlag.Deleted) !== 0;
  if (isProviderType(token))
    return isPassedOver || standing === "newer" ? NO_CHECKS : forSettings(catalog, token);
  const unchecked = { ...NO_CHECKS, use: { name, key: `${name}:${version ?? ""}` } };
  if (isPassedOver) return schema ? unchecked : { ...unchecked, unjudged: [name, "no-schema"] };

  const target = catalog.targetOf(token);
  // Moving forward, a type's own schema version does not fall, so there it is no loss not to know it.
  const meta = target.schemaVersion !== undefined || standing !== "older" ? Check.SchemaVersion : 0;
  // What a newer provider has and the schema lacks is new, not removed.
  if (standing === "newer") {
    const isNextMajor = majorOf(version ?? "") > majorOf(schema?.version ?? "");
    const unjudged: Choice["unjudged"] = isNextMajor ? [token, "newer-provider"] : undefined;
    return { ...unchecked, target, checks: meta, unjudged };
  }
  if (target.removed)
    return { ...unchecked, target, checks: Check.TypeRemoved | (target.successor ? meta : 0) };

  const knowable =
    meta | (target.shapes ? Check.Inputs | Check.Outputs : 0) | (catalog.find(token) ? Check.Defaults : 0);
  // A resource that is only read has no inputs of the program's, and is never replaced.
  const wanted = meta | Check.Outputs | (flags & ResourceFlag.External ? 0 : Check.Inputs | Check.Defaults);
  return {
    ...unchecked,
    target,
    checks: wanted & knowable,
    unjudged: wanted & ~knowable ? [token, "not-described"] : undefined,
  };
}

function forSettings(catalog: Catalog, token: string): Choice {
  const target = catalog.targetOf(token);
  if (!target.shapes) return { ...NO_CHECKS, unjudged: [token, "not-described"], onlyWithSettings: true };
  return { ...NO_CHECKS, target, checks: Check.Inputs | Check.Settings };
}

function standingOf(version: string | null, { version: target, standsForMajor }: SchemaSource): Standing {
  if (!version || !target || Number.isNaN(majorOf(version))) return "unrecorded";
  if (isOlder(version, target)) return "older";
  const isNewer = standsForMajor ? majorOf(version) > majorOf(target) : isOlder(target, version);
  return isNewer ? "newer" : "on-target";
}
