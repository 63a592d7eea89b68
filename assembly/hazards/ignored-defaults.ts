// Under `ignoreChanges` the engine hands a stored default to Check as if the program had set it. From the
// second deployment on it is no longer listed, so no strip may touch it.

import { AttributeFlag, HazardCode, HazardFlag } from "../../src/wasm/abi";
import { DataKind, items } from "../document/cursor";
import { json } from "../json/cursor";
import { noteSealedForHazards } from "../pulumi/ciphertexts";
import { enterKey, leave } from "../pulumi/path";
import { isIgnoredHere } from "../pulumi/patterns";
import { peek } from "../pulumi/special-values";
import { Attribute, Block } from "../schema/records";
import { mayBeOldDefault } from "../strip/verdict";
import { isListed } from "./listed";
import { addHazard } from "./records";

/** The items from `first` to `end` are an object's members, whose entries have been judged. */
export function findIgnoredDefaults(first: u32, end: u32, block: Block): void {
  for (let index = first; index < end; index++) {
    const member = items.at(index);
    if (isListed(member)) continue;
    const attribute = block.find(member.key, member.hash);
    if (!attribute || !attribute.has(AttributeFlag.DefaultGone) || attribute.has(AttributeFlag.Alias))
      continue;
    const stored = member.value;
    enterKey(member.key, attribute);
    if (isIgnoredHere()) checkValue(stored, attribute);
    leave();
  }
}

function checkValue(stored: usize, attribute: Attribute): void {
  const value = peek(stored);
  if (!value) noteSealedForHazards();
  else if (json.kind(value) != DataKind.Null && mayBeOldDefault(json, attribute, value)) {
    addHazard(HazardCode.IgnoredDefault, HazardFlag.InInputs);
  }
}
