// From the core's records to hazards that say what to do.

import { own } from "../../base/objects";
import { remembered } from "../../base/remembered";
import { coversPath, formatPath } from "../../pulumi/property-paths";
import type { Catalog, SchemaSource } from "../../schema/catalog";
import { isUndeclared, siblingsOf } from "../../schema/target";
import type { PulumiType } from "../../schema/types";
import { upgradedPaths } from "../../schema/upgraded-paths";
import { HazardCode, HazardFlag } from "../../wasm/abi";
import type { RawHazard } from "../../wasm/results";
import type { Hazard, HazardKind } from "../types";
import { adviceFor, type Excuse, type Subject } from "./advice";

const KINDS: Record<HazardCode, [kind: HazardKind, certain: boolean]> = {
  [HazardCode.TypeRemoved]: ["type-removed", true],
  [HazardCode.InputRemoved]: ["input-removed", true],
  [HazardCode.WrongType]: ["shape-changed", false],
  [HazardCode.TooManyItems]: ["shape-changed", false],
  [HazardCode.LostDefault]: ["replacement", true],
  [HazardCode.NewDefault]: ["replacement", false],
  [HazardCode.IgnoredDefault]: ["ignored-default", false],
  [HazardCode.NewerState]: ["newer-state", true],
};

/** The stacks of a fleet have the same few hazards, so each is worded once. Null stands for no hazard after all. */
const described = new WeakMap<Catalog, Map<string, Hazard | null>>();
const MOST_REMEMBERED = 10_000;

/** One for each resource, path and kind. Inputs are walked first, so theirs stands for that of the outputs. */
export function describeHazards(
  raws: readonly RawHazard[],
  tokens: readonly string[],
  catalog: Catalog,
  unversioned: ReadonlySet<number>,
): Hazard[] {
  if (raws.length === 0) return [];
  const known = remembered(described, catalog, () => new Map());
  if (known.size > MOST_REMEMBERED) known.clear();
  const hazards = new Map<string, Hazard>();
  for (const raw of raws) {
    const { code, flags, expected, found, attribute, steps } = raw;
    const token = tokens[raw.type] ?? "";
    const isUnversioned = unversioned.has(raw.type);
    const key = JSON.stringify([token, isUnversioned, code, flags, expected, found, attribute, steps]);
    const hazard = remembered(known, key, () =>
      describe(subjectOf(raw, token, catalog, isUnversioned), catalog),
    );
    if (!hazard) continue;
    const place = `${raw.resource} ${hazard.path}`;
    if (hazards.has(`${hazard.kind} ${place}`)) continue;
    // The advice for a removed input covers its being ignored.
    if (hazard.kind === "input-removed") hazards.delete(`ignored-default ${place}`);
    hazards.set(`${hazard.kind} ${place}`, { ...hazard, urn: raw.urn });
  }
  return [...hazards.values()];
}

/** All but its URN. */
function describe(subject: Subject, catalog: Catalog): Hazard | null {
  if (isUpgradedByProvider(subject, catalog)) return null;
  const { raw, token, excuse } = subject;
  const [kind, certain] = KINDS[raw.code];
  const hazard: Hazard = {
    urn: "",
    type: token,
    path: formatPath(raw.steps).replaceAll('["*"]', "[*]"),
    kind,
    certain: certain && excuse === undefined && !(raw.flags & HazardFlag.Doubtful),
    advice: adviceFor(subject),
  };
  if (excuse === "undeclared" || (kind === "shape-changed" && raw.flags & HazardFlag.InInputs))
    hazard.inInputs = true;
  return hazard;
}

function subjectOf(raw: RawHazard, token: string, catalog: Catalog, isUnversioned: boolean): Subject {
  const keys = raw.steps.filter((step): step is string => typeof step === "string" && step !== "*");
  const target = catalog.targetOf(token);
  const attribute = catalog.find(token)?.type.attributes[raw.attribute];
  const subject: Subject = { raw, token, keys, target, attribute, excuse: undefined };
  if (raw.code === HazardCode.InputRemoved) subject.excuse = excuseForInput(target.pulumi, keys);
  if (isUnversioned && mayBeNewer(subject, catalog.schemaFor(token))) subject.excuse ??= "may-be-newer";
  return subject;
}

function excuseForInput(type: PulumiType | undefined, keys: string[]): Excuse | undefined {
  if (isUndeclared(type, keys)) return "undeclared";
  if (type?.filledInputs?.includes(keys.join("."))) return "filled";
  // Providers write some of their outputs into the inputs, so the program may not be the one that set it.
  return keys.length === 1 && own(type?.outputs ?? {}, keys[0] ?? "") ? "output-now" : undefined;
}

/** A bundle stands for releases that it has not seen. What it lacks is surely gone only if an earlier one had it. */
function mayBeNewer({ raw, token, keys, target }: Subject, schema: SchemaSource | undefined): boolean {
  if (!schema?.standsForMajor || target.successor) return false;
  if (raw.code === HazardCode.NewerState) return true;
  if (raw.code === HazardCode.TypeRemoved) return schema.earlierTypes?.(token).length === 0;
  if (raw.code !== HazardCode.InputRemoved) return false;
  if (own(target.pulumi?.renamedInputs ?? {}, keys.join("."))) return false;
  return !schema.earlierTypes?.(token).some((type) => own(siblingsOf(type, keys), keys.at(-1) ?? ""));
}

/** The provider's own state upgrades rename or convert the value, and its Check takes the old spelling. */
function isUpgradedByProvider({ raw, token, keys }: Subject, catalog: Catalog): boolean {
  const upgrades = catalog.find(token)?.resource.upgrades;
  if (!upgrades) return false;
  if (upgradedPaths(upgrades).some((path) => coversPath(path, keys))) {
    return [
      HazardCode.InputRemoved,
      HazardCode.WrongType,
      HazardCode.TooManyItems,
      HazardCode.NewDefault,
    ].includes(raw.code);
  }
  // An older state has the value under its former name.
  return (
    raw.code === HazardCode.NewDefault && upgrades.some((step) => "to" in step && step.to === keys.at(-1))
  );
}
