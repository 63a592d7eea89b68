// Inputs that the program will have to give: those that are required now, and the new names of renamed ones.

import { HazardCheck, HazardCode, HazardFlag, ShapeFlag } from "../../src/wasm/abi";
import { DataKind, items } from "../document/cursor";
import { json } from "../json/cursor";
import { job } from "../memory/job";
import { sameText, Text } from "../memory/text";
import { enterKey, leave } from "../pulumi/path";
import { peek } from "../pulumi/special-values";
import { Attribute, Block } from "../schema/records";
import { isZero } from "../strip/findings";
import { isListed } from "./listed";
import { addHazard } from "./records";
import { originOfInputs, outputFlags } from "./stored";

/** More renames than this in one resource only cost a second hazard about the new name. */
const MOST_SUCCESSORS: u32 = 32;
const SUCCESSORS = memory.data(<i32>MOST_SUCCESSORS * 8, 8);
let successorCount: u32 = 0;

@inline export function forgetRenames(): void {
  successorCount = 0;
}

/** The program sets this value under a former name. Returns how the outputs stand to it under the new one. */
export function noteRenamed(former: Attribute, value: usize): HazardFlag {
  if (!isRenamedTo(former.successor) && successorCount < MOST_SUCCESSORS)
    store<Text>(SUCCESSORS + successorCount++ * 8, former.successor);
  return outputFlags(former.successor, value);
}

/** Whether the program will set an input of this name, once it has followed the advice for a renamed one. */
export function isRenamedTo(name: Text): bool {
  for (let index: u32 = 0; index < successorCount; index++)
    if (sameText(load<Text>(SUCCESSORS + index * 8), name)) return true;
  return false;
}

/** The members of an object of inputs are the items from `first` to `end`. */
export function checkRequired(first: u32, end: u32, block: Block): void {
  for (let index: u32 = 0; index < block.count && block.attribute(index).has(ShapeFlag.Required); index++) {
    const name = block.attribute(index).name;
    if (isSet(first, end, name) || isRenamedTo(name)) continue;
    enterKey(name, null);
    addHazard(HazardCode.InputRequired, HazardFlag.InInputs | originOfInputs() | outputFlags(name, 0));
    leave();
  }
}

/** A stored default does not count, since Check no longer supplies it. An SDK fills in `""` for a missing setting. */
function isSet(first: u32, end: u32, name: Text): bool {
  for (let index = first; index < end; index++) {
    const member = items.at(index);
    if (!sameText(member.key, name)) continue;
    if (isListed(member) || json.kind(member.value) == DataKind.Null) return false;
    if (!(job.checks & HazardCheck.Settings)) return true;
    const value = peek(member.value);
    return !value || json.kind(value) != DataKind.String || !isZero(json, value);
  }
  return false;
}
