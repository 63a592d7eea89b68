import { MAX_DEPTH, Status } from "../../src/wasm/abi";
import { isContainer, DataKind } from "../document/cursor";
import { fail } from "../memory/header";
import { byteAt } from "../memory/text";
import { noteEnd, notedEnd } from "../document/ends";
import { contentAt, fixedBytes, isFixString, kindOf, sizeAt, Tag, wholeBytes } from "./format";

/** For each open container: where it starts, and how many values the one around it still holds. */
const OPEN = memory.data(MAX_DEPTH * 8, 8);

/** Checks that the bytes from `at` to `end` are exactly one value. `expectContainers` comes first. */
export function checkMsgpack(at: usize, end: usize): usize {
  let depth = 0;
  let remaining: u32 = 1;
  // A short value may run past the end, into the zeros there: the next turn then stops.
  while (at < end) {
    const tag = byteAt(at);
    remaining--;
    if (isFixString(tag)) {
      at += 1 + (tag & 0x1f);
    } else if (wholeBytes(tag)) {
      at += wholeBytes(tag);
    } else {
      const kind = kindOf(tag);
      const size = <u64>sizeAt(at);
      const content = contentAt(at) + fixedBytes(tag);
      const count = kind == DataKind.Object ? size * 2 : size;
      // Each value takes at least a byte, so this bounds a container's count as well.
      if (<u64>content + count > <u64>end) break;
      if (tag == Tag.Unused) return fail(Status.ExpectedValue, at);
      if (isContainer(kind)) {
        if (depth == MAX_DEPTH) return fail(Status.TooDeep, at);
        store<usize>(OPEN + depth * 8, at);
        store<u32>(OPEN + depth++ * 8, remaining, 4);
        remaining = <u32>count;
        at = content;
      } else {
        at = content + <usize>size;
      }
    }
    while (!remaining) {
      if (!depth)
        return at == end ? at : at < end ? fail(Status.TrailingData, at) : fail(Status.Truncated, end);
      noteEnd(load<usize>(OPEN + --depth * 8), at);
      remaining = load<u32>(OPEN + depth * 8, 4);
    }
  }
  return fail(Status.Truncated, end);
}

/** Returns the address after a value that has been checked. */
@inline export function skipValue(at: usize): usize {
  const tag = byteAt(at);
  if (isFixString(tag)) return at + 1 + (tag & 0x1f);
  if (wholeBytes(tag)) return at + wholeBytes(tag);
  return tag == Tag.String8 ? at + 2 + byteAt(at + 1) : notedEnd(at) || skipAnyValue(at);
}

function skipAnyValue(at: usize): usize {
  let remaining: u32 = 1;
  do {
    const tag = byteAt(at);
    const kind = kindOf(tag);
    if (isContainer(kind) && notedEnd(at)) {
      at = notedEnd(at);
      continue;
    }
    const size = sizeAt(at);
    at = contentAt(at) + fixedBytes(tag);
    if (isContainer(kind)) remaining += kind == DataKind.Object ? size * 2 : size;
    else at += size;
  } while (--remaining);
  return at;
}
