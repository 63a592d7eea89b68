// Finds attributes that the program leaves out, and whose lost or new default replaces or changes the resource. It goes
// by the outputs, which a strip does not touch, and walks them beside the inputs.
//
// Inputs and outputs order a set differently, so its elements cannot be paired. They are judged as a group
// instead: a value in more outputs than there are inputs to account for it came from the provider.

import { AttributeFlag, HazardCheck, Doubt, FindingFlag, HazardCode, HazardFlag } from "../../src/wasm/abi";
import { DataKind, Item, items } from "../document/cursor";
import { json } from "../json/cursor";
import { failed } from "../memory/header";
import { job, Scratch, scratch } from "../memory/job";
import { sameText } from "../memory/text";
import { Vector } from "../memory/vector";
import { noteSealedForHazards } from "../pulumi/ciphertexts";
import { enterIndex, enterKey, enterWildcard, leave } from "../pulumi/path";
import { isIgnoredHere } from "../pulumi/patterns";
import { isUnknownText, peek, signatureOf } from "../pulumi/special-values";
import { Attribute, Block } from "../schema/records";
import { compare, Likeness } from "../strip/compare";
import { isZero, risksOf, scopeInside } from "../strip/findings";
import { isFormerDefault, mayBeOldDefault } from "../strip/verdict";
import { buildAsItIs } from "../values/build";
import { Variant } from "../values/node";
import { startNodes } from "../values/pool";
import { isListed, markListed } from "./listed";
import { addHazard } from "./records";
import { isRenamedTo } from "./requirements";
import { isAbsent, storedVersion } from "./stored";

/** The attributes that this walk looks at. */
export const WATCHED =
  AttributeFlag.MayReplace |
  AttributeFlag.Advised |
  AttributeFlag.EmptyReplaces |
  AttributeFlag.MayMerge |
  AttributeFlag.HoldsWatched;

/** One stored object, as the items that are its members. */
@unmanaged
class StoredObject {
  first: u32;
  end: u32;
}

/** A stack of groups. A group is some objects of the inputs, and then their counterparts in the outputs. */
const objects = changetype<Vector<StoredObject>>(scratch(Scratch.Objects));

/** The resource's inputs are the items from `inputs` on, and its outputs those from `outputs` on. */
export function findReplacements(block: Block, inputs: u32, outputs: u32): void {
  objects.length = 0;
  pushObject(inputs, outputs);
  pushObject(outputs, items.length);
  checkGroup(block, 0, 1, 0);
}

function pushObject(first: u32, end: u32): void {
  const object = objects.push();
  object.first = first;
  object.end = end;
}

/** The group's inputs are the objects from `inputs` on, and its outputs those from `outputs` to the top. */
function checkGroup(block: Block, inputs: u32, outputs: u32, scope: FindingFlag): void {
  for (let index: u32 = 0; index < block.count && !failed(); index++) {
    const attribute = block.attribute(index);
    if (attribute.has(AttributeFlag.Alias)) break;
    if (!attribute.has(WATCHED)) continue;
    enterKey(attribute.name, attribute);
    // A change that is ignored replaces nothing.
    if (!isIgnoredHere()) {
      if (!isRenamedTo(attribute.name)) checkWhole(block, attribute, inputs, outputs, scope);
      if (attribute.block) checkNested(block, attribute, inputs, outputs, scopeInside(attribute, scope));
    }
    leave();
  }
}

function checkWhole(block: Block, attribute: Attribute, inputs: u32, outputs: u32, scope: FindingFlag): void {
  if (attribute.has(AttributeFlag.MayReplace)) {
    if (attribute.defaultValue) checkNewDefault(block, attribute, inputs, outputs);
    else checkLostDefault(block, attribute, inputs, outputs, scope);
  }
  if (attribute.has(AttributeFlag.Advised) && isUnexplained(block, attribute, inputs, outputs, Sought.Former))
    addHazard(HazardCode.LostBehaviour);
  if (
    attribute.has(AttributeFlag.EmptyReplaces) &&
    isUnexplained(block, attribute, inputs, outputs, Sought.Empty)
  )
    addHazard(HazardCode.EmptyOutput, storedVersion());
}

