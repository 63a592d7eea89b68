// What a schema file may hold. `types.ts` says the same for the type checker.

import * as v from "valibot";
import { isRecord, own } from "../base/objects";
import { didYouMean } from "../base/spelling";
import { ATTRIBUTE_TYPES, MEND_ACTIONS } from "./types";
import type { AllowedValues, AttributeSchema, Guide, GuideNote, InputChange, Mend } from "./types";
import type { PropertyType, PulumiPackage, PulumiType, ResourceSchema, Schema } from "./types";

type FileShape = v.GenericSchema;

/** What is wrong, and the keys and indexes that lead to it. */
interface Problem {
  steps: (string | number)[];
  cause: string;
}

export function firstProblem(schema: unknown): Problem | undefined {
  return problemIn(wholeSchema, schema);
}

function problemIn(shape: FileShape, value: unknown): Problem | undefined {
  const issue = v.safeParse(shape, value, { abortEarly: true }).issues?.[0];
  return issue && { steps: issue.path?.map(({ key }) => key as string | number) ?? [], cause: issue.message };
}

/** A check that valibot has no schema for. */
function rule<T>(find: (value: T) => Problem | undefined): v.RawCheckAction<unknown> {
  return v.rawCheck(({ dataset, addIssue }) => {
    const problem = find(dataset.value as T);
    if (!problem) return;
    const [first, ...rest] = problem.steps.map((key): v.UnknownPathItem => ({
      type: "unknown",
      origin: "value",
      input: null,
      key,
      value: null,
    }));
    addIssue({ message: problem.cause, ...(first && { path: [first, ...rest] }) });
  });
}

function firstAmong<T>(record: Readonly<Record<string, T>>, find: (value: T) => Problem | undefined) {
  for (const key of Object.keys(record)) {
    const problem = find(record[key] as T);
    if (problem) return { ...problem, steps: [key, ...problem.steps] };
  }
  return undefined;
}

const expected = (what: string, holds: (value: unknown) => boolean): FileShape =>
  v.custom(holds, `expected ${what}`);
const anObject = expected("an object", isRecord);
const listOf = (shape: FileShape): FileShape => v.array(shape, "expected an array");
const oneOf = (values: readonly string[]): FileShape =>
  v.picklist(values, `expected one of ${values.join(", ")}`);

/** valibot's own `record` passes over keys such as `constructor`, and an attribute may have that name. */
function recordOf(shape: FileShape): FileShape {
  const members = (record: Record<string, unknown>) => firstAmong(record, (each) => problemIn(shape, each));
  return v.pipe(anObject, rule(members));
}

/** An object with only these fields. Any other is probably misspelt, and so is reported before a missing one. */
function fields<T>(
  shapes: Record<keyof T, FileShape>,
  required: readonly (keyof T & string)[] = [],
): FileShape {
  const byName = new Map<string, FileShape>(Object.entries(shapes));
  // An attribute has a few of its many fields, so only those that are there are looked at.
  const members = (object: Record<string, unknown>): Problem | undefined => {
    for (const key of Object.keys(object)) {
      const shape = byName.get(key);
      if (!shape) return { steps: [key], cause: `unknown field${didYouMean(key, byName.keys())}` };
      const problem = object[key] === undefined ? undefined : problemIn(shape, object[key]);
      if (problem) return { ...problem, steps: [key, ...problem.steps] };
    }
    const missing = required.find((key) => object[key] === undefined);
    return missing === undefined ? undefined : { steps: [missing], cause: "missing" };
  };
  return v.pipe(anObject, rule(members));
}

/** Counts blocks, elements and the levels of a default. It also stops a schema that holds itself. */
const MAX_DEPTH = 64;
let depth = 0;

function nested(shape: FileShape): FileShape {
  const deeper = (value: unknown): Problem | undefined => {
    if (depth >= MAX_DEPTH)
      return { steps: [], cause: `nested deeper than the limit of ${MAX_DEPTH} levels` };
    depth++;
    try {
      return problemIn(shape, value);
    } finally {
      depth--;
    }
  };
  return v.pipe(v.unknown(), rule(deeper));
}

const text = v.string("expected a string");
const flag = v.boolean("expected true or false");
const number = expected("a number", Number.isFinite);
const name = expected("a string that is not empty", (value) => typeof value === "string" && value !== "");
const names = listOf(name);
const count = expected("a whole number, 0 or more", (value) => Number.isInteger(value) && Number(value) >= 0);
const version = expected(
  'a version such as "7.0.0"',
  (value) => typeof value === "string" && /^v?\d{1,8}(\.|$)/.test(value),
);

const jsonScalar = expected(
  "a JSON value",
  (value) =>
    value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value),
);
const jsonValue: FileShape = v.lazy((value) => {
  if (Array.isArray(value)) return jsonArray;
  return isRecord(value) && !("toJSON" in value) ? jsonObject : jsonScalar;
});
const jsonArray = nested(listOf(jsonValue));
const jsonObject = nested(recordOf(jsonValue));

const defaultValue = fields<{ value: unknown }>({ value: jsonValue }, ["value"]);
const defaultWord = v.picklist(
  ["none", "func", "unknown"],
  'expected { "value": … }, "func", "none" or "unknown"',
);

