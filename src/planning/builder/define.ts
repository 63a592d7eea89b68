import { defined, isRecord, mapMembers, own } from "../../base/objects";
import { pulumiName } from "../../schema/names";
import type {
  Attributes,
  AttributeSchema,
  AttributeType,
  JsonValue,
  ResourceSchema,
  Schema,
} from "../../schema/types";
import { schemaError, validateSchema } from "../../schema/validate";
import { type Behaviour, specOf, withBehaviour } from "../spec";
import { noSuchAttribute } from "../read";
import type { Kind, ResourceModifier, Validator } from "../types";
import type { Path } from "../values";
import { isFile, RESERVED_KEYS } from "../../pulumi/special-values";
import {
  checkElement,
  checkOptions,
  checkValidators,
  checkValue,
  expectFields,
  optionsOf,
  RELATIONS,
  type Surroundings,
} from "./rules";
import type { Asset, Attribute, AttributeMap, ResourceShape } from "./types";
import { validate } from "./validators";

export interface SchemaDefinition<R extends Record<string, AttributeMap>> {
  provider: string;
  version?: string;
  description?: string;
  /** By Pulumi type token. */
  resources: { [Token in keyof R]: ResourceShape<R[Token]> };
}

/** A resource of any attributes. */
export type AnyResourceShape = Omit<ResourceShape, "modifyPlan" | "validators"> & {
  validators?: readonly Validator<never>[];
  modifyPlan?: (request: never) => unknown;
};

const SHAPE_FIELDS = [
  "description",
  "markdownDescription",
  "terraformName",
  "attributes",
  "validators",
  "modifyPlan",
];
/** A provider's resource is a shape too, so these may stand beside its fields. */
const PROVIDER_FIELDS = ["create", "read", "update", "delete", "deleteBeforeReplace", "upgrades"];

const FILE_TYPES: Partial<Record<Kind, AttributeType>> = {
  int32: "int",
  int64: "int",
  float32: "float",
  float64: "float",
  number: "float",
};

/**
 * Checks a definition and gives a complete schema, for `createEngine` and `createCheck`.
 * `JSON.stringify` makes a schema file of it, in which a custom default is `"func"`.
 */
export function defineSchema<R extends Record<string, AttributeMap>>(
  definition: SchemaDefinition<R>,
): Schema {
  return buildSchema(definition);
}

export function buildSchema(
  definition: Omit<Schema, "format" | "resources"> & {
    resources: Readonly<Record<string, AnyResourceShape>>;
  },
): Schema {
  expectFields(definition, ["provider", "version", "description", "resources"], []);
  const { provider, version, description, resources } = definition;
  if (!isRecord(resources)) throw schemaError(["resources"], "expected an object");
  const built = mapMembers(resources, (resource, token) => buildResource(resource, ["resources", token]));
  const head = defined({ format: 1, provider, version, description, complete: true });
  const schema = { ...head, resources: built };
  validateSchema(schema);
  return schema;
}

export function buildResource(resource: AnyResourceShape, path: Path): ResourceSchema {
  expectFields(resource, [...SHAPE_FIELDS, ...PROVIDER_FIELDS], path);
  const { terraformName, description, markdownDescription } = resource;
  const attributes = buildAttributes(resource.attributes, {}, [...path, "attributes"]);
  const modifyPlan = resource.modifyPlan as ResourceModifier | undefined;
  checkValidators(resource.validators, path);
  return withBehaviour(defined({ terraformName, description, attributes }), {
    validators: resource.validators as Validator[] | undefined,
    modifyPlan,
    markdownDescription,
  });
}

