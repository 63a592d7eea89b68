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

/** A resource type as a Pulumi program sees it. */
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
}

export interface PulumiPackage {
  /** A type that `types` lacks does not exist. */
  exhaustive?: boolean;
  /** By type token. The provider's own settings are the inputs of `pulumi:providers:NAME`. */
  types: Readonly<Record<string, PulumiType>>;
  /** From a former type token to the present one. */
  aliases?: Readonly<Record<string, string>>;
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
