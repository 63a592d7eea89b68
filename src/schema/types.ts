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

export interface ResourceSchema {
  terraformName?: string;
  description?: string;
  attributes: Attributes;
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
}
