import { MAX_DEPTH, CoreStatus } from "../../src/wasm/abi";
import { fail } from "../memory/header";
import { byteAt, Char } from "../memory/text";
import { notedEnd, noteEnd } from "./ends";
import { isOpener, skipColon, skipScalar, skipSpace, skipString } from "./tokens";

/** The closing character of each open container. */
const CLOSERS = memory.data(MAX_DEPTH);
const STARTS = memory.data(MAX_DEPTH * 4, 4);

/** `]` and `}` come two after `[` and `{`. */
@inline export function closerOf(opener: i32): i32 {
  return opener + 2;
}

/** Checks the value at `at`, which lies inside `outerDepth` containers, and returns the address after it. */
export function skipValue(at: usize, outerDepth: u32): usize {
  return scan(at, outerDepth, false);
}

/** As `skipValue`, for a value that the walk may enter next. */
@inline export function skipInput(at: usize, depth: u32): usize {
  const char = byteAt(at);
  if (char == Char.Quote) return skipString(at);
  if (!isOpener(char)) return skipScalar(at);
  return notedEnd(at) || skipNotingEnds(at, depth);
}

function skipNotingEnds(at: usize, outerDepth: u32): usize {
  return scan(at, outerDepth, true);
}

/** Nearly every byte of a state passes through this loop, so it neither calls nor recurses. */
@inline function scan(at: usize, outerDepth: u32, notesEnds: bool): usize {
  let depth = outerDepth;
  let closer = 0;
  while (true) {
    if (closer == Char.CloseBrace) {
      if (byteAt(at) != Char.Quote) return fail(CoreStatus.ExpectedKey, at);
      at = skipColon(skipString(at));
    }
    const char = byteAt(at);
    if (char == Char.Quote) {
      at = skipString(at);
    } else if (isOpener(char)) {
      if (depth >= <u32>MAX_DEPTH) return fail(CoreStatus.TooDeep, at);
      if (notesEnds) store<usize>(STARTS + depth * 4, at);
      at = skipSpace(at + 1);
      if (byteAt(at) != closerOf(char)) {
        store<u8>(CLOSERS + depth++, closer);
        closer = closerOf(char);
        continue;
      }
      at++;
    } else {
      at = skipScalar(at);
    }
    while (true) {
      if (!closer) return at;
      if (byteAt(at) == Char.Comma) break;
      at = skipSpace(at);
      if (byteAt(at) == Char.Comma) break;
      if (byteAt(at) != closer) return fail(CoreStatus.ExpectedComma, at);
      closer = byteAt(CLOSERS + --depth);
      at++;
      if (notesEnds) noteEnd(load<usize>(STARTS + depth * 4), at);
    }
    at = skipSpace(at + 1);
  }
}

/** Skips a UTF-8 byte-order mark and white space. */
export function documentStart(at: usize): usize {
  return skipSpace((load<u32>(at) & 0xffffff) == 0xbfbbef ? at + 3 : at);
}

export function expectDocumentEnd(valueEnd: usize, end: usize): void {
  const rest = skipSpace(valueEnd);
  if (rest != end) fail(CoreStatus.TrailingData, rest);
}