const enum Sought {
  /** A value that may have been a default, and that the provider can tell from none. */
  Lost,
  Former,
  Empty,
}

/** Whether more of the outputs hold such a value than there are inputs that will still give it. */
function isUnexplained(block: Block, attribute: Attribute, inputs: u32, outputs: u32, sought: Sought): bool {
  let anyLeftOut = false;
  for (let object = inputs; object < outputs; object++)
    if (!valueToCome(object, block, attribute)) anyLeftOut = true;
  let unexplained = 0;
  for (let object = outputs; object < objects.length && anyLeftOut; object++) {
    if (isSought(storedValue(object, block, attribute), attribute, sought)) unexplained++;
  }
  for (let object = inputs; object < outputs && unexplained > 0; object++) {
    if (isSought(valueToCome(object, block, attribute), attribute, sought)) unexplained--;
  }
  return unexplained > 0;
}

function isSought(stored: usize, attribute: Attribute, sought: Sought): bool {
  // A secret is seldom empty, and not worth a passphrase for that.
  if (sought == Sought.Empty)
    return stored != 0 && json.kind(stored) == DataKind.String && isZero(json, stored);
  const value = opened(stored);
  if (sought == Sought.Former) return isFormerDefault(json, attribute, value);
  return !isAbsent(value) && mayBeOldDefault(json, attribute, value);
}

function checkLostDefault(
  block: Block,
  attribute: Attribute,
  inputs: u32,
  outputs: u32,
  scope: FindingFlag,
): void {
  const risks = risksOf(attribute, scope) & (FindingFlag.ReplaceRisk | FindingFlag.ReplaceUnknown);
  if (!risks || !isUnexplained(block, attribute, inputs, outputs, Sought.Lost)) return;
  if (risks & FindingFlag.ReplaceUnknown) job.doubts |= Doubt.ReplaceUnknown;
  else addHazard(HazardCode.LostDefault, attribute.has(AttributeFlag.ForceNew) ? 0 : HazardFlag.Doubtful);
}

function checkNewDefault(block: Block, attribute: Attribute, inputs: u32, outputs: u32): void {
  let lacking = 0;
  for (let object = inputs; object < outputs; object++) if (!valueToCome(object, block, attribute)) lacking++;
  let anyAbsent = false;
  for (let object = outputs; object < objects.length && lacking > 0; object++) {
    const stored = storedValue(object, block, attribute);
    if (mayBeDefault(stored, attribute)) lacking--;
    else if (!stored) anyAbsent = true;
  }
  if (lacking <= 0 || objects.length - outputs < outputs - inputs) return;
  addHazard(HazardCode.NewDefault, storedVersion() | (anyAbsent ? HazardFlag.OutputLacks : 0));
}

function mayBeDefault(stored: usize, attribute: Attribute): bool {
  const value = opened(stored);
  if (stored && !value) return true;
  if (isAbsent(value)) return isAbsent(attribute.defaultValue);
  return compare(json, value, attribute.defaultValue, false) != Likeness.Different;
}

/** A strip has made two of the set's inputs equal, and the resource still has both. */
function checkMerged(stored: usize, attribute: Attribute, outputCount: u32): void {
  startNodes();
  const set = buildAsItIs(json, stored, attribute);
  if (failed() || set.variant != Variant.Set) return;
  if (set.content < <u64>min(set.count, outputCount)) addHazard(HazardCode.SetMerged);
}

