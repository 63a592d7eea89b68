import type { PlanResult } from "../planning/types";
import type { JsonValue } from "../schema/types";

/** A resource's inputs, with Pulumi's names and in its wire form. */
export type Inputs = Record<string, unknown>;

export type FindingReason =
  | "not-in-schema"
  | "removed"
  | "deprecated"
  | "default-removed"
  | "changed"
  | "generated"
  | "bridge-default"
  | "live"
  | "unknown";

/** The verdict on one entry of a `__defaults`. It holds no value from the inputs. */
export interface Finding {
  /** A Pulumi property path, such as `ingress[0].protocol`. */
  path: string;
  /** The path without its indexes, such as `ingress.protocol`. */
  attribute: string;
  verdict: "strip" | "keep";
  reason: FindingReason;
  /** A change to this value replaces the resource. */
  replaceRisk: boolean;
  /** The value is part of a set element, whose hash changes with it. */
  inSet: boolean;
  /** The resource's `ignoreChanges` covers the path. */
  ignored: boolean;
  /** The schema does not tell whether a change replaces the resource. */
  replaceUnknown?: true;
  /** The upgrade replaces the resource, stripped or not, unless the program sets the old value. */
  replacesRegardless?: true;
  /** In a state: without this value, its set element is equal to another, so that the set loses one. */
  mergesElements?: true;
  /** The default has had several values, so an older provider may put back another than the stored one. */
  defaultVaried?: true;
  /** In a state: such a strip, kept because it may replace the resource and `allowReplace` was not given. */
  needsAllowReplace?: true;
  /** The strip leaves its object's `__defaults` empty, and the bridge's refresh deletes an empty list. */
  emptiesDefaults?: true;
  /** Kept after all: asked, the provider said that it would still supply the value. */
  stillSupplied?: true;
  /** The schema's current default. */
  default?: JsonValue;
  /** The schema's former defaults. */
  formerDefaults?: readonly JsonValue[];
  /** What the provider's upgrade guide says to do about this attribute. */
  advice?: string;
}

export interface StateFinding extends Finding {
  urn: string;
  type: string;
}

export type HazardKind =
  "type-removed" | "input-removed" | "shape-changed" | "replacement" | "ignored-default" | "newer-state";

/** Something that an upgrade will or may break, and that no strip cures. It holds no value from the state. */
export interface Hazard {
  urn: string;
  type: string;
  /** A Pulumi property path. It is empty where the hazard is the whole resource's. */
  path: string;
  kind: HazardKind;
  /** False where the provider may cope, so that only a rehearsal or a preview can tell. */
  certain: boolean;
  /** The program may have to change: an input has another shape, or only the SDK lacks it. */
  inInputs?: true;
  /** What to do, in whole sentences. It names no resource and no index, so equal hazards share it. */
  advice: string;
}

/** One version of a provider, and how many of a state's resources use it. */
export interface ProviderUse {
  name: string;
  /** Null when the state does not record it. */
  version: string | null;
  resources: number;
}

/** Why a provider or a resource type is in `unjudged`. docs/hazards.md has the cure for each. */
export type UnjudgedCause =
  | "no-schema"
  | "not-described"
  | "newer-provider"
  | "sealed"
  | "unknown-value"
  | "replace-unknown"
  | "schema-version-unknown";

export interface EngineOptions {
  /** Gets a line for each stripped path. The default prints them under `NODE_DEBUG=destale`. */
  debug?: (message: string) => void;
}

export interface StripOptions {
  /** Report every entry, not only strips and `changed` and `generated` ones. */
  all?: boolean;
  /** The resource's options of these names. They only mark findings. */
  ignoreChanges?: readonly string[];
  replaceOnChanges?: readonly string[];
}

export interface StateOptions {
  /** Report every entry, not only strips and `changed` and `generated` ones. */
  all?: boolean;
  /** Globs over resource type, attribute path or URN. Other findings are left in place, unreported. */
  only?: readonly string[];
  exclude?: readonly string[];
  /** Strip changed defaults too, so that the next deployment brings the new ones. */
  adoptChanged?: boolean;
  /** Also strip a changed or varied default where that may replace the resource. */
  allowReplace?: boolean;
  /** Judge only the resources of these providers, such as `aws`. An empty list means all. */
  providers?: readonly string[];
  /** Also look for hazards. The result then has `hazards`, `providers` and `unjudged`. */
  hazards?: boolean;
}

