// A hazard that the core found, together with all that the schema says about its place.

import { own } from "../../base/objects";
import { parsePath } from "../../pulumi/property-paths";
import { RESHAPED_MARK } from "../../pulumi/special-values";
import type { Catalog, CatalogEntry, SchemaSource } from "../../schema/catalog";
import { pluralize } from "../../schema/plural";
import { attributeAtKeys } from "../../schema/lookup";
import { isUndeclared, siblingsOf } from "../../schema/target";
import type { AttributeSchema, InputChange, PulumiType } from "../../schema/types";
import { HazardCode, HazardFlag, ResourceFlag } from "../../wasm/abi";
import type { RawHazard } from "../../wasm/results";
import type { Cohort } from "../cohorts";

export interface Subject {
  raw: RawHazard;
  cohort: Cohort;
  /** The path without its indexes, as keys and joined by dots. */
  keys: string[];
  path: string;
  schema: SchemaSource | undefined;
  /** For a type that is removed: the one that the program has to use. `type` and `entry` are then that one's. */
  newType: string | undefined;
  type: PulumiType | undefined;
  entry: CatalogEntry | undefined;
  attribute: AttributeSchema | undefined;
  /** For an input that is gone: the name of the one that replaces it. It may have a dot. */
  newName: string | undefined;
  change: InputChange | undefined;
  /** Why what the target seems to refuse may be no fault of the program's. */
  excuse?: Excuse | undefined;
}

export type Excuse = "output-now" | "filled" | "undeclared" | "may-be-newer" | "imported" | "refreshed";

export function subjectOf(found: RawHazard, cohort: Cohort, catalog: Catalog): Subject {
  const isMark = found.code === HazardCode.Reshaped;
  const raw = isMark
    ? { ...found, steps: parsePath(String(found.steps[0]).slice(RESHAPED_MARK.length)) }
    : found;
  const keys = raw.steps.filter((step): step is string => typeof step === "string" && step !== "*");
  const path = keys.join(".");
  const newType = catalog.targetOf(cohort.token).successor;
  const type = catalog.targetOf(newType ?? cohort.token).pulumi;
  const entry = catalog.find(cohort.token) ?? catalog.find(newType ?? "");
  const subject: Subject = {
    raw,
    cohort,
    keys,
    path,
    newType,
    type,
    entry,
    schema: catalog.schemaFor(cohort.token),
    attribute: entry && attributeAtKeys(entry, keys),
    newName: raw.code === HazardCode.InputRemoved && type ? newNameOf(type, keys) : undefined,
    change: own(type?.inputChanges ?? {}, path),
  };
  subject.excuse = excuseFor(subject);
  return subject;
}

/** The schema's own word, or else a sibling that differs only in number, as when `maxItems` changes. */
function newNameOf(type: PulumiType, keys: string[]): string | undefined {
  const last = keys.at(-1) ?? "";
  const twin = (sibling: string): boolean => pluralize(sibling) === last || pluralize(last) === sibling;
  return own(type.renamedInputs ?? {}, keys.join(".")) ?? Object.keys(siblingsOf(type, keys)).find(twin);
}

/** The keys of the input that the program will set, once it has followed the advice. */
export function keysToCome({ keys, newName }: Subject): string[] {
  return newName ? [...keys.slice(0, -1), ...newName.split(".")] : keys;
}

function excuseFor(subject: Subject): Excuse | undefined {
  const { raw, cohort, type, keys, path, change, schema } = subject;
  if (raw.code === HazardCode.InputRemoved) {
    if (isUndeclared(type, keys)) return "undeclared";
    if (type?.filledInputs?.includes(path)) return "filled";
    // Providers write some of their outputs into the inputs, so the program may not be the one that set it.
    if (!change && keys.length === 1 && own(type?.outputs ?? {}, path)) return "output-now";
  }
  // A bundle stands for releases that it has not seen, and a state with no version may be of one.
  const mayBeLater =
    cohort.standing === "later" || (cohort.standing === "unrecorded" && schema?.standsForMajor);
  return mayBeLater && mayBeNew(subject) ? "may-be-newer" : originOf(subject);
}

const OF_THE_PROGRAM = [HazardCode.InputRemoved, HazardCode.ValueRefused, HazardCode.InputRequired];

/** A deployment stores the program's inputs and lists its defaults. An import or a refresh stores what it read. */
function originOf({ raw, cohort, type, attribute }: Subject): Excuse | undefined {
  if (!OF_THE_PROGRAM.includes(raw.code) || raw.flags & HazardFlag.HasEntries) return undefined;
  if (cohort.flags & ResourceFlag.Imported) return "imported";
  // A refresh takes a default off the list when the cloud has another value, and then deletes the emptied list.
  const mayHaveBeenListed = raw.flags & HazardFlag.NoList && type?.builtOn === "sdk";
  const hadDefault = raw.code === HazardCode.InputRemoved && attribute?.formerDefaults?.length;
  return mayHaveBeenListed && hadDefault ? "refreshed" : undefined;
}

/** What the schema lacks is surely gone only if an earlier version had it. */
function mayBeNew({ raw, cohort, keys, path, type, newType, schema }: Subject): boolean {
  if (newType) return false;
  if (raw.code === HazardCode.NewerState) return schema?.standsForMajor === true;
  if (raw.code === HazardCode.ValueRefused) return !(raw.flags & HazardFlag.Misspelt);
  const earlier = schema?.earlierTypes?.(cohort.token) ?? [];
  if (raw.code === HazardCode.TypeRemoved)
    return earlier.length === 0 && !schema?.removalAdvice?.(cohort.token);
  if (raw.code !== HazardCode.InputRemoved) return false;
  if (own(type?.renamedInputs ?? {}, path) ?? own(type?.inputChanges ?? {}, path)) return false;
  return !earlier.some((each) => own(siblingsOf(each, keys), keys.at(-1) ?? ""));
}
