// What one binary said. `merge.ts` turns the surveys of several versions into a schema.

import { own } from "../base/objects";
import type { Declarations } from "../schema/package/declarations";
import type { AllowedValues, AttributeSchema, JsonValue, Mend } from "../schema/types";

/** Here `default: "none"` only means that none was seen. */
export interface Surveyed extends AttributeSchema {
  attributes?: SurveyedAttributes;
}

export type SurveyedAttributes = Record<string, Surveyed>;

export interface SurveyedResource {
  /** All but `attributes` and `gap` are learnt from a Pulumi plugin only. */
  token?: string;
  schemaVersion?: number | undefined;
  /** By Terraform's path. */
  allowedValues?: Record<string, AllowedValues>;
  mends?: Mend[];
  attributes: SurveyedAttributes;
  /** Why some or all of its defaults could not be learnt. */
  gap?: string;
}

export interface Survey {
  /** By Terraform name. */
  resources: Record<string, SurveyedResource>;
  /** Every attribute is listed, and `forceNew` is known for each. */
  complete: boolean;
  /** What a Pulumi plugin calls itself. */
  provider?: string;
  version?: string;
  release?: Declarations;
  warnings: string[];
}

/** What a Terraform provider's schema says of a resource, before any dry run. */
export interface Outline {
  schemaVersion: number;
  /** Of the resource's schema: equal digests in two releases mean the same attributes. */
  digest: string;
  /** Of the resource's schema, in bytes. */
  size: number;
}

/** An attribute that no longer shows a default that it once had. */
export interface Suspect {
  resource: string;
  path: string[];
  formerDefaults: JsonValue[];
}

export interface Examined extends Suspect {
  /** `same`: the provider treats a former default just as it treats the present one. */
  outcome: "confirmed" | "same" | "doubtful";
  replaces?: boolean;
  /** The attribute forces a replacement, but the provider suppresses the change from its former default to nothing. */
  spared?: boolean;
}

export interface RunOptions {
  /** How many copies of the provider run side by side. */
  jobs: number;
  /** For one call. A provider that takes longer is restarted. */
  timeoutMs: number;
  /** Provider settings, over the made-up ones. */
  config?: Record<string, JsonValue>;
  /** Ask a Terraform provider about these resources only. */
  only?: readonly string[];
}

export type { Progress } from "../plugins/sandbox/jobs";

/** Recursive rule languages unroll into trees that take minutes to ask about, so a probe stops at this size. */
export const MAX_FIELDS = 1500;

/** Whether a program can give the attribute a value, and so whether it can have a default. */
export function isInput({ computed, optional, required }: AttributeSchema): boolean {
  return !computed || Boolean(optional) || Boolean(required);
}

export function attributeAt(attributes: SurveyedAttributes, path: readonly string[]): Surveyed | undefined {
  let found: Surveyed | undefined = { type: "object", attributes };
  for (const name of path) found = found?.attributes && own(found.attributes, name);
  return found;
}
