// Matches the current path against a resource's `ignoreChanges` and `replaceOnChanges`, which are property
// paths such as `a.b[0]["c.d"].*`. On first use they are joined into a tree of steps, so that a match costs
// the same however many there are.

import { DataKind, items } from "../document/cursor";
import { json } from "../json/cursor";
import { allocate } from "../memory/arena";
import { failed } from "../memory/header";
import { job, Scratch, scratch } from "../memory/job";
import {
  byteAt,
  Char,
  endOf,
  hashText,
  isDigit,
  mix,
  sameText,
  spells,
  startOf,
  Text,
  textAt,
} from "../memory/text";
import { Vector, Word } from "../memory/vector";
import { path } from "./path";

const enum Reach {
  None,
  /** A pattern names something inside the current value. */
  Inside,
  /** A pattern names the current value or something that holds it. */
  Covers,
}

@unmanaged
class PatternStep {
  /** As in a path: a key, or an index as a text with no address. */
  key: Text;
  parent: u32;
  /** The next step in the same slot of the hash table, or 0. */
  next: u32;
  /** The step `*` after this one, or 0. */
  wildcard: u32;
  /** That of a path which ends here. */
  reach: Reach;
}

/** The first steps are the roots. No root follows another step, so 0 can stand for none. */
const IGNORED_ROOT = 0;
const REPLACING_ROOT = 1;
const ROOT_COUNT = 2;

const steps = changetype<Vector<PatternStep>>(scratch(Scratch.PatternSteps));
const slots = changetype<Vector<Word>>(scratch(Scratch.PatternSlots));

/** Each is a JSON array, or 0. */
@inline export function usePatterns(ignoreChanges: usize, replaceOnChanges: usize): void {
  job.ignoreChanges = ignoreChanges;
  job.replaceOnChanges = replaceOnChanges;
  steps.length = 0;
}

@inline export function isIgnoredHere(): bool {
  return job.ignoreChanges != 0 && reachFromRoot(IGNORED_ROOT) == Reach.Covers;
}

@inline export function replacesOnChangeHere(): bool {
  return job.replaceOnChanges != 0 && reachFromRoot(REPLACING_ROOT) != Reach.None;
}

function reachFromRoot(root: u32): Reach {
  if (!steps.length) buildTree();
  return failed() ? Reach.None : reachFrom(root, 0);
}

function reachFrom(step: u32, depth: u32): Reach {
  if (depth == path.length || steps.at(step).reach == Reach.Covers) return steps.at(step).reach;
  const named = findStep(step, path.at(depth).key);
  const wildcard = steps.at(step).wildcard;
  return max(
    named ? reachFrom(named, depth + 1) : Reach.None,
    wildcard ? reachFrom(wildcard, depth + 1) : Reach.None,
  );
}

function buildTree(): void {
  // A step takes a byte or more, so the table has about a slot for each.
  const bytes = lengthOfList(job.ignoreChanges) + lengthOfList(job.replaceOnChanges);
  slots.length = 0;
  if (!slots.extend(1 << (31 - clz(bytes | 1))) || !steps.extend(ROOT_COUNT)) return;
  addPatterns(IGNORED_ROOT, job.ignoreChanges);
  addPatterns(REPLACING_ROOT, job.replaceOnChanges);
}

function lengthOfList(list: usize): u32 {
  return list ? <u32>(json.end(list) - list) : 0;
}

function addPatterns(root: u32, list: usize): void {
  if (!list || json.kind(list) != DataKind.Array) return;
  const first = items.length;
  json.read(list);
  for (let index = first; index < items.length && !failed(); index++) {
    const pattern = items.at(index).value;
    if (json.kind(pattern) == DataKind.String) addPattern(root, json.text(pattern));
  }
  items.length = first;
}

/** Where the last of the `add…Step` functions stopped reading. */
let at: usize = 0;

/** A pattern that is malformed from some step on covers nothing. */
function addPattern(step: u32, pattern: Text): void {
  const end = endOf(pattern);
  at = startOf(pattern);
  if (at == end) return;
  while (at < end) {
    steps.at(step).reach = max(steps.at(step).reach, Reach.Inside);
    if (byteAt(at) == Char.Dot) at++;
    if (byteAt(at) != Char.OpenBracket) step = addNameStep(step, end);
    else if (byteAt(at + 1) == Char.Quote) step = addQuotedStep(step, end);
    else step = addIndexStep(step, end);
    if (!step) return;
  }
  steps.at(step).reach = Reach.Covers;
}

function addNameStep(parent: u32, end: usize): u32 {
  const start = at;
  while (at < end && byteAt(at) != Char.Dot && byteAt(at) != Char.OpenBracket) at++;
  return addKey(parent, textAt(start, at - start));
}

function addQuotedStep(parent: u32, end: usize): u32 {
  const start = at + 2;
  let length: usize = 0;
  for (at = start; at < end && byteAt(at) != Char.Quote; length++) at += isEscapedQuote(at) ? 2 : 1;
  const key = length == at - start ? textAt(start, length) : withoutEscapes(start, length);
  at++;
  return closesBracket(end) ? addKey(parent, key) : 0;
}

function isEscapedQuote(char: usize): bool {
  return byteAt(char) == Char.Backslash && byteAt(char + 1) == Char.Quote;
}

function withoutEscapes(from: usize, length: usize): Text {
  const copy = allocate(length);
  for (let to = copy; copy && to < copy + length; to++) {
    if (isEscapedQuote(from)) from++;
    store<u8>(to, byteAt(from++));
  }
  return copy ? textAt(copy, length) : 0;
}

function addIndexStep(parent: u32, end: usize): u32 {
  const start = ++at;
  if (byteAt(at) == Char.Star) {
    at++;
    return closesBracket(end) ? addKey(parent, textAt(start, 1)) : 0;
  }
  let index: u64 = 0;
  for (; at < end && isDigit(byteAt(at)) && index <= <u64>u32.MAX_VALUE; at++) {
    index = index * 10 + byteAt(at) - Char.Zero;
  }
  return at > start && index <= <u64>u32.MAX_VALUE && closesBracket(end) ? addStep(parent, index) : 0;
}

function closesBracket(end: usize): bool {
  return at < end && byteAt(at++) == Char.CloseBracket;
}

function addKey(parent: u32, key: Text): u32 {
  if (!spells(key, "*")) return addStep(parent, key);
  if (!steps.at(parent).wildcard && steps.extend(1)) steps.at(parent).wildcard = steps.length - 1;
  return steps.at(parent).wildcard;
}

function addStep(parent: u32, key: Text): u32 {
  const found = findStep(parent, key);
  if (found || !steps.extend(1)) return found;
  const step = steps.at(steps.length - 1);
  const slot = slotFor(parent, key);
  step.key = key;
  step.parent = parent;
  step.next = slot.value;
  return (slot.value = steps.length - 1);
}

function findStep(parent: u32, key: Text): u32 {
  let found = slotFor(parent, key).value;
  for (; found; found = steps.at(found).next) {
    const other = steps.at(found).key;
    const isSame = startOf(key) && startOf(other) ? sameText(key, other) : key == other;
    if (isSame && steps.at(found).parent == parent) break;
  }
  return found;
}

function slotFor(parent: u32, key: Text): Word {
  const hash = startOf(key) ? <u64>hashText(key) : key;
  return slots.at((<u32>mix(mix(0, hash), parent)) & (slots.length - 1));
}