/** Gathers the attribute's blocks from each object of the group, and checks them in pairs if it can. */
function checkNested(
  block: Block,
  attribute: Attribute,
  inputs: u32,
  outputs: u32,
  scope: FindingFlag,
): void {
  const firstItem = items.length;
  const innerInputs = objects.length;
  let anyList = false;
  for (let object = inputs; object < outputs; object++) {
    if (gather(storedValue(object, block, attribute), attribute.arrayDepth, true)) anyList = true;
  }
  const innerOutputs = objects.length;
  const count = innerOutputs - innerInputs;
  for (let object = outputs; object < innerInputs && count > 0; object++) {
    gather(storedValue(object, block, attribute), attribute.arrayDepth, false);
  }
  if (attribute.has(AttributeFlag.MayMerge) && count > 1 && outputs - inputs == 1)
    checkMerged(storedValue(inputs, block, attribute), attribute, objects.length - innerOutputs);
  const areInOrder = outputs - inputs == 1 && (count == 1 || !attribute.has(AttributeFlag.Set));
  if (anyList && areInOrder && objects.length - innerOutputs == count) {
    for (let index: u32 = 0; index < count && !failed(); index++) {
      enterIndex(index);
      checkPair(attribute.block!, innerInputs + index, innerOutputs + index, scope);
      leave();
    }
  } else if (count > 0) {
    if (anyList) enterWildcard();
    checkGroup(attribute.block!, innerInputs, innerOutputs, scope);
    if (anyList) leave();
  }
  objects.length = innerInputs;
  items.length = firstItem;
}

function checkPair(block: Block, input: u32, output: u32, scope: FindingFlag): void {
  const pair = objects.length;
  pushObject(objects.at(input).first, objects.at(input).end);
  pushObject(objects.at(output).first, objects.at(output).end);
  checkGroup(block, pair, pair + 1, scope);
  objects.length = pair;
}

/** Pushes the objects under at most `arrayDepth` arrays, and returns whether the value was an array. */
function gather(stored: usize, arrayDepth: u32, areInputs: bool): bool {
  const value = opened(stored);
  const kind = value ? json.kind(value) : DataKind.Null;
  if (failed() || (kind != DataKind.Object && (kind != DataKind.Array || !arrayDepth))) return false;
  const first = items.length;
  json.read(value);
  const end = items.length;
  if (kind == DataKind.Array) {
    for (let index = first; index < end; index++) gather(items.at(index).value, arrayDepth - 1, areInputs);
  } else if (!signatureOf(first)) {
    if (areInputs) markListed(first);
    pushObject(first, end);
  }
  return kind == DataKind.Array;
}

/** 0 for no value, and for one that is encrypted or unknown, which leave the resource in doubt. */
function opened(stored: usize): usize {
  const value = stored ? peek(stored) : 0;
  if (stored && !value) noteSealedForHazards();
  if (!value || json.kind(value) != DataKind.String || !isUnknownText(json.text(value))) return value;
  job.doubts |= Doubt.UnknownValue;
  return 0;
}

/**
 * The value that the target's Check will give, or 0: the program's own, or a listed one that it replays. It does
 * that only on the SDK, and only while the attribute has a default.
 */
function valueToCome(object: u32, block: Block, attribute: Attribute): usize {
  const member = memberFor(object, block, attribute);
  const isReplayed = attribute.defaultValue != 0 && !(job.checks & HazardCheck.Framework);
  return member && (isReplayed || !isListed(member)) ? member.value : 0;
}

function storedValue(object: u32, block: Block, attribute: Attribute): usize {
  const member = memberFor(object, block, attribute);
  return member ? member.value : 0;
}

/** Under the attribute's own name or an alias, which are the last records of a block. Null counts as absent. */
function memberFor(object: u32, block: Block, attribute: Attribute): Item | null {
  let member = memberNamed(object, attribute);
  for (let index = block.count - 1; !member && block.attribute(index).has(AttributeFlag.Alias); index--) {
    if (block.attribute(index).index == attribute.index) member = memberNamed(object, block.attribute(index));
  }
  return member;
}

function memberNamed(object: u32, attribute: Attribute): Item | null {
  for (let index = objects.at(object).first; index < objects.at(object).end; index++) {
    const member = items.at(index);
    if (sameText(member.key, attribute.name)) return json.kind(member.value) == DataKind.Null ? null : member;
  }
  return null;
}
