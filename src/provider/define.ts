import { isRecord } from "../base/objects";
import { buildResource, buildSchema } from "../planning/builder/define";
import { expectFields } from "../planning/builder/rules";
import type { AttributeMap, PlannedOf } from "../planning/builder/types";
import { type Spec, resourceSpec } from "../planning/spec";
import { isOutputOnly } from "../schema/resolve";
import type { Schema } from "../schema/types";
import { schemaError } from "../schema/validate";
import type { AnyResource, Provider, ProviderDefinition, ResourceDefinition } from "./types";

const FIELDS = [
  "name",
  "version",
  "description",
  "recordSchemaDefaults",
  "packageSchema",
  "config",
  "configure",
  "resources",
];

/** Gives the handlers their types. `defineProvider` checks the definition. */
export function defineResource<A extends AttributeMap, Client = unknown>(
  definition: ResourceDefinition<A, Client>,
): ResourceDefinition<A, Client> {
  return definition;
}

/** Checks a provider's definition, and returns it. It stays plain data, so Pulumi can serialise it. */
export function defineProvider<Client, C extends AttributeMap = Record<never, never>>(
  definition: ProviderDefinition<C, Client> & { configure: unknown },
): Provider;
export function defineProvider<C extends AttributeMap = Record<never, never>>(
  definition: ProviderDefinition<C, NoInfer<PlannedOf<C>>> & { configure?: undefined },
): Provider;
export function defineProvider(definition: Provider): Provider {
  schemaOf(definition);
  configSpec(definition);
  return definition;
}

/** The provider's complete schema. `JSON.stringify` makes a schema file of it. */
export function schemaOf(provider: Provider): Schema {
  expectFields(provider, FIELDS, []);
  const { name, version, description } = provider;
  if (typeof name !== "string" || !/^[a-z][a-z0-9-]*$/.test(name)) {
    throw schemaError(["name"], "expected lower-case letters, digits and dashes");
  }
  if (typeof version !== "string" || !/^\d+\.\d+\.\d+([-+][\w.+-]+)?$/.test(version)) {
    throw schemaError(["version"], 'expected a version such as "1.0.0"');
  }
  const resources = resourcesOf(provider);
  const schema = buildSchema({
    provider: name,
    version,
    description,
    resources: Object.fromEntries(resources),
  });
  for (const [token, resource] of Object.entries(schema.resources)) {
    checkResource(token, resources.get(token) as AnyResource, resourceSpec(resource, true));
  }
  return schema;
}

export function configSpec({ config = {} }: Provider): Spec {
  if (Object.hasOwn(config, "version")) throw schemaError(["config", "version"], "Pulumi reserves this name");
  return resourceSpec(buildResource({ attributes: config }, ["config"]), true);
}

/** By type token. */
export function resourcesOf(provider: Provider): Map<string, AnyResource> {
  if (!isRecord(provider.resources)) throw schemaError(["resources"], "expected an object");
  const resources = new Map<string, AnyResource>();
  for (const [key, resource] of Object.entries(provider.resources)) {
    const token = tokenOf(provider, key);
    if (!new RegExp(`^${provider.name}:[\\w/.-]+:[A-Za-z]\\w*$`).test(token)) {
      throw schemaError(
        ["resources", key],
        `expected "Name", "module:Name" or "${provider.name}:module:Name"`,
      );
    }
    if (resources.has(token)) throw schemaError(["resources", key], `a second definition of ${token}`);
    resources.set(token, resource);
  }
  return resources;
}

export function tokenOf({ name }: Provider, key: string): string {
  const parts = key.split(":");
  return [...[name, "index"].slice(0, Math.max(3 - parts.length, 0)), ...parts].join(":");
}

function checkResource(token: string, resource: AnyResource, { members }: Spec): void {
  for (const handler of ["create", "read", "update", "delete"] as const) {
    if (typeof resource[handler] === "function" || (handler !== "create" && !resource[handler])) continue;
    throw schemaError(["resources", token, handler], "expected a function");
  }
  const place = ["resources", token, "attributes"];
  if (members?.has("urn")) throw schemaError([...place, "urn"], "Pulumi reserves this name");
  const id = members?.get("id");
  if (id && !(id.kind === "string" && isOutputOnly(id.schema))) {
    throw schemaError(
      [...place, "id"],
      "this is the resource's ID, so it must be a string and only computed",
    );
  }
}
