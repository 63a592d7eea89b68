// Holds stored inputs and outputs against the target's shapes, which src/schema/compile-shapes.ts lays out.
// `side` is HazardFlag.InInputs or 0.

import { HazardCheck, HazardCode, HazardFlag, ShapeFlag, ValueType } from "../../src/wasm/abi";
import { DataKind, items } from "../document/cursor";
import { json } from "../json/cursor";
import { holdsOnlyStrings } from "../json/tape";
import { failed } from "../memory/header";
import { job } from "../memory/job";
import {
  beginsWith,
  byteAt,
  Char,
  endOf,
  hashText,
  isDigit,
  lengthOf,
  spells,
  startOf,
  Text,
} from "../memory/text";
import { noteSealedForHazards } from "../pulumi/ciphertexts";
import { enterIndex, enterKey, enterWildcard, leave, path } from "../pulumi/path";
import {
  closeSecrets,
  isSecretSignature,
  isUnknownText,
  openEmbedded,
  openSecret,
  openSecrets,
  peek,
  signatureOf,
} from "../pulumi/special-values";
import { Attribute, Block } from "../schema/records";
import { checkAllowed } from "./allowed";
import { isListed, markListed } from "./listed";
import { addHazard } from "./records";
import { originOfInputs, storedVersion } from "./stored";
import { checkRequired, noteRenamed } from "./requirements";
import { readSieved, takesAnyStrings } from "./sieve";

/** The members are the items from `first` to `end`. In inputs, the listed ones have been marked. */
export function checkMembers(first: u32, end: u32, block: Block, side: HazardFlag): void {
  for (let index = first; index < end && !failed(); index++) {
    const member = items.at(index);
    const key = member.key;
    const value = member.value;
    const kind = json.kind(value);
    if (kind == DataKind.Null || isListed(member)) continue;
    const type = block.find(key, side ? member.hash : hashText(key));
    // A provider drops the outputs that it no longer has. Keys that start with `__` are no program's.
    if (type ? plainlyFits(kind, type) : !side || beginsWith(key, "__")) continue;
    enterKey(key, null);
    if (type && !type.has(ShapeFlag.Renamed)) checkValue(value, type, side);
    else addRemoved(value, type);
    leave();
  }
  if (block.count && block.attribute(0).has(ShapeFlag.Required)) checkRequired(first, end, block);
}

/** Pushes those members of an object that may not fit the block, or all those of a signed object. */
function readOutputs(at: usize, block: Block): void {
  const first = items.length;
  readSieved(at, block, null);
  if (!signatureOf(first)) return;
  items.length = first;
  json.read(at);
}

/** `former` is the input's record, if it was renamed. */
function addRemoved(stored: usize, former: Attribute | null): void {
  const value = peek(stored);
  if (value && json.kind(value) == DataKind.Null) return;
  const flags = HazardFlag.InInputs | originOfInputs() | (former ? noteRenamed(former, value) : 0);
  addHazard(HazardCode.InputRemoved, flags, 0, value ? valueTypeOf(json.kind(value)) : ValueType.Dynamic);
}

/** By DataKind. JSON has one kind of number. */
const VALUE_TYPES = memory.data<u8>([
  <u8>ValueType.Dynamic,
  <u8>ValueType.Bool,
  <u8>ValueType.Float,
  <u8>ValueType.String,
  <u8>ValueType.List,
  <u8>ValueType.Object,
]);

@inline function valueTypeOf(kind: DataKind): ValueType {
  return load<u8>(VALUE_TYPES + kind);
}

/** True of nearly every value, which then needs no step in the path. */
@inline function plainlyFits(kind: DataKind, type: Attribute): bool {
  if (type.has(ShapeFlag.Restricted | ShapeFlag.Renamed)) return kind == DataKind.Null;
  if (kind < DataKind.Array && type.type == valueTypeOf(kind)) return true;
  return kind == DataKind.Null || type.type == ValueType.Dynamic;
}

function checkValue(at: usize, type: Attribute, side: HazardFlag): void {
  const kind = json.kind(at);
  if (plainlyFits(kind, type)) return;
  if (kind < DataKind.Array) return checkScalar(at, kind, type, side);
  const collection = kind == DataKind.Array ? ValueType.List : ValueType.Map;
  if (type.type == collection && takesAnyStrings(type) && holdsOnlyStrings(at)) return;
  const first = items.length;
  if (!side && kind == DataKind.Object && type.block) readOutputs(at, type.block!);
  else json.read(at);
  job.depth++;
  if (kind == DataKind.Array) {
    checkElements(first, type, side);
  } else {
    // Any other signed object is an asset or the like, which the bridge turns into what is needed.
    const signature = signatureOf(first);
    if (!signature) checkObject(first, type, side);
    else if (isSecretSignature(json, signature)) checkSecret(first, type, side);
  }
  job.depth--;
  items.length = first;
}

