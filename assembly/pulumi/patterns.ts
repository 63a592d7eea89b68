// Matches the current path against Pulumi property paths such as `a.b[0]["c.d"].*`.

import { items, DataKind } from "../document/cursor";
import { json } from "../json/cursor";
import { path, Step } from "./path";
import { byteAt, Char, endOf, isDigit, lengthOf, sameText, spells, startOf, Text, textAt } from "../memory/text";

export const enum Reach {
  None,
  /** A pattern names something inside the current value. */
  Inside,
  /** A pattern names the current value or something that holds it. */
  Covers,
}

/** The widest reach of the patterns in the JSON array at `list`, which may be 0. */
export function reachOf(list: usize): Reach {
  if (!list || json.kind(list) != DataKind.Array) return Reach.None;
  const first = items.length;
  json.read(list);
  let reach = Reach.None;
  for (let index = first; index < items.length; index++) {
    const pattern = items.at(index).value;
    if (json.kind(pattern) == DataKind.String) reach = max(reach, reachOfPattern(json.text(pattern)));
  }
  items.length = first;
  return reach;
}

function reachOfPattern(pattern: Text): Reach {
  let at = startOf(pattern);
  const end = endOf(pattern);
  if (at == end) return Reach.None;
  for (let depth: u32 = 0; at < end; depth++) {
    if (depth == path.length) return Reach.Inside;
    if (byteAt(at) == Char.Dot) at++;
    const step = path.at(depth);
    if (byteAt(at) != Char.OpenBracket) at = matchName(at, end, step);
    else if (byteAt(at + 1) == Char.Quote) at = matchQuoted(at + 2, end, step);
    else at = matchIndex(at + 1, end, step);
    if (!at) return Reach.None;
  }
  return Reach.Covers;
}

// Each matcher returns the address after its segment, or 0 if the step is another.

function matchName(start: usize, end: usize, step: Step): usize {
  let at = start;
  while (at < end && byteAt(at) != Char.Dot && byteAt(at) != Char.OpenBracket) at++;
  const name = textAt(start, at - start);
  return spells(name, "*") || (!step.isIndex && sameText(name, step.key)) ? at : 0;
}

function matchQuoted(at: usize, end: usize, step: Step): usize {
  if (byteAt(at) == Char.Star && byteAt(at + 1) == Char.Quote) return closeBracket(at + 2, end);
  if (step.isIndex) return 0;
  for (let inKey = startOf(step.key); inKey < endOf(step.key); inKey++, at++) {
    if (at >= end || byteAt(at) == Char.Quote) return 0;
    if (byteAt(at) == Char.Backslash && byteAt(at + 1) == Char.Quote) at++;
    if (byteAt(at) != byteAt(inKey)) return 0;
  }
  return byteAt(at) == Char.Quote ? closeBracket(at + 1, end) : 0;
}

function matchIndex(start: usize, end: usize, step: Step): usize {
  if (byteAt(start) == Char.Star) return closeBracket(start + 1, end);
  let index: u64 = 0;
  let at = start;
  for (; at < end && isDigit(byteAt(at)) && index <= <u64>u32.MAX_VALUE; at++) {
    index = index * 10 + byteAt(at) - Char.Zero;
  }
  const same = at > start && step.isIndex && index == <u64>lengthOf(step.key);
  return same ? closeBracket(at, end) : 0;
}

@inline function closeBracket(at: usize, end: usize): usize {
  return at < end && byteAt(at) == Char.CloseBracket ? at + 1 : 0;
}