function misplacedContents({ type, attributes, element }: AttributeSchema): Problem | undefined {
  if (!attributes && !element) return undefined;
  if (attributes && element) return { steps: [], cause: 'has both "attributes" and "element"' };
  if (type === "list" || type === "set" || type === "map" || (type === "object" && attributes))
    return undefined;
  return { steps: [attributes ? "attributes" : "element"], cause: `not allowed on the type "${type}"` };
}

const attribute: FileShape = nested(v.lazy(() => attributeFields));
const attributes = recordOf(attribute);
const attributeFields: FileShape = v.pipe(
  fields<AttributeSchema>(
    {
      type: oneOf(ATTRIBUTE_TYPES),
      attributes,
      element: attribute,
      name,
      description: text,
      evidence: text,
      advice: text,
      changedIn: count,
      default: v.lazy((value) => (isRecord(value) ? defaultValue : defaultWord)),
      formerDefaults: listOf(jsonValue),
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
      conflictsWith: names,
      exactlyOneOf: names,
    },
    ["type"],
  ),
  rule(misplacedContents),
);

const rename = fields<{ rename: unknown; to: unknown }>({ rename: name, to: name }, ["rename", "to"]);
const convert = fields<{ convert: unknown }>({ convert: names }, ["convert"]);
const upgrades = listOf(v.lazy((value) => (isRecord(value) && "convert" in value ? convert : rename)));
const resource = fields<ResourceSchema>({ terraformName: name, description: text, attributes, upgrades }, [
  "attributes",
]);

const propertyType: FileShape = v.lazy((value) => {
  if (!isRecord(value)) return scalarType;
  return "list" in value ? listType : "map" in value ? mapType : "object" in value ? objectType : scalarType;
});
const scalarType = v.picklist(
  ["string", "number", "boolean", "any"],
  'expected "string", "number", "boolean", "any", { "list": … }, { "map": … } or { "object": … }',
);
const listType = nested(
  fields<{ list: unknown; maxItems: unknown }>({ list: propertyType, maxItems: count }, ["list"]),
);
const mapType = nested(fields<{ map: unknown }>({ map: propertyType }, ["map"]));
const objectType = fields<{ object: unknown }>({ object: name }, ["object"]);
const properties = recordOf(propertyType);

function missingObject({ inputs, outputs, objects = {} }: PulumiType): Problem | undefined {
  function inType(type: PropertyType | number): Problem | undefined {
    if (typeof type !== "object") return undefined;
    if (!("object" in type)) return firstAmong<PropertyType | number>(type, inType);
    return own(objects, type.object)
      ? undefined
      : { steps: ["object"], cause: 'names no entry of "objects"' };
  }
  const inAll = (all: Readonly<Record<string, PulumiType["inputs"]>>) =>
    firstAmong(all, (each) => firstAmong(each, inType));
  return inAll({ inputs, outputs }) ?? firstAmong({ objects }, inAll);
}

const allowedValues = fields<AllowedValues>({
  oneOf: listOf(v.union([text, number], "expected a string or a number")),
  ignoreCase: flag,
  min: number,
  max: number,
});

const inputChange = fields<InputChange>({
  values: listOf(v.strictTuple([jsonValue, jsonValue], "expected a former value and a new one")),
  sameValue: flag,
  drop: flag,
  set: jsonValue,
  advice: name,
});

const mend = fields<Mend>(
  {
    does: oneOf(MEND_ACTIONS),
    path: text,
    value: jsonValue,
    from: name,
    since: version,
    belowSchemaVersion: count,
  },
  ["does", "path"],
);

const pulumiType = v.pipe(
  fields<PulumiType>(
    {
      inputs: properties,
      outputs: properties,
      objects: recordOf(properties),
      schemaVersion: count,
      renamedInputs: recordOf(name),
      undeclaredInputs: names,
      filledInputs: names,
      builtOn: oneOf(["sdk", "framework"]),
      allowedValues: recordOf(allowedValues),
      requiredInputs: names,
      inputChanges: recordOf(inputChange),
      reshaped: names,
      mends: listOf(mend),
      removedIn: count,
    },
    ["inputs", "outputs"],
  ),
  rule(missingObject),
);

const address = expected(
  "an address that starts with https://",
  (value) => typeof value === "string" && /^https:\/\/\S+$/.test(value),
);
const note = fields<GuideNote>({ text: name, before: flag, command: name, types: names }, ["text"]);
const guide = fields<Guide>({ major: count, url: address, via: version, notes: listOf(note) }, [
  "major",
  "url",
]);

const pulumiPackage = fields<PulumiPackage>(
  {
    exhaustive: flag,
    bundled: flag,
    types: recordOf(pulumiType),
    aliases: recordOf(name),
    removedTypes: recordOf(name),
    guides: listOf(guide),
    probedVersion: version,
  },
  ["types"],
);

const wholeSchema = fields<Schema>(
  {
    format: v.literal(1),
    provider: name,
    version,
    description: text,
    sources: names,
    complete: flag,
    resources: recordOf(resource),
    pulumi: pulumiPackage,
  },
  ["provider", "resources"],
);
