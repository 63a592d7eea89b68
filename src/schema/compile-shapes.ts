// Lays a type's inputs and outputs out for the core, in the same records as src/schema/compile.ts uses.

import { own } from "../base/objects";
import { remembered } from "../base/remembered";
import { AttributeField, ShapeFlag, SIEVE_BYTES, ValueType } from "../wasm/abi";
import { Layout, recordIn } from "./layout";
import type { AllowedValues, Properties, PropertyType, PulumiType } from "./types";

const SCALARS = {
  any: ValueType.Dynamic,
  string: ValueType.String,
  number: ValueType.Float,
  boolean: ValueType.Bool,
};

/** What a type says about some paths of its inputs, or of its outputs. */
type PathFacts = Pick<PulumiType, "allowedValues" | "requiredInputs" | "renamedInputs" | "reshaped">;

/** The result is a block of two objects: the inputs, then the outputs. */
export function layOutShapes(type: PulumiType): Layout {
  const { inputs, outputs, objects = {}, reshaped } = type;
  const layout = new Layout();
  const shared = new Map<Properties, number>();
  const root = layout.reserveBlock(2, true);
  new SideCompiler(layout, objects, shared, type).layOut(recordIn(root, 0), inputs);
  // A copy, since the core sieves the outermost outputs by more than their shapes.
  new SideCompiler(layout, objects, shared, { reshaped }).layOut(recordIn(root, 1), { ...outputs });
  return layout;
}

class SideCompiler {
  /** The paths that have a fact somewhere inside them, each with a dot after it. The top is the empty one. */
  private readonly prefixes = new Set<string>();
  /** Objects may hold each other, so a block's records are filled in after it has been reserved. */
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly layout: Layout,
    private readonly objects: Readonly<Record<string, Properties>>,
    /** An object with no facts inside it is laid out once, wherever it occurs. */
    private readonly shared: Map<Properties, number>,
    private readonly facts: PathFacts,
  ) {
    const { allowedValues, renamedInputs, requiredInputs = [], reshaped = [] } = facts;
    for (const path of [
      ...Object.keys({ ...allowedValues, ...renamedInputs }),
      ...requiredInputs,
      ...reshaped,
    ]) {
      this.prefixes.add("");
      for (const { index } of path.matchAll(/\./g)) this.prefixes.add(path.slice(0, index + 1));
    }
  }

  layOut(record: number, properties: Properties): void {
    this.object(record, properties, "");
    for (const fill of this.waiting) fill();
  }

  /** `prefix` is undefined inside an object that is shared. */
  private object(record: number, properties: Properties, prefix: string | undefined): void {
    const block =
      prefix !== undefined && this.prefixes.has(prefix)
        ? this.block(properties, prefix)
        : remembered(this.shared, properties, () => this.block(properties, undefined));
    this.layout.set(record, AttributeField.Type, ValueType.Object);
    this.layout.link(record, AttributeField.Block, block);
  }

  private block(properties: Properties, prefix: string | undefined): number {
    const { layout } = this;
    const { requiredInputs = [], renamedInputs = {} } = prefix === undefined ? {} : this.facts;
    const isRequired = (name: string): boolean => requiredInputs.includes(prefix + name);
    const members = Object.entries(properties).sort(
      ([a], [b]) => Number(isRequired(b)) - Number(isRequired(a)),
    );
    const renames = Object.entries(renamedInputs).flatMap(([path, successor]) => {
      const name = path.slice(path.lastIndexOf(".") + 1);
      return path === prefix + name && !own(properties, name) ? [{ name, successor }] : [];
    });
    const block = layout.reserveBlock(members.length + renames.length, true);
    layout.reserve(SIEVE_BYTES / 4);
    this.waiting.push(() => {
      for (const [index, [name, type]] of members.entries()) {
        const record = recordIn(block, index);
        layout.linkName(record, AttributeField.Name, name);
        this.value(
          record,
          type,
          prefix === undefined ? undefined : prefix + name,
          isRequired(name) ? ShapeFlag.Required : 0,
        );
      }
      for (const [index, { name, successor }] of renames.entries()) {
        const record = recordIn(block, members.length + index);
        layout.set(record, AttributeField.Flags, ShapeFlag.Renamed);
        layout.linkName(record, AttributeField.Name, name);
        layout.linkName(record, AttributeField.TerraformName, successor);
      }
    });
    return block;
  }

  private value(record: number, type: PropertyType, path: string | undefined, flags = 0): void {
    const { layout } = this;
    const { allowedValues = {}, reshaped = [] } = path === undefined ? {} : this.facts;
    if (reshaped.includes(path ?? "")) flags |= ShapeFlag.Reshaped;
    if (typeof type === "string") {
      layout.set(record, AttributeField.Type, SCALARS[type]);
      flags |= this.restrict(record, type, own(allowedValues, path ?? ""));
    } else if ("object" in type) {
      const properties = own(this.objects, type.object);
      if (properties) this.object(record, properties, path === undefined ? undefined : `${path}.`);
    } else {
      const element = layout.reserve(AttributeField.Words);
      layout.link(record, AttributeField.Element, element);
      layout.set(record, AttributeField.Type, "list" in type ? ValueType.List : ValueType.Map);
      if ("list" in type) layout.set(record, AttributeField.MaxItems, type.maxItems ?? 0);
      this.value(element, "list" in type ? type.list : type.map, path);
    }
    layout.set(record, AttributeField.Flags, flags);
  }

  /** Returns the record's flags for its allowed values. */
  private restrict(record: number, type: string, allowed: AllowedValues | undefined): number {
    const { oneOf, ignoreCase, min = -Number.MAX_VALUE, max = Number.MAX_VALUE } = allowed ?? {};
    if (oneOf?.length && oneOf.every((each) => typeof each === type)) {
      this.layout.linkName(record, AttributeField.TerraformName, JSON.stringify(oneOf));
      return ShapeFlag.Restricted | (ignoreCase ? ShapeFlag.IgnoresCase : 0);
    }
    if (!allowed || oneOf || type !== "number") return 0;
    this.layout.linkText(record, AttributeField.Default, JSON.stringify([min, max]));
    return ShapeFlag.Restricted;
  }
}
