// The tables of a state's resources, their types and their providers.

import { Check, Doubt, Flaw, Header, ResourceFlag } from "../../src/wasm/abi";
import { allocate } from "../memory/arena";
import { items, DataKind } from "../document/cursor";
import { failed, HEADER } from "../memory/header";
import { readContainer } from "../json/containers";
import { json } from "../json/cursor";
import { skipValue } from "../json/scanner";
import { finishString, skipPlain } from "../json/tokens";
import { hasTape, recordObject } from "../json/tape";
import { indexMembers, memberValue } from "../document/members";
import { Attribute, Block } from "../schema/records";
import {
  beginsWith,
  byteAt,
  Char,
  endOf,
  leadingNumber,
  lengthOf,
  LOWER_CASE,
  sameText,
  startOf,
  Text,
  textAt,
} from "../memory/text";
import { Scratch, scratch } from "../memory/job";
import { Vector, Word } from "../memory/vector";
import { intern } from "./intern";
import { isA, noteFlaw } from "./flaws";
import { folded, isNamed, noteRepeatedNames } from "./member-names";

@unmanaged
export class Resource {
  urn: Text;
  type: u32;
  provider: u32;
  inputs: usize;
  inputsEnd: usize;
  outputs: usize;
  outputsEnd: usize;
  ignoreChanges: usize;
  replaceOnChanges: usize;
  flags: ResourceFlag;
  cohort: u32;
}

/** Resources that the host can treat as one when it chooses their checks and counts their providers. */
@unmanaged
export class Cohort {
  type: u32;
  provider: u32;
  flags: ResourceFlag;
  firstResource: u32;
  count: u32;
  checks: Check;
}

@unmanaged
export class ResourceType {
  name: Text;
  schema: Attribute | null;
  major: u32;
  newer: u32;
  hasEntries: u32;
  shapes: Block | null;
  schemaVersion: u32;
  doubts: Doubt;
  lastCohort: u32;
}

@unmanaged
export class Provider {
  name: Text;
  version: Text;
  major: u32;
}

export const resources = changetype<Vector<Resource>>(HEADER + Header.Resources * 4);
export const types = changetype<Vector<ResourceType>>(HEADER + Header.Types * 4);
export const providers = changetype<Vector<Provider>>(HEADER + Header.Providers * 4);
export const cohorts = changetype<Vector<Cohort>>(HEADER + Header.Cohorts * 4);
const typeSlots = changetype<Vector<Word>>(scratch(Scratch.TypeSlots));
const providerSlots = changetype<Vector<Word>>(scratch(Scratch.ProviderSlots));

// The members of the resource being read that its record has no place for.
let typeName: Text = 0;
let providerName: Text = 0;
let idAt: usize = 0;
let keysSeen: u64 = 0;
let keysRepeated: u64 = 0;

@unmanaged
export class ResourceList {
  readItem(_key: Text, _start: usize, value: usize, depth: u32): usize {
    if (json.kind(value) != DataKind.Object) {
      noteFlaw(Flaw.ExpectedObject, value);
      return skipValue(value, depth);
    }
    if (!resources.extend(1)) return 0;
    typeName = providerName = idAt = 0;
    keysSeen = keysRepeated = 0;
    const end = readContainer(changetype<ResourceMembers>(0), value, depth);
    if (keysRepeated && !failed()) refuseDuplicateKeys(value);
    if (!failed()) finishResource(lastResource(), value);
    return failed() ? 0 : end;
  }
}

@unmanaged
class ResourceMembers {
  @inline readItem(key: Text, start: usize, value: usize, depth: u32): usize {
    // A key that is not plain ASCII has been copied. `isNamed` and `bitFor` see through the case of the others.
    if (startOf(key) != start + 1) key = folded(key);
    const bit = bitFor(key);
    keysRepeated |= keysSeen & bit;
    keysSeen |= bit;
    const char = byteAt(value);
    if (char == Char.Quote) {
      // A URN is long, so a plain one is read only once.
      const stop = skipPlain(value + 1);
      const isPlain = byteAt(stop) == Char.Quote;
      const end = isPlain ? stop + 1 : finishString(stop);
      if (end) noteString(key, value, isPlain ? textAt(value + 1, stop - value - 1) : 0);
      return end;
    }
    const isTaped =
      char == Char.OpenBrace && hasTape() && (isNamed(key, "inputs") || isNamed(key, "outputs"));
    const end = isTaped ? recordObject(value, depth) : skipValue(value, depth);
    if (!failed()) noteMember(key, value, end);
    return failed() ? 0 : end;
  }
}

/** `plain` is the string's text, or 0 if that has yet to be decoded. */
@inline function noteString(key: Text, value: usize, plain: Text): void {
  if (isNamed(key, "urn")) lastResource().urn = plain || json.text(value);
  else if (isNamed(key, "type")) typeName = plain || json.text(value);
  else if (isNamed(key, "provider")) providerName = plain || json.text(value);
  else if (isNamed(key, "id")) idAt = value;
  else if (isNamed(key, "inputs")) noteFlaw(Flaw.ExpectedObject, value);
  else if (isNamed(key, "ignorechanges") || isNamed(key, "replaceonchanges"))
    noteFlaw(Flaw.ExpectedArray, value);
}

