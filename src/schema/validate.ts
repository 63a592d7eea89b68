// Every schema is checked whole before use, so this builds no path and no message until one is due.

import { DestaleError } from "../base/errors";
import { isRecord } from "../base/objects";
import { formatPath } from "../pulumi/property-paths";
import { didYouMean } from "../base/spelling";
import { ATTRIBUTE_TYPES, type AttributeSchema, type ResourceSchema, type Schema } from "./types";

/** Counts blocks, elements and the levels of a default. It also stops a schema that holds itself. */
const MAX_SCHEMA_DEPTH = 64;

class Problem {
  readonly steps: (string | number)[] = [];

  constructor(readonly cause: string) {}

  within(step: string | number): this {
    this.steps.unshift(step);
    return this;
  }
}

type Check = (value: unknown, depth: number) => Problem | undefined;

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

function expect(what: string, holds: (value: unknown) => boolean): Check {
  return (value) => (holds(value) ? undefined : new Problem(`expected ${what}`));
}

function listOf(check: Check): Check {
  return (value, depth) => {
    if (!Array.isArray(value)) return new Problem("expected an array");
    for (let index = 0; index < value.length; index++) {
      const problem = check(value[index], depth);
      if (problem) return problem.within(index);
    }
    return undefined;
  };
}

function recordOf(check: Check): Check {
  return (value, depth) => {
    if (!isRecord(value)) return new Problem("expected an object");
    for (const key of Object.keys(value)) {
      const problem = check(value[key], depth);
      if (problem) return problem.within(key);
    }
    return undefined;
  };
}

function fields<T>(checks: Record<keyof T, Check>, required: (keyof T & string)[]): Check {
  const byName = new Map<string, Check>(Object.entries(checks));
  return (value, depth) => {
    if (!isRecord(value)) return new Problem("expected an object");
    for (const key in value) {
      const check = byName.get(key);
      if (!check) return unknownField(key, byName.keys());
      const problem = value[key] === undefined ? undefined : check(value[key], depth);
      if (problem) return problem.within(key);
    }
    for (const key of required) if (value[key] === undefined) return new Problem("missing").within(key);
    return undefined;
  };
}

function unknownField(key: string, known: Iterable<string>): Problem {
  return new Problem(`unknown field${didYouMean(key, known)}`).within(key);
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

const TYPES = new Set<unknown>(ATTRIBUTE_TYPES);

const format = expect("1, the only schema format that this release reads", (value) => value === 1);
const flag = expect("true or false", (value) => typeof value === "boolean");
const text = expect("a string", (value) => typeof value === "string");
const name = expect("a string that is not empty", (value) => typeof value === "string" && value !== "");
const jsonValues = listOf(jsonValue);
const jsonMembers = recordOf(jsonValue);
const attributes = recordOf(attribute);
const defaultValue = fields<{ value: unknown }>({ value: jsonValue }, ["value"]);

const attributeFields = fields<AttributeSchema>(
  {
    type: expect(`one of ${ATTRIBUTE_TYPES.join(", ")}`, (value) => TYPES.has(value)),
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

const resource = fields<ResourceSchema>({ terraformName: name, description: text, attributes }, [
  "attributes",
]);

const wholeSchema = fields<Schema>(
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