/** The scalar is not of the type, or the type takes only some values. */
function checkScalar(at: usize, kind: DataKind, type: Attribute, side: HazardFlag): void {
  if (kind == DataKind.String && isUnknownText(json.text(at))) return;
  if (type.type == valueTypeOf(kind)) return checkAllowed(at, type);
  if (kind != DataKind.String || !(job.checks & HazardCheck.Settings) || path.length != 1) {
    return addMisfit(kind, type, side, kind == DataKind.String && spellsA(type.type, json.text(at)));
  }
  const depth = openSecrets.length;
  const setting = openEmbedded(at);
  if (setting) checkValue(setting, type, side);
  closeSecrets(depth);
}

/** Whether the bridge reads this text as a whole number, or as a boolean. Only for the Framework may it be empty. */
function spellsA(type: ValueType, text: Text): bool {
  if (type == ValueType.Bool) return spells(text, "true") || spells(text, "false");
  if (type != ValueType.Float) return false;
  if (!lengthOf(text)) return (job.checks & HazardCheck.Framework) != 0;
  let at = startOf(text) + <usize>(byteAt(startOf(text)) == Char.Minus && lengthOf(text) > 1);
  while (at < endOf(text) && isDigit(byteAt(at))) at++;
  return at == endOf(text);
}

function checkElements(first: u32, type: Attribute, side: HazardFlag): void {
  const isList = type.type == ValueType.List;
  if (!isList) addMisfit(DataKind.Array, type, side, items.length - first <= 1);
  else if (type.maxItems && items.length - first > type.maxItems) {
    addHazard(HazardCode.TooManyItems, side ? side : storedVersion(), type.maxItems);
  }
  // A list that has become one object still shows which of its attributes are gone.
  if (!isList && type.type != ValueType.Object) return;
  const element = isList ? type.element : type;
  for (let index = first; index < items.length && !failed(); index++) {
    const value = items.at(index).value;
    const kind = json.kind(value);
    if (plainlyFits(kind, element) || (!isList && kind != DataKind.Object)) continue;
    enterIndex(index - first);
    checkValue(value, element, side);
    leave();
  }
}

function checkObject(first: u32, type: Attribute, side: HazardFlag): void {
  if (type.type == ValueType.Map) return checkMap(first, type.element, side);
  if (type.type != ValueType.Object) addMisfit(DataKind.Object, type, side, false);
  // So does an object that has become a list of them.
  const block = type.type == ValueType.List ? type.element.block : type.block;
  if (!block) return;
  if (side) markListed(first);
  checkMembers(first, items.length, block, side);
}

/** A map's keys are data, and may be secret, so none goes into a path. */
function checkMap(first: u32, element: Attribute, side: HazardFlag): void {
  enterWildcard();
  for (let index = first; index < items.length && !failed(); index++) {
    const value = items.at(index).value;
    if (plainlyFits(json.kind(value), element) || beginsWith(items.at(index).key, "__")) continue;
    checkValue(value, element, side);
  }
  leave();
}

/**
 * Most secrets are passwords and maps of tags, and opening one takes a passphrase and half a second. So an
 * encrypted value is taken to fit where the target has a string, or any number of them in a map or a list,
 * unless an earlier version had another shape there.
 */
function checkSecret(first: u32, type: Attribute, side: HazardFlag): void {
  const depth = openSecrets.length;
  const value = openSecret(json, first);
  const isCollection = type.type == ValueType.Map || (type.type == ValueType.List && !type.maxItems);
  const held = isCollection ? type.element.type : type.type;
  if (value) checkValue(value, type, side);
  else if (type.has(ShapeFlag.Reshaped) || (held != ValueType.String && held != ValueType.Dynamic))
    noteSealedForHazards();
  closeSecrets(depth);
}

function addMisfit(kind: DataKind, type: Attribute, side: HazardFlag, isConvertible: bool): void {
  const flags = (side ? side : storedVersion()) | (isConvertible ? HazardFlag.Convertible : 0);
  addHazard(HazardCode.WrongType, flags, type.type, valueTypeOf(kind));
}
