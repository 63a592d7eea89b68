// Finds the members of a resource that the core needs. Which key comes next is hard to predict, so a table
// tells them apart, and all are noted alike.

import { items } from "../document/cursor";
import { indexMembers } from "../document/members";
import { readContainer } from "../json/containers";
import { json, kindStartingWith } from "../json/cursor";
import { skipValue } from "../json/scanner";
import { hasTape, recordValue } from "../json/tape";
import { finishString, isOpener, skipPlain, skipScalar } from "../json/tokens";
import { zero } from "../memory/arena";
import { failed } from "../memory/header";
import { byteAt, Char, endOf, lengthOf, LOWER_CASE, startOf, Text, textAt } from "../memory/text";
import { isA } from "./flaws";
import { folded, noteRepeatedNames } from "./member-names";

export const enum Member {
  Other,
  Inputs,
  Outputs,
  Urn,
  Type,
  Provider,
  Id,
  Parent,
  SourcePosition,
  DeletedWith,
  Custom,
  External,
  Delete,
  PendingReplacement,
  IgnoreChanges,
  ReplaceOnChanges,
  Dependencies,
  PropertyDependencies,
  ReplaceWith,
  ImportId,
  Count,
}

@unmanaged
class Name {
  /** In lower case, and then zeros. */
  start: v128;
  rest: v128;
  length: usize;
  /** The first byte that its value must have unless it is null, or 0 if any will do. */
  required: i32;
}

/** A member of the resource that was last read. It is all zero for an absent one. */
@unmanaged
class Found {
  value: usize;
  end: usize;
  /** The text of a string that needs no decoding. */
  plain: Text;
}

const PLACES = 64;
const MEMBERS_BY_PLACE = memory.data(PLACES);
const NAMES = memory.data(Member.Count * offsetof<Name>(), 16);
const FOUND = memory.data(Member.Count * offsetof<Found>(), 16);

define(Member.Inputs, "inputs", Char.OpenBrace);
define(Member.Outputs, "outputs");
define(Member.Urn, "urn", Char.Quote);
define(Member.Type, "type", Char.Quote);
define(Member.Provider, "provider", Char.Quote);
define(Member.Id, "id");
define(Member.Parent, "parent");
define(Member.SourcePosition, "sourceposition");
define(Member.DeletedWith, "deletedwith");
define(Member.Custom, "custom");
define(Member.External, "external");
define(Member.Delete, "delete");
define(Member.PendingReplacement, "pendingreplacement");
define(Member.IgnoreChanges, "ignorechanges", Char.OpenBracket);
define(Member.ReplaceOnChanges, "replaceonchanges", Char.OpenBracket);
define(Member.Dependencies, "dependencies");
define(Member.PropertyDependencies, "propertydependencies");
define(Member.ReplaceWith, "replacewith");
define(Member.ImportId, "importid");

function define(member: Member, letters: string, required: i32 = 0): void {
  const name = nameOf(member);
  const start = changetype<usize>(name);
  for (let index = 0; index < letters.length; index++) store<u8>(start + index, letters.charCodeAt(index));
  name.length = letters.length;
  name.required = required;
  const place = MEMBERS_BY_PLACE + placeOf(textAt(start, name.length));
  // If two names share a place, `placeOf` needs another factor.
  if (byteAt(place)) unreachable();
  store<u8>(place, member);
}

@inline function nameOf(member: Member): Name {
  return changetype<Name>(NAMES + member * offsetof<Name>());
}

/** The same in any letter case. No two of the keys that Pulumi usually writes share a place. */
@inline function placeOf(key: Text): u32 {
  const length = <u32>lengthOf(key);
  const ends = length ? <u32>(byteAt(startOf(key)) | (byteAt(endOf(key) - 1) << 8)) : 0;
  return ((ends | (LOWER_CASE * 0x101) | (length << 16)) * 0x8c31406d) >> 26;
}

@inline function isNamed(key: Text, name: Name): bool {
  const lowerCase = i8x16.splat(<i8>LOWER_CASE);
  const start = i8x16.eq(v128.or(v128.load(startOf(key)), lowerCase), name.start);
  const rest = i8x16.eq(v128.or(v128.load(startOf(key), 16), lowerCase), name.rest);
  const matching = <usize>ctz(~(i8x16.bitmask(start) | (i8x16.bitmask(rest) << 16)));
  return !((matching ^ name.length) | (lengthOf(key) ^ name.length));
}

@inline export function found(member: Member): Found {
  return changetype<Found>(FOUND + member * offsetof<Found>());
}

/** The member's value if it starts with this byte, or 0. */
@inline export function valueIf(member: Member, first: Char): usize {
  const value = found(member).value;
  return select<usize>(value, 0, byteAt(value) == first);
}

/** 0 unless the member is a string. */
@inline export function textOf(member: Member): Text {
  return found(member).plain || decoded(found(member).value);
}

function decoded(value: usize): Text {
  return byteAt(value) == Char.Quote ? json.text(value) : 0;
}

// A bit for each place. The exact check for repeated keys is needed only when two share one.
let placesSeen: u64 = 0;
let placesRepeated: u64 = 0;

/** Checks the resource at `at`, notes its members for `found`, and returns the address after it. */
export function readMembers(at: usize, depth: u32): usize {
  zero(FOUND, Member.Count * offsetof<Found>());
  placesSeen = placesRepeated = 0;
  const end = readContainer(changetype<MemberReader>(0), at, depth);
  if (placesRepeated && !failed()) refuseDuplicateKeys(at);
  return end;
}

@unmanaged
class MemberReader {
  @inline readItem(key: Text, start: usize, value: usize, depth: u32): usize {
    // A key that is not plain ASCII has been copied. `placeOf` and `isNamed` see through the case of the others.
    if (startOf(key) != start + 1) key = folded(key);
    const place = placeOf(key);
    placesRepeated |= placesSeen & rotl<u64>(1, place);
    placesSeen |= rotl<u64>(1, place);
    const candidate = byteAt(MEMBERS_BY_PLACE + place);
    const member = candidate * <i32>isNamed(key, nameOf(candidate));
    const char = byteAt(value);
    const required = nameOf(member).required;
    if ((<i32>(required != 0)) & (<i32>(required != char))) isA(kindStartingWith(required), value);

    const record = found(member);
    record.value = value;
    if (char == Char.Quote) {
      const stop = skipPlain(value + 1);
      if (byteAt(stop) != Char.Quote) return finishString(stop);
      record.plain = textAt(value + 1, stop - value - 1);
      return stop + 1;
    }
    if (!isOpener(char)) return skipScalar(value);
    const isTaped = hasTape() && (member == Member.Inputs || member == Member.Outputs);
    return (record.end = isTaped ? recordValue(value, depth) : skipValue(value, depth));
  }
}

function refuseDuplicateKeys(object: usize): void {
  const first = items.length;
  json.read(object);
  if (indexMembers(first, items.length)) noteRepeatedNames(first);
  items.length = first;
}
