// Lays one resource type out for the core. src/wasm/abi.ts names the fields.

import { AttributeField, AttributeFlag, ValueType } from "../wasm/abi";
import type { CompiledType } from "../wasm/compiled";
import { flagsOf, frameworkFlagsOf } from "./flags";
import { Layout, linked, recordIn } from "./layout";
import { resolveResource, type Resolved, type ResolvedAttribute, type ResolvedBlock } from "./resolve";
import type { Attributes, AttributeSchema, AttributeType, Upgrade } from "./types";
import { formerKeysOf } from "./upgraded-paths";

export interface CompiledResource extends CompiledType {
  /** The attribute with this id, at the end of these steps. There is none for an alias, or for id 0. */
  attributeOf(id: number, steps: readonly (string | number)[]): AttributeSchema | undefined;
}

/** What lies inside a value of some type. */
interface Contents {
  element?: number;
  /** The block that the walk finds under `arrayDepth` lists and sets. */
  block?: number;
  arrayDepth: number;
  flags: number;
}

const HOLDS_FORCE_NEW = AttributeFlag.HoldsForceNew | AttributeFlag.HoldsForceNewUnknown;
const HOLDS = HOLDS_FORCE_NEW | AttributeFlag.HoldsWatched;
const WATCHED =
  AttributeFlag.MayReplace | AttributeFlag.Advised | AttributeFlag.EmptyReplaces | AttributeFlag.MayMerge;

const FORMER_KEY: ResolvedAttribute = {
  name: "",
  terraformName: "",
  schema: { type: "dynamic", default: "unknown" },
};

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

export function compileResource(token: string, attributes: Attributes, complete: boolean): CompiledType {
  return linked(layOutResource(token, attributes, complete).layout.unlinked());
}

/** A compiled type starts with a record for the whole resource, as an object. */
export function layOutResource(
  token: string,
  attributes: Attributes,
  complete: boolean,
  { upgrades = [], isFramework = false }: { upgrades?: readonly Upgrade[]; isFramework?: boolean } = {},
): Pick<Compiler, "layout" | "offsets"> {
  const block = resolveResource(attributes, complete, token);
  const compiler = new Compiler(formerKeysOf(block, upgrades), isFramework);
  compiler.element(objectOf(block));
  return compiler;
}

class Compiler {
  readonly layout = new Layout();
  /** Where each attribute's record lies. */
  readonly offsets = new Map<AttributeSchema, number>();

  /** How many of the blocks around the one in hand force a replacement. */
  private replacingBlocks = 0;

  constructor(
    private readonly formerKeys: ReadonlyMap<ResolvedBlock, ReadonlySet<string>>,
    private readonly isFramework: boolean,
  ) {}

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
    if (type === "map")
      return { element: inner.element, arrayDepth: 0, flags: inner.flags & HOLDS_FORCE_NEW };
    return { ...inner, arrayDepth: inner.block ? inner.arrayDepth + 1 : 0, flags: inner.flags | isSet };
  }

  /** The attributes go in the order of their Terraform names, which set hashes need, and then the aliases. */
  private block(block: ResolvedBlock): Contents {
    const { attributes, aliases, complete } = block;
    const formerKeys = this.formerKeys.get(block) ?? new Set();
    const members = [...attributes.values()].sort((a, b) => (a.terraformName < b.terraformName ? -1 : 1));
    const at = this.layout.reserveBlock(members.length + aliases.size + formerKeys.size, complete);
    // An alias shares its attribute's contents, or every level of nesting would double the size.
    const contents: Contents[] = [];
    let holds = 0;
    const add = (place: number, name: string, member: ResolvedAttribute, index: number): void => {
      const record = recordIn(at, place);
      this.replacingBlocks += Number(member.schema.forceNew === true);
      const inner = (contents[index] ??= this.contents(member));
      const flags =
        flagsOf(member, complete) |
        (this.isFramework ? frameworkFlagsOf(member.schema, this.replacingBlocks > 0) : 0) |
        (place < members.length ? 0 : AttributeFlag.Alias);
      this.replacingBlocks -= Number(member.schema.forceNew === true);
      this.describe(record, valueTypeOf(member.schema), inner, flags);
      this.name(record, name, member, index);
      holds |= inner.flags & HOLDS;
      if (flags & AttributeFlag.ForceNew) holds |= AttributeFlag.HoldsForceNew;
      if (flags & AttributeFlag.ForceNewUnknown) holds |= AttributeFlag.HoldsForceNewUnknown;
      if (flags & WATCHED) holds |= AttributeFlag.HoldsWatched;
    };
    members.forEach((member, index) => add(index, member.name, member, index));
    let place = members.length;
    for (const [alias, member] of aliases) add(place++, alias, member, members.indexOf(member));
    // A key that the provider upgrades may hold an auto-name. As an alias of nothing, it is never stripped.
    for (const key of formerKeys) add(place, key, FORMER_KEY, place++);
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
    layout.setId(at);
    if (name === member.name) this.offsets.set(attribute, at);
    layout.set(at, AttributeField.Index, index);
    layout.linkName(at, AttributeField.Name, name);
    layout.linkName(at, AttributeField.TerraformName, terraformName);
    if (typeof attribute.default === "object") {
      layout.linkText(at, AttributeField.Default, JSON.stringify(attribute.default.value));
    }
    if (attribute.formerDefaults)
      layout.linkText(at, AttributeField.FormerDefaults, JSON.stringify(attribute.formerDefaults));
  }
}

function objectOf(block: ResolvedBlock): Resolved {
  return { schema: { type: "object" }, block };
}

function valueTypeOf({ type, attributes }: AttributeSchema): ValueType {
  if (type !== "object") return VALUE_TYPES[type];
  return attributes ? ValueType.List : ValueType.Dynamic;
}
