// How a resource is judged. That depends only on its type, its provider's version and its flags.

import { remembered } from "../base/remembered";
import { isProviderType, packageOf } from "../pulumi/urn";
import type { Catalog, SchemaSource } from "../schema/catalog";
import type { CompiledResource } from "../schema/compile";
import type { TargetType } from "../schema/target";
import { byVersion, isOlder, isVersion, majorOf } from "../schema/version";
import { HazardCheck, ResourceFlag } from "../wasm/abi";
import type { CohortRules, Rulebook } from "../wasm/cohorts";
import type { Code } from "./codes";
import { isKnownComponent } from "./components";
import { guideNotes } from "./hazards/guides";
import { type Cause, causeOf, Memo } from "./issue";

/** Where a resource's provider stands. `later` is a later release of the target's major version, and `past` a higher one. */
export type Standing = "older" | "unrecorded" | "on-target" | "later" | "past";

/** One object for each version of a provider, so that its resources are quick to count. */
export interface Release {
  name: string;
  version: string | null;
  /** Both as one text. */
  key: string;
}

export interface Cohort extends CohortRules {
  readonly token: string;
  readonly release: Release;
  readonly flags: number;
  readonly standing: Standing;
  /** Its provider is newer than the release that the schema's allowed values and schema versions are from. */
  readonly isPastProbe: boolean;
  readonly type: CompiledResource | undefined;
  /** What its hazards are judged against. */
  readonly target: TargetType | undefined;
  readonly isInScope: boolean;
  /** It is in scope, and not yet on a target that was named. */
  readonly isAffected: boolean;
  /** It is a provider itself. */
  readonly isProvider: boolean;
  /** It is a component, or a provider that may be a component package's. */
  readonly mayBeOfComponent: boolean;
  /** Why the schema cannot judge it in full. */
  readonly doubt: Cause | undefined;
  /** What any stack that has such a resource should be told, such as the advice of an upgrade guide. */
  readonly notes: readonly Cause[];
  /** What the core has found in it so far, each worded once. */
  readonly causes: Memo<readonly Cause[]>;
}

/** A state's resources, by their index in it. */
export interface Resources {
  readonly count: number;
  cohortOf(resource: number): Cohort;
  urnOf(resource: number): string;
  positionOf(resource: number): string;
}

export function indexesOf({ count }: Resources): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

export interface RunScope {
  /** Absent for every provider. */
  providers?: readonly string[] | undefined;
  /** Providers that are judged by their newest bundle, which nobody chose. */
  assumed?: readonly string[];
  hazards?: boolean | undefined;
}

/** The engine's own provider and the dynamic ones have no version to move to. */
const BUILT_IN = ["pulumi", "pulumi-nodejs", "pulumi-python"];

type Treatment = Partial<Pick<Cohort, "type" | "target" | "checks" | "isAffected" | "doubt" | "notes">>;

/** What is known of a cohort before its schema is asked about its type. */
type CohortFacts = Pick<Cohort, "token" | "flags" | "standing" | "isPastProbe"> & { version: string | null };

let rulebooks = 0;

export class Cohorts implements Rulebook<Cohort> {
  readonly id = ++rulebooks;
  /** The resource types in scope that it has met, for a caller to take. */
  readonly met: string[] = [];
  private readonly releases = new Memo<Release>();

  constructor(
    readonly catalog: Catalog,
    readonly scope: RunScope,
  ) {}

  cohortFor(token: string, version: string | null, flags: number): Cohort {
    const name = packageOf(token);
    const { providers } = this.scope;
    const isProvider = isProviderType(token);
    const isComponent = (flags & ResourceFlag.Component) !== 0;
    const isChosen =
      !isComponent && !BUILT_IN.includes(name) && (!providers?.length || providers.includes(name));
    const schema = isChosen ? this.catalog.schemaFor(token) : undefined;
    // With no schema, a provider has nothing to judge but its settings. Its resources have their own doubt.
    const isInScope =
      isChosen &&
      (!isProvider || !!schema || ((flags & ResourceFlag.HasSettings) !== 0 && !isKnownComponent(name)));
    const standing = standingOf(version, schema);
    const { probedVersion } = schema ?? {};
    const isPastProbe = standing !== "unrecorded" && !!probedVersion && isOlder(probedVersion, version ?? "");
    const place = { token, flags, standing, isPastProbe, version };
    const choice: Treatment = isInScope ? this.choose(place, schema) : { isAffected: false };
    const { type, target, checks = 0, isAffected = true, doubt, notes = [] } = choice;
    const key = `${name} ${version ?? ""}`;
    if (isChosen && this.met.length < 100_000) this.met.push(token);
    return {
      token,
      flags,
      standing,
      isPastProbe,
      type,
      target,
      checks,
      isInScope,
      isAffected,
      isProvider,
      doubt,
      release: remembered(this.releases, key, () => ({ name, version, key })),
      mayBeOfComponent: (isComponent || isProvider) && !BUILT_IN.includes(name),
      shapes: checks & (HazardCheck.Inputs | HazardCheck.Outputs) ? target?.shapes : undefined,
      schemaVersion: target?.schemaVersion,
      notes,
      causes: new Memo(),
    };
  }

