// Lays a type's inputs and outputs out for the core, in the same records as src/schema/compile.ts uses.

import { own } from "../base/objects";
import { remembered } from "../base/remembered";
import { AttributeField, SIEVE_BYTES, ValueType } from "../wasm/abi";
import type { CompiledType } from "../wasm/compiled";
import { Layout, recordIn } from "./layout";
import type { Properties, PropertyType, PulumiType } from "./types";

const SCALARS = {
  any: ValueType.Dynamic,
  string: ValueType.String,
  number: ValueType.Float,
  boolean: ValueType.Bool,
};

/** The result is a block of two objects: the inputs, then the outputs. */
export function compileShapes({ inputs, outputs, objects = {} }: PulumiType): CompiledType {
  const layout = new Layout();
  const blocks = new Map<Properties, number>();

  /** Each object is laid out once, since objects may hold each other. Its records are filled in below. */
  function describeObject(record: number, properties: Properties): void {
    const block = remembered(blocks, properties, () => {
      const at = layout.reserveBlock(Object.keys(properties).length, true);
      layout.reserve(SIEVE_BYTES / 4);
      return at;
    });
    layout.set(record, AttributeField.Type, ValueType.Object);
    layout.link(record, AttributeField.Block, block);
  }

  function describe(record: number, type: PropertyType): void {
    if (typeof type === "string") return layout.set(record, AttributeField.Type, SCALARS[type]);
    if ("object" in type) {
      const properties = own(objects, type.object);
      return properties && describeObject(record, properties);
    }
    const element = layout.reserve(AttributeField.Words);
    layout.link(record, AttributeField.Element, element);
    layout.set(record, AttributeField.Type, "list" in type ? ValueType.List : ValueType.Map);
    if ("list" in type) layout.set(record, AttributeField.MaxItems, type.maxItems ?? 0);
    describe(element, "list" in type ? type.list : type.map);
  }

  const root = layout.reserveBlock(2, true);
  describeObject(recordIn(root, 0), inputs);
  // A copy, since the core sieves the outermost outputs by more than their shapes.
  describeObject(recordIn(root, 1), { ...outputs });
  // The map grows while it is read.
  for (const [properties, block] of blocks) {
    Object.entries(properties).forEach(([name, type], index) => {
      layout.setName(recordIn(block, index), name);
      describe(recordIn(block, index), type);
    });
  }
  return { bytes: layout.finish(), names: [] };
}