export interface MigrateOptions extends StateOptions {
  /**
   * Where to put a changed document, if it fits: a buffer that is used again, or the input itself.
   * For a large state, getting fresh memory takes as long as all the rest.
   */
  into?: Uint8Array;
}

export interface StripResult<T> {
  /** The very same value when nothing was stale. */
  inputs: T;
  findings: Finding[];
}

export interface StripMsgpackResult {
  /** The very same bytes when nothing was stale. */
  bytes: Uint8Array;
  findings: Finding[];
}

export interface ScanResult {
  findings: StateFinding[];
  resources: number;
  /** Encrypted blocks, and encrypted values on which a verdict hangs. Above 0, the scan is partial. */
  sealedBlocks: number;
  /** Entries that the schema could not judge. */
  unknown: number;
  /** Findings that `only` and `exclude` left out. */
  excluded: number;
  /** Providers that have `__defaults` entries and no schema. */
  uncovered: string[];
  /** Resource types that have entries, and that their provider's schema does not list. */
  uncoveredTypes: string[];
  /** Resources that were left alone, and why. */
  notes: string[];
  /** Why `migrate` would refuse this document. */
  warnings: string[];
  /** With the option `hazards`, as are the next two. */
  hazards?: Hazard[];
  providers?: ProviderUse[];
  /** Providers in use that have no schema, and resource types whose hazards could not be judged. */
  unjudged?: string[];
  /** For each of those, why. It is left out when there are none. */
  unjudgedCauses?: Record<string, UnjudgedCause[]>;
}

export interface MigrateResult extends ScanResult {
  /** In the form that they came in, and the very same bytes when nothing was stale. */
  bytes: Uint8Array;
}

export type DiffKind = "add" | "add-replace" | "delete" | "delete-replace" | "update" | "update-replace";

export interface PropertyDiff {
  kind: DiffKind;
  /** False when the old side was the resource's outputs. */
  inputDiff: boolean;
}

export interface DiffOptions {
  /** Property paths at and under which nothing counts as a change. */
  ignoreChanges?: readonly string[];
  /** `olds` are the resource's outputs: what the provider computed is no change. */
  oldsAreOutputs?: boolean;
}

export interface DiffResult {
  changes: boolean;
  /** By Pulumi property path. */
  detailedDiff: Record<string, PropertyDiff>;
  /** The top-level keys whose changes need a new resource. */
  replaces: string[];
}

export interface Engine {
  /** Whether a schema lists this resource type. */
  covers(type: string): boolean;
  /** Removes stale defaults from one resource's inputs, without changing the caller's value. */
  strip<T extends object>(type: string, inputs: T, options?: StripOptions): StripResult<T>;
  /** As `strip`, for inputs that are already msgpack. */
  stripMsgpack(type: string, bytes: Uint8Array, options?: StripOptions): StripMsgpackResult;
  /** Reports on a whole export or checkpoint. */
  scan(bytes: Uint8Array, options?: StateOptions): ScanResult;
  /** Removes stale defaults from a whole export or checkpoint, and changes no other byte. */
  migrate(bytes: Uint8Array, options?: MigrateOptions): MigrateResult;
  /**
   * terraform-plugin-sdk's code for each element of the set at a Pulumi path, as the elements are:
   * nothing is stripped. A code is null where it cannot be told. Codes are taken over secrets too.
   */
  setHashes(type: string, path: string, elements: unknown): (number | null)[];
  /** Pulumi's detailed diff of two sets of inputs, without their stale defaults and with the live ones. */
  diff(type: string, olds: object | undefined, news: object | undefined, options?: DiffOptions): DiffResult;
  /** Plans as the Plugin Framework does. `prior` is undefined on create, and `config` on destroy. */
  plan(type: string, config: object | null | undefined, prior?: object | null): Promise<PlanResult>;
}
