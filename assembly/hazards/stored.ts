// What a rule may want to know about the rest of the resource, once it has found something. That is rare,
// so nothing here is worked out beforehand.

import { HazardCheck, HAZARD_VERSION_SHIFT, HazardFlag } from "../../src/wasm/abi";
import { DataKind, isContainer, items } from "../document/cursor";
import { memberValue } from "../document/members";
import { json } from "../json/cursor";
import { skipSpace, skipString } from "../json/tokens";
import { failed } from "../memory/header";
import { job, Scratch, scratch } from "../memory/job";
import {
  byteAt,
  Char,
  endOf,
  leadingNumber,
  lengthOf,
  sameText,
  startOf,
  Text,
  textAt,
} from "../memory/text";
import { Vector, Word } from "../memory/vector";
import { noteSealedForHazards } from "../pulumi/ciphertexts";
import { path } from "../pulumi/path";
import { closeSecrets, DEFAULTS_KEY, openEmbedded, openSecrets, peek } from "../pulumi/special-values";
import { intern } from "../state/intern";
import { compare, Likeness } from "../strip/compare";
import { isZero } from "../strip/findings";

let inputs: usize = 0;
/** 0 if there are none, as when a creation failed. Nothing can differ from them then. */
let outputs: usize = 0;

/** Returns whether the resource has outputs. */
@inline export function useResource(itsInputs: usize, itsOutputs: usize): bool {
  inputs = itsInputs;
  outputs = itsOutputs && !isEmptyContainer(itsOutputs) ? itsOutputs : 0;
  return outputs != 0;
}

@inline function isEmptyContainer(at: usize): bool {
  const next = byteAt(skipSpace(at + 1));
  return next == Char.CloseBracket || next == Char.CloseBrace;
}

/** Whether the provider takes this for no value. The SDK cannot tell a zero or an empty collection from none. */
export function isAbsent(value: usize): bool {
  if (!value || json.kind(value) == DataKind.Null) return true;
  if (job.checks & HazardCheck.Framework) return false;
  return isZero(json, value) || (isContainer(json.kind(value)) && isEmptyContainer(value));
}

function memberOf(object: usize, key: string): usize {
  const first = items.length;
  if (object) json.read(object);
  const value = memberValue(first, key);
  items.length = first;
  return value;
}

/** Check always writes a list, and an import or a refresh may not. */
export function originOfInputs(): HazardFlag {
  const list = memberOf(inputs, DEFAULTS_KEY);
  if (!list || json.kind(list) != DataKind.Array) return HazardFlag.NoList;
  return isEmptyContainer(list) ? 0 : HazardFlag.HasEntries;
}

/** As a part of a hazard's flags. */
export function storedVersion(): HazardFlag {
  return min(versionIn(memberOf(outputs, "__meta")), 0x7fff) << HAZARD_VERSION_SHIFT;
}

/** Ordered so that the best of several places is their `min`. */
const enum Match {
  Same,
  Differs,
  Lacks,
}

/**
 * How the outputs stand to a program that sets `name` to `value`, beside the last key of the current path. The name
 * may have a dot. A value of 0 stands for any. Elements are not paired, so one that matches counts for all.
 */
export function outputFlags(name: Text, value: usize): HazardFlag {
  let parents = path.length - 1;
  while (parents > 0 && path.at(parents).isIndex) parents--;
  const match = outputs && !failed() ? matchBelow(outputs, 0, parents, name, value) : Match.Same;
  if (match == Match.Differs) return HazardFlag.OutputDiffers;
  if (match != Match.Lacks || (value && isAbsent(value))) return 0;
  const rawState = memberOf(outputs, "__pulumi_raw_state_delta") ? HazardFlag.HasRawState : 0;
  return HazardFlag.OutputLacks | rawState | storedVersion();
}

/** Follows the path's keys from `step` up to `parents`, and then what is left of `name`. */
function matchBelow(stored: usize, step: u32, parents: u32, name: Text, wanted: usize): Match {
  const value = peek(stored);
  if (!value) return Match.Same;
  while (step < parents && path.at(step).isIndex) step++;
  const kind = json.kind(value);
  const hasArrived = step == parents && !lengthOf(name);
  if (hasArrived && kind != DataKind.Array) return matchValue(value, wanted);
  if (!isContainer(kind)) return Match.Lacks;

  const key = step < parents ? path.at(step).key : firstKeyOf(name);
  const rest =
    step < parents ? name : textAt(endOf(key) + 1, max<i32>(<i32>(lengthOf(name) - lengthOf(key)) - 1, 0));
  const first = items.length;
  json.read(value);
  let match = Match.Lacks;
  for (let index = first; index < items.length && match != Match.Same && !failed(); index++) {
    const inner = items.at(index).value;
    if (kind == DataKind.Array) match = min(match, matchBelow(inner, step, parents, name, wanted));
    else if (sameText(items.at(index).key, key))
      match = matchBelow(inner, min(step + 1, parents), parents, rest, wanted);
  }
  items.length = first;
  return match;
}

function firstKeyOf(name: Text): Text {
  let end = startOf(name);
  while (end < endOf(name) && byteAt(end) != Char.Dot) end++;
  return textAt(startOf(name), end - startOf(name));
}

/** Only scalars of one kind are compared, since a block of outputs holds more than the program gave. */
function matchValue(value: usize, wanted: usize): Match {
  const kind = json.kind(value);
  if (kind == DataKind.Null || (kind == DataKind.String && isAbsent(value))) return Match.Lacks;
  if (!wanted || kind == DataKind.Object || kind != json.kind(wanted)) return Match.Same;
  return compare(json, value, wanted, false) == Likeness.Different ? Match.Differs : Match.Same;
}

/** The schema version in the output `__meta`, or 0. */
export function versionIn(stored: usize): u32 {
  const meta = stored ? peek(stored) : 0;
  if (stored && !meta) noteSealedForHazards();
  return meta && json.kind(meta) == DataKind.String ? rememberedVersion(meta) : 0;
}

@unmanaged
class Meta {
  /** The string as it is stored. */
  name: Text;
  version: u32;
}

const metas = changetype<Vector<Meta>>(scratch(Scratch.Metas));
const metaSlots = changetype<Vector<Word>>(scratch(Scratch.MetaSlots));

/** A state has few different `__meta`, so each is parsed once. */
function rememberedVersion(meta: usize): u32 {
  const known = metas.length;
  const index = intern(metas, metaSlots, textAt(meta, skipString(meta) - meta));
  if (failed()) return 0;
  if (index == known) metas.at(index).version = schemaVersionIn(meta);
  return metas.at(index).version;
}

/** `__meta` is a string that holds JSON, in which the bridge writes the number as a string too. */
function schemaVersionIn(meta: usize): u32 {
  const depth = openSecrets.length;
  const first = items.length;
  const object = openEmbedded(meta);
  if (object && json.kind(object) == DataKind.Object) json.read(object);
  const value = memberValue(first, "schema_version");
  items.length = first;
  closeSecrets(depth);
  if (!value) return 0;
  if (json.kind(value) == DataKind.String) return leadingNumber(json.text(value));
  return json.kind(value) == DataKind.Number ? <u32>min(max(json.number(value), 0), 1e9) : 0;
}
