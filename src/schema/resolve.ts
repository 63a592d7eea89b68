// What a schema means: Pulumi's names, and what its omissions stand for. The compiled type, the sketch,
// the hazards' types and the planner's tree are all made from this, so each rule exists once.

import type { Path } from "../pulumi/property-paths";
import { camelCase, isSequence, pulumiName } from "./names";
import type { Attributes, AttributeSchema } from "./types";
import { schemaError } from "./validate";

/** An attribute, or what a collection holds. */
export interface Resolved {
  readonly schema: AttributeSchema;
  /** The attributes of an object, or of each element of a collection. */
  readonly block?: ResolvedBlock;
  /** What any other collection holds. */
  readonly element?: Resolved;
}

export interface ResolvedAttribute extends Resolved {
  /** Pulumi's name. */
  readonly name: string;
  readonly terraformName: string;
}

export interface ResolvedBlock {
  /** The schema lists every attribute. */
  readonly complete: boolean;
  /** By Pulumi's name, in the schema's order. */
  readonly attributes: ReadonlyMap<string, ResolvedAttribute>;
  /**
   * Other keys that reach an attribute. The bridge also tries plain snake-casing, so `rule`, stored when
   * the block was flattened, still reaches the provider after it has become `rules`.
   */
  readonly aliases: ReadonlyMap<string, ResolvedAttribute>;
}

/** An omitted default is none in a complete schema, and unknown in any other. */
export function declaredDefault(
  attribute: AttributeSchema,
  complete: boolean,
): NonNullable<AttributeSchema["default"]> {
  return attribute.default ?? (complete ? "none" : "unknown");
}

export function isOutputOnly({ computed, optional, required }: AttributeSchema): boolean {
  return computed === true && !optional && !required;
}

/** The block under any number of collections. */
export function innermostBlock(resolved: Resolved | undefined): ResolvedBlock | undefined {
  return resolved && (resolved.block ?? innermostBlock(resolved.element));
}

/** The attribute that these keys lead to, under any of its names. It may be one that is removed. */
export function resolvedAt(root: ResolvedBlock | undefined, steps: Path): ResolvedAttribute | undefined {
  let block = root;
  let found: ResolvedAttribute | undefined;
  for (const step of steps) {
    if (typeof step === "number") continue;
    found = block?.attributes.get(step) ?? block?.aliases.get(step);
    block = innermostBlock(found);
  }
  return found;
}

/** The block in which a path's last key lies. */
export function holderOf(
  root: ResolvedBlock | undefined,
  keys: readonly string[],
): ResolvedBlock | undefined {
  return keys.slice(0, -1).reduce((outer, key) => innermostBlock(outer?.attributes.get(key)), root);
}

const resources = new WeakMap<Attributes, ResolvedBlock>();

/** A resource's attributes. `token` is only for errors. */
export function resolveResource(attributes: Attributes, complete: boolean, token = ""): ResolvedBlock {
  let block = resources.get(attributes);
  if (block?.complete !== complete) {
    block = resolveBlock(attributes, complete, ["resources", token]);
    resources.set(attributes, block);
  }
  return block;
}

/** `place` is the way to it in the schema file, for errors. */
export function resolve(schema: AttributeSchema, complete: boolean, place: readonly string[] = []): Resolved {
  const { attributes, element } = schema;
  return {
    schema,
    block: attributes && resolveBlock(attributes, complete, place),
    element: element && resolve(element, complete, [...place, "element"]),
  };
}

/** A block is resolved when it is first looked into, since a scan needs only the few on the way to a finding. */
function resolveBlock(declared: Attributes, complete: boolean, place: readonly string[]): ResolvedBlock {
  let names: Names | undefined;
  return {
    complete,
    get attributes() {
      return (names ??= namesIn(declared, complete, place)).attributes;
    },
    get aliases() {
      return (names ??= namesIn(declared, complete, place)).aliases;
    },
  };
}

type Names = Pick<ResolvedBlock, "attributes" | "aliases">;

function namesIn(declared: Attributes, complete: boolean, place: readonly string[]): Names {
  const attributes = new Map<string, ResolvedAttribute>();
  for (const [terraformName, schema] of Object.entries(declared)) {
    const name = pulumiName(terraformName, schema, declared);
    const here = [...place, "attributes", terraformName];
    const rival = attributes.get(name);
    // A name that has passed from a removed attribute to a live one means the live one.
    if (rival && !rival.schema.removed) {
      if (schema.removed) continue;
      throw schemaError(here, `has the same Pulumi name, "${name}", as "${rival.terraformName}"`);
    }
    const { block, element } = resolve(schema, complete, here);
    attributes.set(name, { schema, block, element, name, terraformName });
  }
  const aliases = new Map<string, ResolvedAttribute>();
  for (const attribute of attributes.values()) {
    if (!attribute.schema.name && !isSequence(attribute.schema)) continue;
    const alias = camelCase(attribute.terraformName);
    if (!attributes.has(alias) && !aliases.has(alias)) aliases.set(alias, attribute);
  }
  return { attributes, aliases };
}

/** The gate that the verdict shares with Check: what Check would never fill in is what gets stripped. */
export function isRetired({ removed, deprecated, required }: AttributeSchema): boolean {
  return removed === true || (deprecated === true && required !== true);
}