function buildAttributes(attributes: AttributeMap, around: Surroundings, path: Path): Attributes {
  if (!isRecord(attributes)) throw schemaError(path, "expected an object of attributes");
  const fileNames = new Map<string, string>();
  for (const [name, attribute] of Object.entries(attributes)) {
    const fileName = optionsOf(attribute, [...path, name]).terraformName ?? snakeCase(name);
    if (RESERVED_KEYS.has(name)) throw schemaError([...path, name], "this name is reserved");
    const rival = [...fileNames].find(([, taken]) => taken === fileName)?.[0];
    if (rival)
      throw schemaError([...path, name], `has the same Terraform name, "${fileName}", as "${rival}"`);
    fileNames.set(name, fileName);
  }

  const built = [...fileNames].map(([name, fileName]) => {
    const attribute = own(attributes, name) as Attribute;
    const schema = buildAttribute(attribute, around, [...path, name]);
    for (const relation of RELATIONS) {
      const place = [...path, name, relation];
      const siblings = optionsOf(attribute, path)[relation];
      if (siblings === undefined) continue;
      if (!Array.isArray(siblings)) throw schemaError(place, "expected an array of names");
      const named = siblings.map((sibling: string, index) => {
        const found = fileNames.get(sibling);
        if (found !== undefined) return found;
        throw schemaError([...place, index], noSuchAttribute(`${sibling}`, fileNames.keys()));
      });
      if (relation === "conflictsWith" || relation === "exactlyOneOf") schema[relation] = named;
    }
    // Record the name wherever the naming rules could give another. Without siblings they always pluralise.
    if (pulumiName(fileName, schema, {}) !== name) schema.name = name;
    return [fileName, schema] as const;
  });
  return Object.fromEntries(built);
}

export function buildAttribute(attribute: Attribute, around: Surroundings, path: Path): AttributeSchema {
  const { kind, element, block } = attribute;
  const options = optionsOf(attribute, path);
  checkOptions(attribute, around, path);
  const { default: given, bridgeDefault, planModifiers, deprecated } = options;
  const { description, required, optional, computed, sensitive, writeOnly } = options;

  const inside = {
    set: around.set || kind === "set",
    map: around.map || kind === "map",
    computed: around.computed || computed,
  };
  if (["list", "set", "map"].includes(kind)) checkElement(element as Attribute, [...path, "element"]);
  const members = kind === "object" ? attribute.attributes : element?.attributes;
  const schema = withBehaviour<AttributeSchema>(
    defined({
      type: FILE_TYPES[kind] ?? (kind as AttributeType),
      ...{ description, required, optional, computed, sensitive, writeOnly },
      deprecated: deprecated ? true : undefined,
      forceNew: planModifiers?.some((modifier) => modifier.forceNew) || undefined,
      bridgeDefault: bridgeDefault && true,
      default: given && (given.value === undefined ? "func" : { value: given.value as JsonValue }),
      attributes:
        kind === "object" || members ? buildAttributes(members as AttributeMap, inside, path) : undefined,
      element: element && !members ? buildAttribute(element, inside, [...path, "element"]) : undefined,
    }),
    {
      ...options,
      ...valueRules(attribute, options),
      ...{ kind, block },
      element: element && optionsOf(element, path),
      deprecationMessage: typeof deprecated === "string" ? deprecated : undefined,
    },
  );
  if (given && "value" in given) checkValue(specOf(schema), given.value, [...path, "default"]);
  if (bridgeDefault && "value" in bridgeDefault) {
    const { source, value } = bridgeDefault;
    if (value !== undefined || source === "fixed")
      checkValue(specOf(schema), value, [...path, "bridgeDefault"]);
  }
  return schema;
}

/** An enum is a string or number with one more validator. A file is a dynamic value that goes by its hash. */
function valueRules({ choices, format }: Attribute, { validators = [], compareBy }: Behaviour): Behaviour {
  if (choices) {
    const isAChoice = validate.oneOf(...Object.values(choices)) as Validator;
    return { choices, compareBy, validators: [isAChoice, ...validators] };
  }
  if (!format) return { validators, compareBy };
  const isOfFormat: Validator = {
    description: "",
    validate: (value) => (isFile(value, format) ? undefined : `expected an ${format}`),
  };
  const byHash = (file: unknown) => (file as Asset).hash || file;
  return { format, validators: [isOfFormat, ...validators], compareBy: compareBy ?? byHash };
}

function snakeCase(name: string): string {
  return name.replace(/(?<=.)[A-Z]/g, (letter) => `_${letter}`).toLowerCase();
}
