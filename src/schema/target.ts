// What the version that a stack moves to knows about one resource type, for judging hazards.

import { own, withMembers } from "../base/objects";
import { isProviderType, packageOf } from "../pulumi/urn";
import type { CompiledType } from "../wasm/compiled";
import type { CatalogEntry, SchemaSource } from "./catalog";
import { layOutShapes } from "./compile-shapes";
import { type Layout, linked } from "./layout";
import { isFlattened, isSequence } from "./names";
import { propertiesIn } from "./package/objects";
import { isOutputOnly, type Resolved, type ResolvedBlock } from "./resolve";
import type { AttributeSchema, Properties, PropertyType, PulumiType } from "./types";

/** What a scan asks of every type that it meets, and not only of those with a hazard. */
export type TypeFacts = Pick<PulumiType, "schemaVersion" | "builtOn" | "removedIn">;

export function factsOf({ schemaVersion, builtOn, removedIn }: PulumiType): TypeFacts {
  return { schemaVersion, builtOn, removedIn };
}

export interface TargetType extends TypeFacts {
  removed: boolean;
  /** For a type that is removed: the one that has it as an alias. */
  successor?: string | undefined;
  /** These two are missing when the schema does not list all of the type's inputs and outputs. */
  readonly pulumi?: PulumiType | undefined;
  shapes?: CompiledType;
}

type Side = "inputs" | "outputs";

/** In every provider's inputs, the engine's own keys. */
const ENGINE_SETTINGS = ["version", "pluginDownloadURL"];

/** Inputs that a provider or its SDK fills in without listing them, so that the program never set them. */
const UNLISTED_FILLINGS: Record<string, { resources?: string[]; settings?: string[] }> = {
  aws: { resources: ["tagsAll"], settings: ["skipGetEc2Platforms"] },
  azure: { settings: ["metadataUrl"] },
  cloudflare: { settings: ["apiClientLogging", "maxBackoff", "minBackoff", "retries", "rps"] },
};

/** `entry` is what the schema's `resources` says of the type. */
export function targetTypeOf(
  token: string,
  schema: SchemaSource,
  entry: CatalogEntry | undefined,
): TargetType {
  const ready = schema.precompiled?.(token);
  if (ready?.shapes.length) {
    let pulumi: PulumiType | undefined;
    return {
      ...ready.facts,
      removed: false,
      shapes: linked(ready.shapes),
      get pulumi() {
        return (pulumi ??= schema.pulumiType(token));
      },
    };
  }
  const listed = schema.pulumiType(token);
  if (!listed && schema.exhaustive && !isProviderType(token))
    return { removed: true, successor: schema.successor(token) };
  const pulumi = listed ?? (entry?.resolved.complete ? pulumiTypeOf(entry.resolved) : undefined);
  const schemaVersion = listed?.schemaVersion ?? entry?.resource.upgrades?.length;
  const shapes = pulumi && linked(shapesOf(token, pulumi).unlinked());
  return { ...(pulumi && factsOf(pulumi)), removed: false, pulumi, shapes, schemaVersion };
}

export function shapesOf(token: string, type: PulumiType): Layout {
  const inputs: Record<string, PropertyType> = { ...type.inputs };
  for (const name of notSetByPrograms(token)) inputs[name] = "any";
  return layOutShapes({ ...type, inputs });
}

/** The properties of the object that holds the input at this path, which has no indexes. */
export function siblingsOf(type: PulumiType, keys: readonly string[], side: Side = "inputs"): Properties {
  return keys
    .slice(0, -1)
    .reduce((outer, key) => propertiesIn(own(outer, key), type.objects) ?? {}, type[side]);
}

export function propertyAt(type: PulumiType, side: Side, keys: readonly string[]): PropertyType | undefined {
  return own(siblingsOf(type, keys, side), keys.at(-1) ?? "");
}

export function isUndeclared(type: PulumiType | undefined, keys: readonly string[]): boolean {
  return type?.undeclaredInputs?.includes(keys.slice(-2).join(".")) ?? false;
}

export function notSetByPrograms(token: string): string[] {
  const { resources = [], settings = [] } = own(UNLISTED_FILLINGS, packageOf(token)) ?? {};
  return isProviderType(token) ? [...ENGINE_SETTINGS, ...settings] : resources;
}

/** The type as Pulumi shows it, for a complete schema that does not say so itself. */
export function pulumiTypeOf(root: ResolvedBlock): PulumiType {
  const objects: Record<string, Properties> = {};
  let objectCount = 0;

  function propertiesOf({ attributes }: ResolvedBlock): Properties {
    const present = [...attributes].filter(([, { schema }]) => !schema.removed);
    return Object.fromEntries(present.map(([name, attribute]) => [name, typeOf(attribute)]));
  }

  function objectOf(block: ResolvedBlock): PropertyType {
    const name = String(objectCount++);
    objects[name] = propertiesOf(block);
    return { object: name };
  }

  function typeOf({ schema, block, element }: Resolved): PropertyType {
    const { type, maxItems } = schema;
    if (type === "string") return "string";
    if (type === "bool") return "boolean";
    if (type === "int" || type === "float") return "number";
    const held = element ? typeOf(element) : block ? objectOf(block) : "any";
    if (type === "map") return { map: held };
    return isSequence(schema) && !isFlattened(schema) ? { list: held, maxItems } : held;
  }

  const all = propertiesOf(root);
  const without = (isLeftOut: (schema: AttributeSchema) => boolean | undefined): Properties =>
    withMembers(all, (name) => !isLeftOut(root.attributes.get(name)?.schema ?? { type: "dynamic" }));
  return { inputs: without(isOutputOnly), outputs: without(({ writeOnly }) => writeOnly), objects };
}
