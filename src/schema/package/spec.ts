// Reads a Pulumi package schema: a plugin's answer to GetSchema, or what `pulumi package get-schema` prints.

import { unescape } from "node:querystring";
import * as v from "valibot";
import { defined, isRecord, mapMembers, own } from "../../base/objects";
import type { PropertyType, Schema } from "../types";
import { schemaError } from "../validate";
import type { Declarations, Declared, Property } from "./declarations";
import { pulumiPackage, resourcesWithoutMapping } from "./release";

interface TypeSpec {
  type?: string | undefined;
  $ref?: string | undefined;
  items?: TypeSpec | undefined;
  additionalProperties?: TypeSpec | undefined;
  oneOf?: TypeSpec[] | undefined;
  default?: unknown;
  /** Names the environment variables that give a default. */
  defaultInfo?: unknown;
  const?: unknown;
  deprecationMessage?: string | undefined;
}

const text = v.optional(v.string());
const names = v.optional(v.array(v.string()));
const kind = v.optional(v.picklist(["", "string", "boolean", "number", "integer", "array", "object"]));
const inner = v.lazy(() => TYPE);
const TYPE: v.GenericSchema<TypeSpec> = v.looseObject({
  type: kind,
  $ref: text,
  items: v.optional(inner),
  additionalProperties: v.optional(inner),
  oneOf: v.optional(v.array(inner)),
  deprecationMessage: text,
});
const PROPERTIES = v.optional(v.record(v.string(), TYPE));
const RESOURCE = v.object({
  inputProperties: PROPERTIES,
  requiredInputs: names,
  properties: PROPERTIES,
  required: names,
  stateInputs: v.optional(v.object({ properties: PROPERTIES })),
  aliases: v.optional(v.array(v.union([v.string(), v.object({ type: text })]))),
  deprecationMessage: text,
});
const NAMED_TYPE = v.object({
  type: kind,
  properties: PROPERTIES,
  required: names,
  enum: v.optional(v.array(v.object({ value: v.union([v.string(), v.number(), v.boolean()]) }))),
});
const PACKAGE = v.object({
  name: v.string(),
  version: text,
  provider: v.optional(RESOURCE),
  config: v.optional(v.object({ variables: PROPERTIES, defaults: names })),
  resources: v.optional(v.record(v.string(), RESOURCE)),
  types: v.optional(v.record(v.string(), NAMED_TYPE)),
});

const SCALARS: Record<string, PropertyType> = {
  string: "string",
  boolean: "boolean",
  number: "number",
  integer: "number",
};

/** All that the package schema alone can show. */
export function schemaOfPackage(json: unknown): Schema {
  const release = readPackageSchema(json);
  const { name: provider, version } = release;
  const tokens = Object.keys(release.resources);
  if (tokens.length === 0)
    throw schemaError(
      [],
      "it has no `format`, as a schema file has, and no `resources`, as a Pulumi package has",
    );
  if (!tokens.some((token) => token.startsWith(`${provider}:`)))
    throw schemaError(["name"], `"${provider}" is not the first part of its types, such as ${tokens[0]}`);
  const resources = resourcesWithoutMapping(release);
  return defined({ format: 1, provider, version, resources, pulumi: pulumiPackage(release, [], resources) });
}

/** Throws an error that names the place, if the parsed JSON is no package schema. */
export function readPackageSchema(json: unknown): Declarations {
  const [issue] = v.safeParse(PACKAGE, json, { abortEarly: true }).issues ?? [];
  if (issue) {
    const path = issue.path?.map(({ key }) => key as string | number) ?? [];
    const cause = issue.input === undefined ? "missing" : `expected ${issue.expected?.toLowerCase()}`;
    throw schemaError(path, `${cause} in a Pulumi package schema`);
  }
  // Valibot's own copy would lack a property that is called `constructor`.
  const {
    name,
    version,
    provider,
    config,
    resources = {},
    types = {},
  } = json as v.InferInput<typeof PACKAGE>;

  function typeOf(spec: TypeSpec): Pick<Property, "type" | "values"> {
    const { type = "", $ref, items = {}, additionalProperties = {}, oneOf } = spec;
    if (oneOf) {
      const [first = "any", ...others] = oneOf.map((each) => typeOf(each).type);
      return { type: others.every((other) => other === first) ? first : "any" };
    }
    if ($ref) {
      const token = unescape(/^#\/types\/(.*)/.exec($ref)?.[1] ?? "");
      const target = own(types, token);
      if (!target?.enum) return { type: target?.properties ? { object: token } : "any" };
      const values = target.enum.map(({ value }) => value).filter((value) => typeof value !== "boolean");
      return { type: own(SCALARS, target.type ?? "") ?? "any", ...(values.length > 0 && { values }) };
    }
    if (type !== "array" && type !== "object") return { type: own(SCALARS, type) ?? "any" };
    const held = typeOf(type === "array" ? items : additionalProperties);
    return { ...held, type: type === "array" ? { list: held.type } : { map: held.type } };
  }

  const declared = (specs: Record<string, TypeSpec> = {}, required: string[] = []): Declared =>
    mapMembers(specs, (spec, key) => ({
      ...typeOf(spec),
      required: required.includes(key),
      deprecated: spec.deprecationMessage,
      filled: (spec.default ?? spec.defaultInfo ?? spec.const) !== undefined,
    }));

  const variables = config?.variables ?? {};
  const settings = mapMembers({ ...variables, ...provider?.inputProperties }, (spec, key) => {
    const { default: value, defaultInfo } = own(variables, key) ?? {};
    return { default: value, defaultInfo, ...spec };
  });
  return {
    name,
    version: version?.replace(/^v/, "") || undefined,
    resources: mapMembers(resources, (resource) => ({
      inputs: declared(resource.inputProperties, resource.requiredInputs),
      outputs: declared(resource.properties, resource.required),
      all: Object.keys(resource.stateInputs?.properties ?? {}),
      aliases: (resource.aliases ?? []).flatMap((alias) => (isRecord(alias) ? (alias.type ?? []) : alias)),
      deprecated: resource.deprecationMessage,
    })),
    settings: declared(settings, [...(config?.defaults ?? []), ...(provider?.requiredInputs ?? [])]),
    types: mapMembers(types, ({ properties, required }) => declared(properties, required)),
  };
}
