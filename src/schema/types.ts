// The schema file. docs/schema.md explains each field.

export type JsonValue =
  null | boolean | number | string | readonly JsonValue[] | { readonly [key: string]: JsonValue };

export const ATTRIBUTE_TYPES = [
  "string",
  "bool",
  "int",
  "float",
  "list",
  "set",
  "map",
  "object",
  "dynamic",
] as const;

export type AttributeType = (typeof ATTRIBUTE_TYPES)[number];

export interface AttributeSchema {
  type: AttributeType;
  /** A block's attributes, by Terraform name. */
  attributes?: Attributes;
  /** What any other collection holds. */
  element?: AttributeSchema;
  /** Pulumi's name, where the naming rules would not give it. */
  name?: string;
  description?: string;
  /** Where a claim about this attribute was checked. */
  evidence?: string;
  /** What to set in the program, where losing the former default changes what the resource does. */
  advice?: string;
  /** With `advice`: the major version in which the default went or changed. */
  changedIn?: number;
  default?: { value: JsonValue } | "func" | "none" | "unknown";
  formerDefaults?: readonly JsonValue[];
  required?: boolean;
  optional?: boolean;
  computed?: boolean;
  forceNew?: boolean;
  maxItems?: number;
  maxItemsOne?: boolean;
  deprecated?: boolean;
  removed?: boolean;
  sensitive?: boolean;
  writeOnly?: boolean;
  bridgeDefault?: boolean;
  customHash?: boolean;
  conflictsWith?: readonly string[];
  exactlyOneOf?: readonly string[];
}

export type Attributes = Readonly<Record<string, AttributeSchema>>;

/**
 * How a provider takes stored inputs and outputs from one schema version to the next. Paths are Pulumi's
 * names at that step, without indexes. `to` is the new last name. Converted attributes are rewritten by code.
 */
export type Upgrade = { rename: string; to: string } | { convert: readonly string[] };

export interface ResourceSchema {
  terraformName?: string;
  description?: string;
  attributes: Attributes;
  /** Oldest first. Their count is the resource's schema version. */
  upgrades?: readonly Upgrade[];
}

/** `object` names an entry of the resource type's `objects`. `any` also covers unions and assets. */
export type PropertyType =
  | "string"
  | "number"
  | "boolean"
  | "any"
  | { list: PropertyType; maxItems?: number }
  | { map: PropertyType }
  | { object: string };

/** Every property of an object, by Pulumi's name. */
export type Properties = Readonly<Record<string, PropertyType>>;

/** What the provider's validation accepts for one input, or for each element of it. */
export interface AllowedValues {
  oneOf?: readonly (string | number)[];
  /** With `oneOf`: a string may be in any case. */
  ignoreCase?: boolean;
  min?: number;
  max?: number;
}

/** What takes the place of an input that is gone or is required now, where a plain rename does not. */
export interface InputChange {
  /** For a renamed input: its value stays as it is. That goes without saying where the names are the same words. */
  sameValue?: boolean;
  /** For a renamed input: each former value, and the value that the new input needs for it. */
  values?: readonly (readonly [from: JsonValue, to: JsonValue])[];
  /** The input can be deleted from the program, and nothing takes its place. */
  drop?: boolean;
  /** For a required input: the value that does what leaving it out did. */
  set?: JsonValue;
  /** What a person has to do. With none of the fields above, no program can make the edit. */
  advice?: string;
}

export const MEND_ACTIONS = ["fill", "convert", "respell", "reset-version"] as const;

/** A change that the plugin makes to stored outputs as it reads them, so that they need no help. */
export interface Mend {
  /**
   * `fill` supplies a missing output. `convert` gives one the target's shape, or drops it. `respell` gives one
   * the case of its allowed value. `reset-version` disregards the stored schema version.
   */
  does: (typeof MEND_ACTIONS)[number];
  /** Empty for the whole resource. */
  path: string;
  /** For `fill`: the value, or the former output beside it that is copied. With neither, code computes it. */
  value?: JsonValue;
  from?: string;
  /** The first release that does this. */
  since?: string;
  /** A Terraform state upgrader does this, and so only to a state with a lower schema version than this one. */
  belowSchemaVersion?: number;
}

