// Lays one resource type out for the core. src/wasm/abi.ts names the fields.

import { AttributeField, AttributeFlag, BlockField, ValueType } from "../wasm/abi";
import type { CompiledType } from "../wasm/compiled";
import { isRetired } from "./gate";
import { Layout } from "./layout";
import { type Member, membersOf } from "./names";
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

const NOTHING: Contents = { arrayDepth: 0, flags: 0 };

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
  const compiler = new Compiler(complete);
  compiler.element({ type: "object", attributes }, ["resources", token]);
  const { layout, names, offsets } = compiler;
  return { bytes: layout.finish(), names, offsets, attributes: compiler.attributes };
}

class Compiler {
  readonly layout = new Layout();
  readonly names = [""];
  readonly offsets = [0];
  readonly attributes: (AttributeSchema | undefined)[] = [undefined];

  constructor(private readonly complete: boolean) {}

  /** Appends a record with no name, and returns it as the contents of a collection. */
  element(schema: AttributeSchema, place: string[]): Contents {
    const at = this.layout.reserve(AttributeField.Words);
    const isBlock = schema.type === "object" && schema.attributes;
    const inner = isBlock ? this.block(isBlock, place) : this.contents(schema, place);
    const own =
      (schema.forceNew ? AttributeFlag.ForceNew : 0) | (schema.customHash ? AttributeFlag.CustomHash : 0);
    this.describe(at, isBlock ? ValueType.Object : valueTypeOf(schema), inner, own);
    return {
      ...inner,
      element: at,
      flags: inner.flags | (schema.forceNew ? AttributeFlag.HoldsForceNew : 0),
    };
  }

  private contents(schema: AttributeSchema, place: string[]): Contents {
    const { type, attributes, element } = schema;
    const isSet = type === "set" ? AttributeFlag.Set : 0;
    const inner = element
      ? this.element(element, [...place, "element"])
      : attributes && this.element({ type: "object", attributes }, place);
    if (!inner) return { arrayDepth: 0, flags: isSet };
    // The walk enters no map, whatever it holds.
    if (type === "map") return { element: inner.element, arrayDepth: 0, flags: inner.flags & HOLDS };
    return { ...inner, arrayDepth: inner.block ? inner.arrayDepth + 1 : 0, flags: inner.flags | isSet };
  }

  private block(attributes: Attributes, place: string[]): Contents {
    const { layout } = this;
    const members = membersOf(attributes, place);
    const slotCount = 4 << (31 - Math.clz32(members.length | 1));
    const at = layout.reserve(BlockField.Words + members.length * AttributeField.Words + slotCount);
    layout.set(at, BlockField.Count, members.length);
    layout.set(at, BlockField.SlotCount, slotCount);
    layout.set(at, BlockField.Complete, Number(this.complete));

    // An alias shares its attribute's contents, or every level of nesting would double the size.
    const contents: Contents[] = [];
    let holds = 0;
    members.forEach((member, index) => {
      const { attribute, terraformName } = member;
      const record = at + (BlockField.Words + index * AttributeField.Words) * 4;
      const isScalar = !attribute.attributes && !attribute.element && attribute.type !== "set";
      const inner = (contents[member.index] ??= isScalar
        ? NOTHING
        : this.contents(attribute, [...place, "attributes", terraformName]));
      const flags = this.flagsOf(attribute) | (member.index === index ? 0 : AttributeFlag.Alias);
      this.describe(record, valueTypeOf(attribute), inner, flags);
      this.name(record, member, member.index === index);
      holds |= inner.flags & HOLDS;
      if (flags & AttributeFlag.ForceNew) holds |= AttributeFlag.HoldsForceNew;
      if (flags & AttributeFlag.ForceNewUnknown) holds |= AttributeFlag.HoldsForceNewUnknown;
    });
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

  private name(at: number, { name, terraformName, attribute, index }: Member, isOwnName: boolean): void {
    const { layout } = this;
    layout.set(at, AttributeField.Id, this.names.push(name) - 1);
    this.offsets.push(at);
    this.attributes.push(isOwnName ? attribute : undefined);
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

  private flagsOf(attribute: AttributeSchema): number {
    const declared = attribute.default ?? (this.complete ? "none" : "unknown");
    return (
      (isRetired(attribute) ? AttributeFlag.Retired : 0) |
      (attribute.computed ? AttributeFlag.Computed : 0) |
      (attribute.computed && !attribute.optional && !attribute.required ? AttributeFlag.OutputOnly : 0) |
      (attribute.removed ? AttributeFlag.Removed : 0) |
      (attribute.bridgeDefault ? AttributeFlag.BridgeDefault : 0) |
      (declared === "none" ? AttributeFlag.NoDefault : 0) |
      (declared === "func" ? AttributeFlag.DefaultFunction : 0) |
      (attribute.forceNew ? AttributeFlag.ForceNew : 0) |
      (attribute.forceNew === undefined && !this.complete ? AttributeFlag.ForceNewUnknown : 0) |
      (attribute.customHash ? AttributeFlag.CustomHash : 0) |
      (attribute.writeOnly ? AttributeFlag.WriteOnly : 0)
    );
  }
}

function valueTypeOf({ type, attributes }: AttributeSchema): ValueType {
  if (type !== "object") return VALUE_TYPES[type];
  return attributes ? ValueType.List : ValueType.Dynamic;
}