  private choose(place: CohortFacts, schema: SchemaSource | undefined): Treatment {
    const { token, flags, standing } = place;
    const name = packageOf(token);
    const doubt = (code: Code, about = name): Cause => causeOf(code, about);
    const listed = this.catalog.find(token);
    // A bundle is of Pulumi's own provider. A file that lists this very type is taken at its word.
    if (
      flags & ResourceFlag.Parameterized &&
      (!schema || schema.earlierTypes || !(listed ?? isProviderType(token)))
    )
      return { doubt: doubt("parameterized") };
    if (!schema) return { doubt: doubt("no-schema") };

    // A removed type is judged as its successor, which is what the program will have to declare.
    const stored = this.catalog.targetOf(token);
    const target = stored.successor ? this.catalog.targetOf(stored.successor) : stored;
    const entry = listed ?? this.catalog.find(stored.successor ?? token);
    // A newer major version may have brought a default back.
    const type = standing === "past" ? undefined : entry?.type;
    const isBeyond = standing === "later" || standing === "past";
    const isAssumed = this.scope.assumed?.includes(name) === true;
    if (isBeyond && isAssumed) return { type, doubt: doubt("newer-provider") };
    const isAffected = isAssumed || standing === "older" || standing === "unrecorded";
    if (!this.scope.hazards) return { type, isAffected, doubt: causeOf("hazards-not-sought") };

    if (flags & ResourceFlag.Deleted) {
      // It is never diffed again, but a plugin that lacks its type cannot delete it.
      return {
        type,
        isAffected,
        doubt: stored.removed && !isBeyond ? doubt("pending-delete", token) : undefined,
      };
    }
    const wanted =
      checksFor(place, target, schema) |
      (stored.removed && standing !== "past" ? HazardCheck.TypeRemoved : 0);
    const lacking =
      (target.shapes ? 0 : HazardCheck.Inputs | HazardCheck.Outputs) | (entry ? 0 : HazardCheck.Defaults);
    const hasNothingToDescribe =
      stored.removed || (isProviderType(token) && !(flags & ResourceFlag.HasSettings));
    const isDescribed = isBeyond || hasNothingToDescribe || !(wanted & lacking);
    const checks = (wanted & ~lacking) | (target.builtOn === "framework" ? HazardCheck.Framework : 0);
    return {
      type,
      target,
      checks,
      isAffected,
      doubt: isDescribed ? undefined : doubt("not-described", token),
      notes: standing === "older" || standing === "unrecorded" ? notesFor(place, stored, schema) : [],
    };
  }
}

function notesFor(
  { token, version, standing }: CohortFacts,
  { removedIn }: TargetType,
  schema: SchemaSource,
): Cause[] {
  const notes = guideNotes(token, standing === "older" ? version : null, schema);
  const detail = `It is gone in ${packageOf(token)} ${removedIn}.`;
  return removedIn === undefined ? notes : [...notes, causeOf("type-retiring", token, "", { detail })];
}

function checksFor(
  { token, flags, standing, isPastProbe }: CohortFacts,
  target: TargetType,
  schema: SchemaSource,
): number {
  const isVersionKnown = target.schemaVersion !== undefined;
  if (target.removed) return 0;
  if (isProviderType(token)) return standing === "past" ? 0 : HazardCheck.Inputs | HazardCheck.Settings;
  // A resource that is only read has no inputs of the program's, and is never replaced.
  const ofProgram = (checks: number): number => (flags & ResourceFlag.External ? 0 : checks);
  if (standing === "older" || standing === "unrecorded") {
    // Moving forward, a type's own schema version does not fall, so there it is no loss not to know it.
    const meta =
      (isVersionKnown && !isPastProbe) || standing === "unrecorded" ? HazardCheck.SchemaVersion : 0;
    return meta | HazardCheck.Outputs | ofProgram(HazardCheck.Inputs | HazardCheck.Defaults);
  }
  const isAhead = standing === "past" || (standing === "later" && !schema.standsForMajor);
  const meta = isAhead && isVersionKnown ? HazardCheck.SchemaVersion : 0;
  // An upgrade that failed halfway has recorded the new version, and left the old inputs.
  return meta | (standing === "past" ? 0 : ofProgram(HazardCheck.Inputs));
}

function standingOf(version: string | null, schema: SchemaSource | undefined): Standing {
  const target = schema?.version;
  if (!version || !target || !isVersion(version) || !isVersion(target)) return "unrecorded";
  const order = byVersion(version, target);
  if (order <= 0) return order < 0 ? "older" : "on-target";
  return majorOf(version) > majorOf(target) ? "past" : "later";
}
