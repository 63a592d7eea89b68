// Holds stored inputs and outputs against the target's shapes, which src/schema/compile-shapes.ts lays out.
// `side` is HazardFlag.InInputs or 0.

import { Check, HazardCode, HazardFlag, ValueType } from "../../src/wasm/abi";
import { DataKind, items } from "../document/cursor";
import { json } from "../json/cursor";
import { holdsOnlyStrings } from "../json/tape";
import { failed } from "../memory/header";
import { job } from "../memory/job";
import { beginsWith, hashText } from "../memory/text";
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
import { isListed, markListed } from "./listed";
import { addHazard } from "./records";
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
    if (type) checkValue(value, type, side);
    else if (!isSecretNull(value)) addHazard(HazardCode.InputRemoved, side);
    leave();
  }
}

/** Pushes those members of an object that may not fit the block, or all those of a signed object. */
function readOutputs(at: usize, block: Block): void {
  const first = items.length;
  readSieved(at, block, null);
  if (!signatureOf(first)) return;
  items.length = first;
  json.read(at);
}

function isSecretNull(at: usize): bool {
  const value = peek(at);
  return value != 0 && json.kind(value) == DataKind.Null;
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

/** The scalar is not of the type. */
function checkScalar(at: usize, kind: DataKind, type: Attribute, side: HazardFlag): void {
  if (kind == DataKind.String && isUnknownText(json.text(at))) return;
  if (kind != DataKind.String || !(job.checks & Check.Settings) || path.length != 1) {
    return addMisfit(kind, type, side);
  }
  const depth = openSecrets.length;
  const setting = openEmbedded(at);
  if (setting) checkValue(setting, type, side);
  closeSecrets(depth);
}

function checkElements(first: u32, type: Attribute, side: HazardFlag): void {
  const isList = type.type == ValueType.List;
  if (!isList) addMisfit(DataKind.Array, type, side);
  else if (type.maxItems && items.length - first > type.maxItems) {
    addHazard(HazardCode.TooManyItems, side, type.maxItems);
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
  if (type.type != ValueType.Object) addMisfit(DataKind.Object, type, side);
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
 * encrypted value is taken to fit where the target has a string, or any number of them in a map or a list.
 */
function checkSecret(first: u32, type: Attribute, side: HazardFlag): void {
  const depth = openSecrets.length;
  const value = openSecret(json, first);
  const isCollection = type.type == ValueType.Map || (type.type == ValueType.List && !type.maxItems);
  const held = isCollection ? type.element.type : type.type;
  if (value) checkValue(value, type, side);
  else if (held != ValueType.String && held != ValueType.Dynamic) noteSealedForHazards();
  closeSecrets(depth);
}

function addMisfit(kind: DataKind, type: Attribute, side: HazardFlag): void {
  addHazard(HazardCode.WrongType, side, type.type, valueTypeOf(kind));
}
