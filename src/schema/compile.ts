// Lays one resource type out for the core. src/core/abi.ts names the fields.

import { AttributeField, AttributeFlag, BlockField } from "../core/abi";
import type { CompiledType } from "../core/memory";
import { isRetired } from "./gate";
import { Layout } from "./layout";
import { camelCase, isSequence, pulumiName } from "./names";
import type { Attributes, AttributeSchema } from "./types";
import { schemaError } from "./validate";

export interface CompiledResource extends CompiledType {
  /** By id, like `names`. Id 0 stands for a key that the schema lacks. */
  readonly attributes: readonly (AttributeSchema | undefined)[];
}

interface Named {
  name: string;
  terraformName: string;
  attribute: AttributeSchema;
  alias: boolean;
}

interface CompiledBlock {
  at: number;
  /** HoldsForceNew and HoldsForceNewUnknown, for the attribute that has this block. */
  holds: number;
}

const HOLDS = AttributeFlag.HoldsForceNew | AttributeFlag.HoldsForceNewUnknown;

export function compileResource(token: string, attributes: Attributes, complete: boolean): CompiledResource {
  const compiler = new Compiler(complete);
  compiler.block(attributes, ["resources", token]);
  return { bytes: compiler.layout.finish(), names: compiler.names, attributes: compiler.attributes };
}

class Compiler {
  readonly layout = new Layout();
  readonly names = [""];
  readonly attributes: (AttributeSchema | undefined)[] = [undefined];

  constructor(private readonly complete: boolean) {}

  block(attributes: Attributes, place: string[]): CompiledBlock {
    const { layout } = this;
    const members = nameAll(attributes, place);
    const slotCount = 4 << (31 - Math.clz32(members.length | 1));
    const at = layout.reserve(BlockField.Words + members.length * AttributeField.Words + slotCount);
    layout.set(at, BlockField.Count, members.length);
    layout.set(at, BlockField.SlotCount, slotCount);
    layout.set(at, BlockField.Complete, Number(this.complete));

    // An alias shares its attribute's block, or every level of nesting would double the size.
    const inner = new Map<string, CompiledBlock>();
    let holds = 0;
    members.forEach((member, index) => {
      const record = at + (BlockField.Words + index * AttributeField.Words) * 4;
      const flags = this.ownFlags(member) | this.contents(record, member, inner, place);
      this.record(record, member, flags);
      holds |= flags & HOLDS;
      if (flags & AttributeFlag.ForceNew) holds |= AttributeFlag.HoldsForceNew;
      if (flags & AttributeFlag.ForceNewUnknown) holds |= AttributeFlag.HoldsForceNewUnknown;
    });
    return { at, holds };
  }

  private record(at: number, { name, attribute, alias }: Named, flags: number): void {
    const { layout } = this;
    layout.set(at, AttributeField.Id, this.names.push(name) - 1);
    this.attributes.push(alias ? undefined : attribute);
    layout.set(at, AttributeField.Flags, flags);
    layout.link(at, AttributeField.Name, layout.text(name));
    layout.set(at, AttributeField.NameLength, Buffer.byteLength(name));
    if (typeof attribute.default === "object") {
      layout.link(at, AttributeField.Default, layout.text(JSON.stringify(attribute.default.value)));
    }
    if (attribute.formerDefaults) {
      layout.link(at, AttributeField.FormerDefaults, layout.text(JSON.stringify(attribute.formerDefaults)));
    }
  }

  private ownFlags({ attribute, alias }: Named): number {
    const declared = attribute.default ?? (this.complete ? "none" : "unknown");
    return (
      (isRetired(attribute) ? AttributeFlag.Retired : 0) |
      (attribute.computed ? AttributeFlag.Computed : 0) |
      (attribute.removed ? AttributeFlag.Removed : 0) |
      (attribute.bridgeDefault ? AttributeFlag.BridgeDefault : 0) |
      (declared === "none" ? AttributeFlag.NoDefault : 0) |
      (declared === "func" ? AttributeFlag.DefaultFunction : 0) |
      (attribute.forceNew ? AttributeFlag.ForceNew : 0) |
      (attribute.forceNew === undefined && !this.complete ? AttributeFlag.ForceNewUnknown : 0) |
      (alias ? AttributeFlag.Alias : 0)
    );
  }

  /** Links the block that an attribute holds under any lists and sets, and returns flags for it. */
  private contents(at: number, member: Named, compiled: Map<string, CompiledBlock>, place: string[]): number {
    let flags = 0;
    let arrayDepth = 0;
    let level = member.attribute;
    const innerPlace = [...place, "attributes", member.terraformName];
    for (; isSequence(level); level = level.element) {
      arrayDepth++;
      if (level.type === "set") flags |= AttributeFlag.Set;
      if (!level.element) break;
      innerPlace.push("element");
    }
    if (!level.attributes || level.type === "map") return flags;
    const block = compiled.get(member.terraformName) ?? this.block(level.attributes, innerPlace);
    compiled.set(member.terraformName, block);
    this.layout.link(at, AttributeField.Block, block.at);
    this.layout.set(at, AttributeField.ArrayDepth, Math.max(arrayDepth, 1));
    return flags | block.holds;
  }
}

/**
 * The bridge also resolves a key by plain snake-casing, so `rule`, stored when the block was
 * flattened, still reaches the provider after it has become `rules`. Such spellings are aliases.
 */
function nameAll(attributes: Attributes, place: string[]): Named[] {
  const named = new Map<string, Named>();
  const entries = Object.entries(attributes);
  for (const [terraformName, attribute] of entries) {
    const name = pulumiName(terraformName, attribute, attributes);
    const rival = named.get(name);
    if (rival && !rival.attribute.removed && !attribute.removed) {
      const cause = `has the same Pulumi name, "${name}", as "${rival.terraformName}"`;
      throw schemaError([...place, "attributes", terraformName], cause);
    }
    // A name that has passed from a removed attribute to a live one means the live one.
    if (!rival || rival.attribute.removed) named.set(name, { name, terraformName, attribute, alias: false });
  }
  for (const [terraformName, attribute] of entries) {
    const name = camelCase(terraformName);
    if (!named.has(name)) named.set(name, { name, terraformName, attribute, alias: true });
  }
  return [...named.values()];
}