/** For any value but a string. */
@inline function noteMember(key: Text, value: usize, end: usize): void {
  const resource = lastResource();
  if (isNamed(key, "inputs") && isA(DataKind.Object, value)) {
    resource.inputs = value;
    resource.inputsEnd = end;
  } else if (isNamed(key, "outputs") && byteAt(value) == Char.OpenBrace) {
    resource.outputs = value;
    resource.outputsEnd = end;
  } else if (isNamed(key, "custom") && byteAt(value) == Char.F) resource.flags |= ResourceFlag.Component;
  else if (isNamed(key, "external") && json.isTrue(value)) resource.flags |= ResourceFlag.External;
  else if (isNamed(key, "delete") && json.isTrue(value)) resource.flags |= ResourceFlag.Deleted;
  else if (isNamed(key, "ignorechanges") && isA(DataKind.Array, value)) resource.ignoreChanges = value;
  else if (isNamed(key, "replaceonchanges") && isA(DataKind.Array, value)) resource.replaceOnChanges = value;
  else if (isNamed(key, "id")) idAt = value;
  else if (isNamed(key, "urn") || isNamed(key, "type") || isNamed(key, "provider"))
    isA(DataKind.String, value);
}

/** No two of the keys that Pulumi usually writes share a bit, so the exact check is seldom needed. */
@inline function bitFor(key: Text): u64 {
  const length = <u32>lengthOf(key);
  const ends = length ? <u32>(byteAt(startOf(key)) | (byteAt(endOf(key) - 1) << 8)) : 0;
  const place: u64 = ((ends | (LOWER_CASE * 0x101) | (length << 16)) * 0x8c31406d) >> 26;
  return rotl<u64>(1, place);
}

function refuseDuplicateKeys(object: usize): void {
  const first = items.length;
  json.read(object);
  if (indexMembers(first, items.length)) noteRepeatedNames(first);
  items.length = first;
}

@inline function lastResource(): Resource {
  return resources.at(resources.length - 1);
}

function textOrNone(at: usize): Text {
  return isA(DataKind.String, at) ? json.text(at) : 0;
}

function finishResource(resource: Resource, at: usize): void {
  if (!resource.urn || !typeName) noteFlaw(Flaw.UnnamedResource, at);
  resource.type = intern(types, typeSlots, typeName);
  // Neighbours mostly share their provider, whose name is long to hash.
  const last = resources.length > 1 ? resources.at(resources.length - 2).provider : 0;
  const isLast = resources.length > 1 && sameText(providers.at(last).name, providerName);
  resource.provider = isLast ? last : intern(providers, providerSlots, providerName);
  if (resource.inputs && beginsWith(typeName, "pulumi:providers:")) recordProvider(resource);
  if (!failed()) joinCohort(resource);
}

/** A resource mostly has the provider and the flags of the last one of its type, so only that one is tried. */
function joinCohort(resource: Resource): void {
  const type = types.at(resource.type);
  let cohort = cohorts.at(type.lastCohort - 1);
  if (!type.lastCohort || cohort.provider != resource.provider || cohort.flags != resource.flags) {
    if (!cohorts.extend(1)) return;
    type.lastCohort = cohorts.length;
    cohort = cohorts.at(cohorts.length - 1);
    cohort.type = resource.type;
    cohort.provider = resource.provider;
    cohort.flags = resource.flags;
    cohort.firstResource = resources.length - 1;
  }
  cohort.count++;
  resource.cohort = type.lastCohort - 1;
}

function recordProvider(resource: Resource): void {
  const version = versionIn(resource.inputs);
  const id = idAt ? textOrNone(idAt) : 0;
  const urnLength = lengthOf(resource.urn);
  const length = urnLength + 2 + lengthOf(id);
  const name = allocate(length);
  if (!name) return;
  memory.copy(name, startOf(resource.urn), urnLength);
  memory.fill(name + urnLength, <u8>Char.Colon, 2);
  memory.copy(name + urnLength + 2, startOf(id), lengthOf(id));
  const index = intern(providers, providerSlots, textAt(name, length));
  if (failed()) return;
  resource.provider = index;
  const provider = providers.at(index);
  const major = leadingNumber(
    beginsWith(version, "v") ? textAt(startOf(version) + 1, lengthOf(version) - 1) : version,
  );
  // A provider that is being replaced is there twice, and the newer one counts.
  if (!version || major < provider.major) return;
  provider.version = version;
  provider.major = major;
}

function versionIn(inputs: usize): Text {
  const first = items.length;
  json.read(inputs);
  const value = indexMembers(first, items.length) ? memberValue(first, "version") : 0;
  items.length = first;
  return value && json.kind(value) == DataKind.String ? json.text(value) : 0;
}