/** A resource type as a Pulumi program sees it. Paths are Pulumi's names joined by dots, without indexes. */
export interface PulumiType {
  inputs: Properties;
  outputs: Properties;
  /** The objects inside its inputs and outputs. They may refer to each other, and to themselves. */
  objects?: Readonly<Record<string, Properties>>;
  /** Terraform's schema version, which a state records in `__meta`. */
  schemaVersion?: number;
  /** From the path of an input that is gone, without indexes, to the name of the input that replaces it. */
  renamedInputs?: Readonly<Record<string, string>>;
  /** Inputs that the provider takes though `objects` lacks them, each as the last two keys of its paths. */
  undeclaredInputs?: readonly string[];
  /** A provider's settings that have had a default, which is stored as if the program had set it. */
  filledInputs?: readonly string[];
  /** Which of Terraform's two libraries a bridged type is written with. */
  builtOn?: "sdk" | "framework";
  /** By the path of an input. */
  allowedValues?: Readonly<Record<string, AllowedValues>>;
  /** Paths that a program must set wherever their parent is set. Those that were always required may be left out. */
  requiredInputs?: readonly string[];
  /** By the path of an input that is gone, or is in `requiredInputs`. */
  inputChanges?: Readonly<Record<string, InputChange>>;
  /** The paths of the inputs and outputs that had another shape in an earlier version. */
  reshaped?: readonly string[];
  mends?: readonly Mend[];
  /** A later major version that no longer has this type. */
  removedIn?: number;
}

/** What the makers prescribe for moving to one major version. */
export interface Guide {
  major: number;
  url: string;
  /** The release of the major version before, which a stack should be deployed with first. */
  via?: string;
  notes?: readonly GuideNote[];
}

export interface GuideNote {
  text: string;
  /** It is to be done on the old version. Any other note is for the first deployment with the new one. */
  before?: boolean;
  command?: string;
  /** The note is only for a stack that has one of these types. */
  types?: readonly string[];
}

export interface PulumiPackage {
  /** A type that `types` lacks does not exist. */
  exhaustive?: boolean;
  /** It is a copy of a bundled schema, so the bundles of the major versions before it show its past. */
  bundled?: boolean;
  /** By type token. The provider's own settings are the inputs of `pulumi:providers:NAME`. */
  types: Readonly<Record<string, PulumiType>>;
  /** From a former type token to the present one. */
  aliases?: Readonly<Record<string, string>>;
  /** By the token of a type that is gone and has no alias: what to use in its place. */
  removedTypes?: Readonly<Record<string, string>>;
  /** Oldest first. */
  guides?: readonly Guide[];
  /** The release that allowed values and schema versions were learnt from, if it is older than the schema's. */
  probedVersion?: string;
}

export interface Schema {
  format: 1;
  provider: string;
  /** The version of the Pulumi provider that the schema describes. */
  version?: string;
  description?: string;
  /** What the schema was learned from, such as provider binaries. */
  sources?: readonly string[];
  /** Each resource lists all its attributes, and an omitted `default` is `"none"`. */
  complete?: boolean;
  /** By Pulumi type token. */
  resources: Readonly<Record<string, ResourceSchema>>;
  /** The package in Pulumi's own names and shapes, which hazards are judged by. */
  pulumi?: PulumiPackage;
}

/** A schema as TypeScript types an imported JSON file, in which every literal is widened. */
export interface SchemaJson extends Omit<Schema, "format" | "resources" | "pulumi"> {
  format: number;
  resources: Readonly<Record<string, ResourceJson>>;
  pulumi?: object;
}

interface ResourceJson extends Omit<ResourceSchema, "attributes" | "upgrades"> {
  attributes: Readonly<Record<string, AttributeJson>>;
  upgrades?: readonly object[];
}

interface AttributeJson extends Omit<
  AttributeSchema,
  "type" | "attributes" | "element" | "default" | "formerDefaults"
> {
  type: string;
  attributes?: Readonly<Record<string, AttributeJson>>;
  element?: AttributeJson;
  default?: string | { value: unknown };
  formerDefaults?: readonly unknown[];
}
