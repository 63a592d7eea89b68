// What one binary said. `merge.ts` turns the surveys of several versions into a schema.

import { own } from "../base/objects";
import type { Declarations } from "../schema/package/declarations";
import type { AllowedValues, Attributes, AttributeSchema, JsonValue, Mend, Schema } from "../schema/types";

export interface SurveyedResource {
  /** All but `attributes` and `gap` are learnt from a Pulumi plugin only. */
  token?: string;
  schemaVersion?: number | undefined;
  /** By Terraform's path. */
  allowedValues?: Record<string, AllowedValues>;
  mends?: Mend[];
  /** Here `default: "none"` only means that none was seen. */
  attributes: Attributes;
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
  /** The schema file that a provider which is built with the kit gives of itself. */
  ownSchema?: Schema;
  warnings: string[];
}

// What a plugin's survey says where it learnt nothing. A failed call may have been the machine's doing, as when
// it runs out of memory or of open files, so the learner tells those from the gaps that will never close.

export const FRAMEWORK_GAP = "Check tells nothing of a Plugin Framework resource's defaults";
export const CHECK_FAILED = "Check failed";
export const NO_TYPES = "GetSchema did not list its types, so the schema cannot show hazards";
export const GET_SCHEMA_FAILED = "GetSchema failed, so the schema cannot show hazards";

/** An attribute that no longer shows a default that it once had. */
export interface Suspect {
  resource: string;
  path: string[];
  formerDefaults: JsonValue[];
}

export interface ExaminedSuspect extends Suspect {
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

/** Recursive rule languages unroll into trees that take minutes to ask about, so a probe stops at this size. */
export const MAX_FIELDS = 1500;

export function attributeAt(attributes: Attributes, path: readonly string[]): AttributeSchema | undefined {
  let found: AttributeSchema | undefined = { type: "object", attributes };
  for (const name of path) found = found?.attributes && own(found.attributes, name);
  return found;
}

export function* everyAttribute(
  attributes: Attributes,
  parent: readonly string[] = [],
): Generator<[path: string[], attribute: AttributeSchema]> {
  for (const [name, attribute] of Object.entries(attributes)) {
    const path = [...parent, name];
    yield [path, attribute];
    if (attribute.attributes) yield* everyAttribute(attribute.attributes, path);
  }
}
