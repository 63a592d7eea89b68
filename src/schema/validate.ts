import { DestaleError } from "../base/errors";
import { isRecord } from "../base/objects";
import { formatPath } from "../pulumi/property-paths";
import { atMost, expect, listOf, oneOf, Problem, recordOf, text } from "../base/shape";
import { ATTRIBUTE_TYPES, type AttributeSchema, type ResourceSchema, type Schema } from "./types";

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

const format = expect("1, the only schema format that this release reads", (value) => value === 1);
const flag = expect("true or false", (value) => typeof value === "boolean");
const name = expect("a string that is not empty", (value) => typeof value === "string" && value !== "");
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
    default: defaultField,
    formerDefaults: jsonValues,
    required: flag,
    optional: flag,
    computed: flag,
    forceNew: flag,
    maxItems: expect("a whole number, 0 or more", (value) => Number.isInteger(value) && Number(value) >= 0),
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

const resource = atMost<ResourceSchema>({ terraformName: name, description: text, attributes }, [
  "attributes",
]);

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
  },
  ["provider", "resources"],
);
