// Lays one resource type out for the core. src/wasm/abi.ts names the fields.

import { isDeepStrictEqual } from "node:util";
import { AttributeField, AttributeFlag, ValueType } from "../wasm/abi";
import type { CompiledType } from "../wasm/compiled";
import { isRetired } from "./gate";
import { Layout, recordIn } from "./layout";
import {
  declaredDefault,
  isOutputOnly,
  resolveResource,
  type Resolved,
  type ResolvedAttribute,
  type ResolvedBlock,
} from "./resolve";
import type { Attributes, AttributeSchema, AttributeType } from "./types";

export interface CompiledResource extends CompiledType {
  /** By id, like `names`. Id 0 stands for a key that the schema lacks. */
  readonly attributes: readonly (AttributeSchema | undefined)[];
  /** By id: where each attribute's record lies in `bytes`. */
  readonly offsets: readonly number[];
}

/** What lies inside a value of some type. */
interface Contents {
  element?: number;
  /** The block that the walk finds under `arrayDepth` lists and sets. */
  block?: number;
  arrayDepth: number;
  flags: number;
}

const HOLDS = AttributeFlag.HoldsForceNew | AttributeFlag.HoldsForceNewUnknown;

const VALUE_TYPES: Record<AttributeType, ValueType> = {
  dynamic: ValueType.Dynamic,
  string: ValueType.String,
  bool: ValueType.Bool,
  int: ValueType.Int,
  float: ValueType.Float,
  list: ValueType.List,
  set: ValueType.Set,
  map: ValueType.Map,
  object: ValueType.Object,
};

/** A compiled type starts with a record for the whole resource, as an object. */
export function compileResource(token: string, attributes: Attributes, complete: boolean): CompiledResource {
  const compiler = new Compiler();
  compiler.element(objectOf(resolveResource(attributes, complete, token)));
  const { layout, names, offsets } = compiler;
  return { bytes: layout.finish(), names, offsets, attributes: compiler.attributes };
}

class Compiler {
  readonly layout = new Layout();
  readonly names = [""];
  readonly offsets = [0];
  readonly attributes: (AttributeSchema | undefined)[] = [undefined];

  /** Appends a record with no name, and returns it as the contents of a collection. */
  element(resolved: Resolved): Contents {
    const { schema } = resolved;
    const at = this.layout.reserve(AttributeField.Words);
    const block = schema.type === "object" && resolved.block;
    const inner = block ? this.block(block) : this.contents(resolved);
    const own =
      (schema.forceNew ? AttributeFlag.ForceNew : 0) | (schema.customHash ? AttributeFlag.CustomHash : 0);
    this.describe(at, block ? ValueType.Object : valueTypeOf(schema), inner, own);
    return {
      ...inner,
      element: at,
      flags: inner.flags | (schema.forceNew ? AttributeFlag.HoldsForceNew : 0),
    };
  }

  private contents({ schema: { type }, block, element }: Resolved): Contents {
    const isSet = type === "set" ? AttributeFlag.Set : 0;
    const held = element ?? (block && objectOf(block));
    if (!held) return { arrayDepth: 0, flags: isSet };
    const inner = this.element(held);
    // The walk enters no map, whatever it holds.
    if (type === "map") return { element: inner.element, arrayDepth: 0, flags: inner.flags & HOLDS };
    return { ...inner, arrayDepth: inner.block ? inner.arrayDepth + 1 : 0, flags: inner.flags | isSet };
  }

