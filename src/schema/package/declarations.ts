// What a Pulumi package declares. Its package schema and its npm SDK are both read into this form.

import { mapMembers, own } from "../../base/objects";
import type { PropertyType } from "../types";

/** A provider that is built with the kit declares more: it answers GetMapping for this key with its schema file. */
export const SCHEMA_MAPPING_KEY = "destale";

export interface Property {
  type: PropertyType;
  required?: boolean;
  /** The deprecation notice. */
  deprecated?: string | undefined;
  /** The only values that it takes, or that the elements of its lists and maps take. */
  values?: (string | number)[] | undefined;
  /** The SDK gives it a default, which is then stored as if the program had set it. */
  filled?: boolean;
}

export type Declared = Record<string, Property>;

interface DeclaredResource {
  inputs: Declared;
  outputs: Declared;
  /** The properties by which it can be looked up. Only packages that are bridged from Terraform have them. */
  all: string[];
  aliases: string[];
  /** The deprecation notice. */
  deprecated: string | undefined;
}

/** One release of a package. */
export interface Declarations {
  name: string;
  version: string | undefined;
  /** By type token. */
  resources: Record<string, DeclaredResource>;
  settings: Declared;
  /** The objects, by the names that properties use for them. */
  types: Record<string, Declared>;
}

/** One resource type in one release, with the objects of its whole package. */
export interface DeclaredType {
  inputs: Declared;
  outputs: Declared;
  objects: Readonly<Record<string, Declared>>;
}

/** Types that a plugin serves to its own components and leaves out of its package, so that they would look removed. */
const UNPUBLISHED: Record<string, Record<string, Omit<DeclaredType, "objects">>> = {
  eks: {
    "eks:index:RandomSuffix": {
      inputs: { input: { type: "string" } },
      outputs: { output: { type: "string" } },
    },
  },
};

/** By token, all the types that a state may hold: the package's resources, and its provider. */
export function typesOf({ name, resources, settings, types }: Declarations): Record<string, DeclaredType> {
  const provider = { [`pulumi:providers:${name}`]: { inputs: settings, outputs: {} } };
  const all = { ...own(UNPUBLISHED, name), ...resources, ...provider };
  return mapMembers(all, ({ inputs, outputs }) => ({ inputs, outputs, objects: types }));
}

/** Its resources are Terraform's, so they have defaults that the package does not show. */
export function isBridged({ resources }: Declarations): boolean {
  return Object.values(resources).some(({ all }) => all.length > 0);
}
