import { DestaleError } from "../base/errors";
import { isRecord, own } from "../base/objects";
import { formatPath } from "../pulumi/property-paths";
import { atLeast, atMost, expect, listOf, oneOf, Problem, recordOf, text } from "../base/shape";
import { ATTRIBUTE_TYPES, type AttributeSchema, type ResourceSchema, type Schema } from "./types";
import type { PulumiPackage, PulumiType } from "./types";

/** Counts blocks, elements and the levels of a default. It also stops a schema that holds itself. */
const MAX_SCHEMA_DEPTH = 64;

export function validateSchema(schema: unknown): asserts schema is Schema {
  if (isRecord(schema) && (schema.deployment ?? schema.checkpoint)) {
    throw schemaError([], "this is a Pulumi state. `destale schema probe` makes a schema");
  }
  // A later format may have other fields, so its number goes first.
  const problem =
    (isRecord(schema) ? format(schema.format, 0)?.within("format") : undefined) ?? wholeSchema(schema, 0);
  if (problem) throw schemaError(problem.steps, problem.cause);
}

export function schemaError(steps: readonly (string | number)[], cause: string): DestaleError {
  const place = steps.length > 0 ? ` at ${formatPath(steps)}` : "";
  return new DestaleError("invalid-schema", `invalid schema${place}: ${cause}`);
}

function tooDeep(): Problem {
  return new Problem(`nested deeper than the limit of ${MAX_SCHEMA_DEPTH} levels`);
}

function jsonValue(value: unknown, depth: number): Problem | undefined {
  if (value === null || typeof value === "string" || typeof value === "boolean") return undefined;
  if (Number.isFinite(value)) return undefined;
  if (typeof value !== "object" || "toJSON" in value) return new Problem("expected a JSON value");
  if (depth >= MAX_SCHEMA_DEPTH) return tooDeep();
  return (Array.isArray(value) ? jsonValues : jsonMembers)(value, depth + 1);
}

function defaultField(value: unknown, depth: number): Problem | undefined {
  if (value === "none" || value === "func" || value === "unknown") return undefined;
  if (isRecord(value)) return defaultValue(value, depth);
  return new Problem('expected { "value": … }, "func", "none" or "unknown"');
}

function attribute(value: unknown, depth: number): Problem | undefined {
  if (depth >= MAX_SCHEMA_DEPTH) return tooDeep();
  return attributeFields(value, depth + 1) ?? contents(value as AttributeSchema);
}

function contents({ type, attributes, element }: AttributeSchema): Problem | undefined {
  if (!attributes && !element) return undefined;
  if (attributes && element) return new Problem('has both "attributes" and "element"');
  if (type === "list" || type === "set" || type === "map") return undefined;
  if (type === "object" && attributes) return undefined;
  return new Problem(`not allowed on the type "${type}"`).within(attributes ? "attributes" : "element");
}

function propertyType(value: unknown, depth: number): Problem | undefined {
  if (value === "string" || value === "number" || value === "boolean" || value === "any") return undefined;
  if (depth >= MAX_SCHEMA_DEPTH) return tooDeep();
  if (isRecord(value)) {
    if ("list" in value) return listType(value, depth + 1);
    if ("map" in value) return mapType(value, depth + 1);
    if ("object" in value) return objectType(value, depth);
  }
  return new Problem(
    'expected "string", "number", "boolean", "any", { "list": … }, { "map": … } or { "object": … }',
  );
}

function pulumiType(value: unknown, depth: number): Problem | undefined {
  return pulumiTypeFields(value, depth) ?? missingObject(value as PulumiType);
}

function missingObject({ inputs, outputs, objects = {} }: PulumiType): Problem | undefined {
  function known(type: unknown): Problem | undefined {
    if (!isRecord(type)) return undefined;
    if (typeof type.object !== "string")
      return known(type.list)?.within("list") ?? known(type.map)?.within("map");
    return own(objects, type.object)
      ? undefined
      : new Problem('names no entry of "objects"').within("object");
  }
  const all = recordOf(known);
  return atLeast({ inputs: all, outputs: all, objects: recordOf(all) })({ inputs, outputs, objects }, 0);
}

const format = expect("1, the only schema format that this release reads", (value) => value === 1);
const flag = expect("true or false", (value) => typeof value === "boolean");
const name = expect("a string that is not empty", (value) => typeof value === "string" && value !== "");
const count = expect("a whole number, 0 or more", (value) => Number.isInteger(value) && Number(value) >= 0);
const jsonValues = listOf(jsonValue);
const jsonMembers = recordOf(jsonValue);
const attributes = recordOf(attribute);
const defaultValue = atMost<{ value: unknown }>({ value: jsonValue }, ["value"]);

const attributeFields = atMost<AttributeSchema>(
  {
    type: oneOf(ATTRIBUTE_TYPES),
    attributes,
    element: attribute,
    name,
    description: text,
    evidence: text,
    advice: text,
    default: defaultField,
    formerDefaults: jsonValues,
    required: flag,
    optional: flag,
    computed: flag,
    forceNew: flag,
    maxItems: count,
    maxItemsOne: flag,
    deprecated: flag,
    removed: flag,
    sensitive: flag,
    writeOnly: flag,
    bridgeDefault: flag,
    customHash: flag,
    conflictsWith: listOf(name),
    exactlyOneOf: listOf(name),
  },
  ["type"],
);

const rename = atMost<{ rename: unknown; to: unknown }>({ rename: name, to: name }, ["rename", "to"]);
const convert = atMost<{ convert: unknown }>({ convert: listOf(name) }, ["convert"]);
const upgrades = listOf((value, depth) =>
  (isRecord(value) && "convert" in value ? convert : rename)(value, depth),
);

const resource = atMost<ResourceSchema>({ terraformName: name, description: text, attributes, upgrades }, [
  "attributes",
]);

const listType = atMost<{ list: unknown; maxItems: unknown }>({ list: propertyType, maxItems: count }, [
  "list",
]);
const mapType = atMost<{ map: unknown }>({ map: propertyType }, ["map"]);
const objectType = atMost<{ object: unknown }>({ object: name }, ["object"]);
const properties = recordOf(propertyType);

const pulumiTypeFields = atMost<PulumiType>(
  {
    inputs: properties,
    outputs: properties,
    objects: recordOf(properties),
    schemaVersion: count,
    renamedInputs: recordOf(name),
    undeclaredInputs: listOf(name),
    filledInputs: listOf(name),
  },
  ["inputs", "outputs"],
);

const pulumiPackage = atMost<PulumiPackage>(
  { exhaustive: flag, types: recordOf(pulumiType), aliases: recordOf(name) },
  ["types"],
);

const wholeSchema = atMost<Schema>(
  {
    format,
    provider: name,
    version: expect(
      'a version such as "7.0.0"',
      (value) => typeof value === "string" && /^v?\d{1,8}(\.|$)/.test(value),
    ),
    description: text,
    sources: listOf(name),
    complete: flag,
    resources: recordOf(resource),
    pulumi: pulumiPackage,
  },
  ["provider", "resources"],
);