  /** The attributes go in the order of their Terraform names, which set hashes need, and then the aliases. */
  private block({ attributes, aliases, complete }: ResolvedBlock): Contents {
    const members = [...attributes.values()].sort((a, b) => (a.terraformName < b.terraformName ? -1 : 1));
    const at = this.layout.reserveBlock(members.length + aliases.size, complete);
    // An alias shares its attribute's contents, or every level of nesting would double the size.
    const contents: Contents[] = [];
    let holds = 0;
    const add = (place: number, name: string, member: ResolvedAttribute, index: number): void => {
      const record = recordIn(at, place);
      const inner = (contents[index] ??= this.contents(member));
      const flags = flagsOf(member.schema, complete) | (place === index ? 0 : AttributeFlag.Alias);
      this.describe(record, valueTypeOf(member.schema), inner, flags);
      this.name(record, name, member, index);
      holds |= inner.flags & HOLDS;
      if (flags & AttributeFlag.ForceNew) holds |= AttributeFlag.HoldsForceNew;
      if (flags & AttributeFlag.ForceNewUnknown) holds |= AttributeFlag.HoldsForceNewUnknown;
    };
    members.forEach((member, index) => add(index, member.name, member, index));
    let place = members.length;
    for (const [alias, member] of aliases) add(place++, alias, member, members.indexOf(member));
    return { block: at, arrayDepth: 0, flags: holds };
  }

  private describe(at: number, type: ValueType, inner: Contents, flags: number): void {
    const { layout } = this;
    layout.set(at, AttributeField.Type, type);
    layout.set(at, AttributeField.Flags, flags | inner.flags);
    layout.set(at, AttributeField.ArrayDepth, inner.arrayDepth);
    if (inner.element) layout.link(at, AttributeField.Element, inner.element);
    if (inner.block) layout.link(at, AttributeField.Block, inner.block);
  }

  private name(at: number, name: string, member: ResolvedAttribute, index: number): void {
    const { layout } = this;
    const { terraformName, schema: attribute } = member;
    layout.set(at, AttributeField.Id, this.names.push(name) - 1);
    this.offsets.push(at);
    this.attributes.push(name === member.name ? attribute : undefined);
    layout.set(at, AttributeField.Index, index);
    layout.set(at, AttributeField.NameLength, layout.linkText(at, AttributeField.Name, name));
    layout.set(
      at,
      AttributeField.TerraformNameLength,
      layout.linkText(at, AttributeField.TerraformName, terraformName),
    );
    if (typeof attribute.default === "object") {
      layout.linkText(at, AttributeField.Default, JSON.stringify(attribute.default.value));
    }
    if (attribute.formerDefaults)
      layout.linkText(at, AttributeField.FormerDefaults, JSON.stringify(attribute.formerDefaults));
  }
}

function objectOf(block: ResolvedBlock): Resolved {
  return { schema: { type: "object" }, block, element: undefined };
}

function flagsOf(attribute: AttributeSchema, complete: boolean): number {
  const declared = declaredDefault(attribute, complete);
  return (
    (isRetired(attribute) ? AttributeFlag.Retired : 0) |
    (attribute.computed ? AttributeFlag.Computed : 0) |
    (isOutputOnly(attribute) ? AttributeFlag.OutputOnly : 0) |
    (attribute.removed ? AttributeFlag.Removed : 0) |
    (attribute.bridgeDefault ? AttributeFlag.BridgeDefault : 0) |
    (declared === "none" ? AttributeFlag.NoDefault : 0) |
    (declared === "func" ? AttributeFlag.DefaultFunction : 0) |
    (attribute.forceNew ? AttributeFlag.ForceNew : 0) |
    (attribute.forceNew === undefined && !complete ? AttributeFlag.ForceNewUnknown : 0) |
    (attribute.customHash ? AttributeFlag.CustomHash : 0) |
    (attribute.writeOnly ? AttributeFlag.WriteOnly : 0) |
    (hasVariedDefault(attribute) ? AttributeFlag.DefaultVaried : 0)
  );
}

/** A retired attribute's present default counts too, since it was filled in before the attribute retired. */
function hasVariedDefault(attribute: AttributeSchema): boolean {
  const { formerDefaults, default: now } = attribute;
  if (!formerDefaults?.length) return false;
  const values =
    isRetired(attribute) && typeof now === "object" ? [...formerDefaults, now.value] : formerDefaults;
  return values.some((value) => !isDeepStrictEqual(value, values[0]));
}

function valueTypeOf({ type, attributes }: AttributeSchema): ValueType {
  if (type !== "object") return VALUE_TYPES[type];
  return attributes ? ValueType.List : ValueType.Dynamic;
}
