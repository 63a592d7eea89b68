// A provider's schema file, for `destale scan` and `destale schema diff`.

import type { Spec } from "../planning/spec";
import { isOutputOnly } from "../schema/resolve";
import type { Properties, PropertyType, PulumiType, Schema } from "../schema/types";
import { compileProvider } from "./define";
import type { Provider } from "./types";

/** The provider's complete schema. `JSON.stringify` makes a schema file of it. */
export function schemaOf(provider: Provider): Schema {
  const { schema, resources, config } = compileProvider(provider);
  const types: Record<string, PulumiType> = { [`pulumi:providers:${provider.name}`]: pulumiType(config) };
  for (const [token, { root, steps }] of resources)
    types[token] = { ...pulumiType(root), schemaVersion: steps.length };
  return { ...schema, pulumi: { exhaustive: true, types } };
}

/** The part that hazards are judged by. An object goes by its path. */
function pulumiType(root: Spec): PulumiType {
  const objects: Record<string, Properties> = {};
  const propertiesOf = ({ members }: Spec, prefix: string, keeps = (_member: Spec) => true) => {
    const kept = [...(members ?? [])].filter(([, member]) => keeps(member));
    return Object.fromEntries(kept.map(([name, member]) => [name, typeOf(member, prefix + name)]));
  };
  const typeOf = (spec: Spec, path: string): PropertyType => {
    const { kind, element } = spec;
    if (element) return kind === "map" ? { map: typeOf(element, path) } : { list: typeOf(element, path) };
    if (!spec.members)
      return kind === "string" ? kind : kind === "bool" ? "boolean" : kind === "dynamic" ? "any" : "number";
    objects[path] = propertiesOf(spec, `${path}.`);
    return { object: path };
  };
  return {
    inputs: propertiesOf(root, "", ({ schema }) => !isOutputOnly(schema)),
    outputs: propertiesOf(root, "", ({ schema }) => !schema.writeOnly),
    objects,
  };
}
