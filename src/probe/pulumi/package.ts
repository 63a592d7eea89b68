// A plugin's answer to GetSchema: its types and their properties, as programs see them.

import { mapMembers, own } from "../../base/objects";
import type { Properties, PropertyType, PulumiType } from "../../schema/types";
import type { Release } from "../survey";

interface TypeSpec {
  type?: string;
  $ref?: string;
  items?: TypeSpec;
  additionalProperties?: TypeSpec;
  oneOf?: TypeSpec[];
  default?: unknown;
  /** Names the environment variables that give a default. */
  defaultInfo?: unknown;
  deprecationMessage?: string;
}

type PropertySpecs = Record<string, TypeSpec>;

interface ResourceSpec {
  inputProperties?: PropertySpecs;
  properties?: PropertySpecs;
  aliases?: ({ type?: string } | string)[];
  deprecationMessage?: string;
}

export interface PackageSpec {
  name?: string;
  provider?: ResourceSpec;
  config?: { variables?: PropertySpecs };
  resources?: Record<string, ResourceSpec>;
  types?: Record<string, { type?: string; properties?: PropertySpecs; enum?: unknown[] }>;
}

const SCALARS: Record<string, PropertyType> = {
  string: "string",
  boolean: "boolean",
  number: "number",
  integer: "number",
};

export function releaseOf(spec: PackageSpec): Release {
  const { name, provider, config, resources = {}, types = {} } = spec;
  const notices: Release["notices"] = {};

  function typeOf({ type = "", $ref, items, additionalProperties, oneOf }: TypeSpec): PropertyType {
    if (oneOf) {
      const [first = "any", ...others] = oneOf.map(typeOf);
      return others.every((other) => other === first) ? first : "any";
    }
    if ($ref) {
      const token = decodeURIComponent(/^#\/types\/(.*)/.exec($ref)?.[1] ?? "");
      const target = own(types, token);
      if (target?.enum) return own(SCALARS, target.type ?? "") ?? "any";
      return target?.properties ? { object: token } : "any";
    }
    if (type === "array") return { list: typeOf(items ?? {}) };
    return type === "object" ? { map: typeOf(additionalProperties ?? {}) } : (own(SCALARS, type) ?? "any");
  }

  function propertiesOf(specs: PropertySpecs = {}, owner?: string): Properties {
    const entries = Object.entries(specs);
    for (const [key, { deprecationMessage }] of entries) {
      if (owner && deprecationMessage) notices[`${owner} ${key}`] = deprecationMessage;
    }
    return Object.fromEntries(entries.map(([key, each]) => [key, typeOf(each)]));
  }

  const settings: ResourceSpec = { inputProperties: { ...config?.variables, ...provider?.inputProperties } };
  const providerType = `pulumi:providers:${name}`;
  const filledInputs = [config?.variables, provider?.inputProperties]
    .flatMap((specs) => Object.entries(specs ?? {}))
    .filter(([, each]) => each.default !== undefined || each.defaultInfo)
    .map(([key]) => key);
  const all = { ...resources, [providerType]: settings };
  const resourceTypes = mapMembers(all, ({ inputProperties, properties }, token): PulumiType => ({
    inputs: propertiesOf(inputProperties, token),
    outputs: propertiesOf(properties),
    ...(token === providerType && { filledInputs }),
  }));
  const objects = mapMembers(types, ({ properties }, token) => propertiesOf(properties, token));
  const aliases = Object.entries(resources).flatMap(([token, { aliases = [], deprecationMessage }]) =>
    aliases.flatMap((alias) => {
      const from = typeof alias === "string" ? alias : alias.type;
      return from ? [{ from, to: token, deprecated: Boolean(deprecationMessage) }] : [];
    }),
  );
  return { types: resourceTypes, objects, notices, aliases };
}
