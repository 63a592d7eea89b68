import { MAX_DEPTH, CoreStatus } from "../../src/wasm/abi";
import { items, pushItem } from "../document/cursor";
import { fail, failed } from "../memory/header";
import { indexMembers } from "../document/members";
import { byteAt, Char, Text, textAt } from "../memory/text";
import { unescape } from "./escapes";
import { closerOf, skipValue } from "./scanner";
import { finishString, skipColon, skipPlain, skipSpace } from "./tokens";

/** Checks one item's value, and whatever else it likes, and returns the address after it. */
export interface ItemReader {
  readItem(key: Text, start: usize, value: usize, depth: u32): usize;
}

/**
 * Checks the array or object at `at`, inside `depth` containers, handing each item to the reader.
 * Returns the address after it.
 */
export function readContainer<R extends ItemReader>(reader: R, at: usize, depth: u32): usize {
  if (depth >= <u32>MAX_DEPTH) return fail(CoreStatus.TooDeep, at);
  const closer = closerOf(byteAt(at));
  at = skipSpace(at + 1);
  if (byteAt(at) == closer) return at + 1;
  while (true) {
    const start = at;
    let key: Text = 0;
    if (closer == Char.CloseBrace) {
      if (byteAt(at) != Char.Quote) return fail(CoreStatus.ExpectedKey, at);
      at = skipPlain(at + 1);
      if (byteAt(at) == Char.Quote) {
        key = textAt(start + 1, at++ - start - 1);
      } else {
        at = finishString(at);
        if (at) key = unescape(start + 1, at - 1);
      }
      at = skipColon(at);
    }
    at = skipSpace(reader.readItem(key, start, at, depth + 1));
    if (byteAt(at) == closer) return at + 1;
    if (byteAt(at) != Char.Comma) return fail(CoreStatus.ExpectedComma, at);
    at = skipSpace(at + 1);
  }
}

@unmanaged
class UniqueKeys<R> {
  @inline readItem(key: Text, start: usize, value: usize, depth: u32): usize {
    pushItem(key, start, value, 0);
    return changetype<R>(0).readItem(key, start, value, depth);
  }
}

/** As `readContainer`, for an object, and refuses duplicate keys. It leaves the members as items. */
export function readObject<R extends ItemReader>(at: usize, depth: u32): usize {
  const first = items.length;
  const end = readContainer(changetype<UniqueKeys<R>>(0), at, depth);
  return !failed() && indexMembers(first, items.length) ? end : 0;
}

@unmanaged
class StrictReader {
  readItem(_key: Text, _start: usize, value: usize, depth: u32): usize {
    return skipStrictly(value, depth);
  }
}

/** As `skipValue`, and refuses duplicate keys at every depth. */
export function skipStrictly(at: usize, depth: u32): usize {
  if (byteAt(at) == Char.OpenBracket) return readContainer(changetype<StrictReader>(0), at, depth);
  if (byteAt(at) != Char.OpenBrace) return skipValue(at, depth);
  const first = items.length;
  const end = readObject<StrictReader>(at, depth);
  items.length = first;
  return end;
}
