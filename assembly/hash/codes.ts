// The codes that terraform-plugin-sdk v2 gives to set elements: the CRC-32 of a serialisation.

import { AttributeFlag, Header, ValueType } from "../../src/wasm/abi";
import { HEADER } from "../memory/header";
import { Attribute, Block } from "../schema/records";
import { Char } from "../memory/text";
import { ABSENT, Variant, ValueNode } from "../values/node";
import { effective } from "../values/notes";
import { Vector } from "../memory/vector";
import { finishCrc, startCrc, writeAscii, writeByte, writeDigits, writeText } from "./crc";
import { digitCount, powerOfTen, writeFloat } from "./float";
import { sortChildren } from "./sort";

@unmanaged
export class Code {
  known: u32;
  code: u32;
}

const codes = changetype<Vector<Code>>(HEADER + Header.Codes * 4);

const NOT_HASHED = AttributeFlag.Alias | AttributeFlag.Removed;
const TWO_TO_THE_63: f64 = 9223372036854775808.0;

/** Cleared by anything that keeps the SDK's code from being told. */
let known = true;

export function hashElements(set: ValueNode, type: Attribute): void {
  // A set that is unknown or encrypted as a whole gives one code, which cannot be told.
  if (set.variant != Variant.Set) {
    if (!set.isAbsent) codes.push().known = 0;
    return;
  }
  for (let index: u32 = 0; index < set.count; index++) {
    known = !type.has(AttributeFlag.CustomHash);
    const code = codeOf(set.child(index), type.element);
    const record = codes.push();
    record.known = <u32>known;
    record.code = code;
  }
}

function codeOf(element: ValueNode, type: Attribute): u32 {
  const interrupted = startCrc();
  if (type.type == ValueType.Object) writeBlock(element, type.block!);
  else writeValue(element, type);
  return finishCrc(interrupted);
}

/** Whether a value has the form that its type calls for. An absent one reads as the type's zero. */
function has(node: ValueNode, variant: Variant): bool {
  if (node.variant != variant && !node.isAbsent) known = false;
  return node.variant == variant;
}

function writeBlock(node: ValueNode, block: Block): void {
  const present = has(node, Variant.Block);
  // A key that an incomplete schema lacks may be an attribute, and so part of the code.
  if (present && !block.complete && node.child(block.count).count) known = false;
  const skipped = hasInputs(block) ? NOT_HASHED | AttributeFlag.OutputOnly : NOT_HASHED;
  for (let index: u32 = 0; index < block.count; index++) {
    const attribute = block.attribute(index);
    if (attribute.has(skipped)) continue;
    const value = effective(present ? node.child(index) : ABSENT, attribute);
    if (value.isAbsent && attribute.has(AttributeFlag.DefaultFunction)) known = false;
    writeText(attribute.terraformName);
    writeByte(Char.Colon);
    writeValue(value, attribute);
  }
}

function hasInputs(block: Block): bool {
  for (let index: u32 = 0; index < block.count; index++) {
    if (!block.attribute(index).has(NOT_HASHED | AttributeFlag.OutputOnly)) return true;
  }
  return false;
}

function writeValue(node: ValueNode, type: Attribute): void {
  if (type.type == ValueType.List) writeList(node, type.element);
  else if (type.type == ValueType.Set) writeSet(node, type);
  else if (type.type == ValueType.Map) writeMap(node, type.element.type);
  else if (type.type != ValueType.Object) writeScalar(node, type.type);
  else {
    writeAscii("<");
    writeBlock(node, type.block!);
    writeAscii(">");
  }
  writeAscii(";");
}

function writeScalar(node: ValueNode, type: ValueType): void {
  if (type == ValueType.String) {
    if (has(node, Variant.String)) writeText(node.content);
  } else if (type == ValueType.Bool) {
    writeDigits(has(node, Variant.Bool) ? node.content : 0, 1);
  } else if (type == ValueType.Int || type == ValueType.Float) {
    const number = has(node, Variant.Number) ? reinterpret<f64>(node.content) : 0;
    if (type == ValueType.Float) writeFloat(number);
    else writeInteger(number);
  } else {
    known = false;
  }
}

function writeInteger(number: f64): void {
  if (number != trunc(number) || number >= TWO_TO_THE_63 || number < -TWO_TO_THE_63) {
    known = false;
    return;
  }
  if (number < 0) writeByte(Char.Minus);
  writeDigits(<u64>abs(number), 1);
}

function writeList(node: ValueNode, element: Attribute): void {
  writeAscii("(");
  if (has(node, Variant.List)) {
    for (let index: u32 = 0; index < node.count; index++) writeValue(node.child(index), element);
  }
  writeAscii(")");
}

function writeMap(node: ValueNode, element: ValueType): void {
  writeAscii("[");
  if (has(node, Variant.Map)) {
    sortChildren(node);
    for (let index: u32 = 0; index < node.count; index++) {
      // The SDK panics on a boolean here, and takes a map with no element type for one of strings.
      if (element == ValueType.Bool) known = false;
      writeText(node.child(index).key);
      writeByte(Char.Colon);
      writeScalar(node.child(index), element == ValueType.Dynamic ? ValueType.String : element);
      writeAscii(";");
    }
  }
  writeAscii("]");
}

function writeSet(node: ValueNode, type: Attribute): void {
  writeAscii("{");
  if (has(node, Variant.Set)) {
    if (node.content > 1 && type.has(AttributeFlag.CustomHash)) known = false;
    if (!node.sorted) sortByCode(node, type.element);
    for (let index: u32 = 0; index < node.count; index++) {
      const element = node.child(index);
      if (!index || element.key != node.child(index - 1).key) writeValue(element, type.element);
    }
  }
  writeAscii("}");
}

/** The SDK orders a set by its codes as decimal strings: 10 comes before 9. */
function sortByCode(set: ValueNode, element: Attribute): void {
  for (let index: u32 = 0; index < set.count; index++) {
    const code = <u64>codeOf(set.child(index), element);
    const length = digitCount(code);
    set.child(index).key = code * powerOfTen(10 - length) * 16 + length;
  }
  sortChildren(set);
  set.sorted = true;
}
