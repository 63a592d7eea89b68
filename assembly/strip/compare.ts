// Compares a stored value with a value from the schema, which is always JSON.

import { Cursor, Fate, items, DataKind } from "../document/cursor";
import { json } from "../json/cursor";
import { indexMembers } from "../document/members";
import { closeSecrets, DEFAULTS_KEY, isUnknownText, openSecrets, reveal } from "../pulumi/special-values";
import { sameText, spells } from "../memory/text";

/** Ordered so that the parts of a value combine by `max`. */
export const enum Likeness {
  Same,
  /** Part of the stored value is encrypted or unknown. */
  Unknowable,
  Different,
}

export function compare<C extends Cursor>(
  cursor: C,
  stored: usize,
  expected: usize,
  anyOrder: bool,
): Likeness {
  const depth = openSecrets.length;
  const value = reveal(cursor, stored);
  const likeness = value ? compareRevealed(cursor, value, expected, anyOrder) : Likeness.Unknowable;
  closeSecrets(depth);
  return likeness;
}

function compareRevealed<C extends Cursor>(
  cursor: C,
  stored: usize,
  expected: usize,
  anyOrder: bool,
): Likeness {
  const kind = cursor.kind(stored);
  if (kind == DataKind.Opaque) return Likeness.Unknowable;
  if (kind == DataKind.String && isUnknownText(cursor.text(stored))) return Likeness.Unknowable;
  if (kind != json.kind(expected)) return Likeness.Different;
  if (kind == DataKind.String) return sameIf(sameText(cursor.text(stored), json.text(expected)));
  if (kind == DataKind.Number) return sameIf(cursor.number(stored) == json.number(expected));
  if (kind == DataKind.Bool) return sameIf(cursor.isTrue(stored) == json.isTrue(expected));
  if (kind == DataKind.Null) return Likeness.Same;

  const first = items.length;
  cursor.read(stored);
  const middle = items.length;
  json.read(expected);
  let likeness = Likeness.Unknowable;
  if (kind == DataKind.Array) likeness = compareElements(cursor, first, middle, anyOrder);
  else if (indexMembers(first, middle)) likeness = compareMembers(cursor, first, middle);
  items.length = first;
  return likeness;
}

@inline function sameIf(same: bool): Likeness {
  return same ? Likeness.Same : Likeness.Different;
}

/** The stored items run from `first` to `middle`, the expected ones from there to the top. */
function compareElements<C extends Cursor>(cursor: C, first: u32, middle: u32, anyOrder: bool): Likeness {
  const count = middle - first;
  if (items.length - middle != count) return Likeness.Different;
  let likeness = Likeness.Same;
  for (let index = first; index < middle; index++) {
    const from = anyOrder ? middle : index + count;
    const to = anyOrder ? middle + count : from + 1;
    likeness = max(likeness, claimMatch(cursor, items.at(index).value, from, to));
  }
  return likeness;
}

/** Finds a value among expected items, and uses that item up. */
function claimMatch<C extends Cursor>(cursor: C, stored: usize, from: u32, to: u32): Likeness {
  let best = Likeness.Different;
  for (let index = from; index < to && best != Likeness.Same; index++) {
    if (items.at(index).removed) continue;
    best = min(best, compare(cursor, stored, items.at(index).value, false));
    if (best == Likeness.Same) items.at(index).fate = Fate.Removed;
  }
  return best;
}

function compareMembers<C extends Cursor>(cursor: C, first: u32, middle: u32): Likeness {
  const end = items.length;
  let unmatched = end - middle;
  let likeness = Likeness.Same;
  for (let index = first; index < middle; index++) {
    const key = items.at(index).key;
    if (spells(key, DEFAULTS_KEY)) continue;
    let other = key ? middle : end;
    while (other < end && !sameText(items.at(other).key, key)) other++;
    if (other == end) return Likeness.Different;
    likeness = max(likeness, compare(cursor, items.at(index).value, items.at(other).value, false));
    unmatched--;
  }
  return unmatched ? Likeness.Different : likeness;
}

/** Whether the JSON array at `list` holds the stored value. */
export function isAmong<C extends Cursor>(cursor: C, stored: usize, list: usize, anyOrder: bool): bool {
  const first = items.length;
  json.read(list);
  let found = false;
  for (let index = first; index < items.length && !found; index++) {
    found = compare(cursor, stored, items.at(index).value, anyOrder) == Likeness.Same;
  }
  items.length = first;
  return found;
}
