import { MAX_DEPTH, CoreStatus } from "../../src/wasm/abi";
import { isContainer, DataKind } from "../document/cursor";
import { allocate } from "../memory/arena";
import { fail } from "../memory/header";
import { job } from "../memory/job";
import { byteAt } from "../memory/text";
import { contentAt, fixedBytes, isFixString, kindOf, sizeAt, Tag, wholeBytes } from "./format";

/** For each open container: where it starts, and how many values the one around it still holds. */
const OPEN = memory.data(MAX_DEPTH * 8, 8);

/** Checks that the bytes from `at` to `end` are exactly one value. It notes where each value ends. */
export function checkMsgpack(at: usize, end: usize): usize {
  const table = allocate(<u64>(end - at) * sizeof<usize>());
  if (!table) return 0;
  const origin = (job.endsOrigin = table - at * sizeof<usize>());
  let depth = 0;
  let remaining: u32 = 1;
  // A short value may run past the end, into the zeros there: the next turn then stops.
  while (at < end) {
    const tag = byteAt(at);
    const start = at;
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
      if (tag == Tag.Unused) return fail(CoreStatus.ExpectedValue, at);
      if (isContainer(kind)) {
        if (depth == MAX_DEPTH) return fail(CoreStatus.TooDeep, at);
        store<usize>(OPEN + depth * 8, at);
        store<u32>(OPEN + depth++ * 8, remaining, 4);
        remaining = <u32>count;
        at = content;
      } else {
        at = content + <usize>size;
      }
    }
    store<usize>(endSlot(origin, start), at);
    while (!remaining) {
      if (!depth)
        return at == end
          ? at
          : at < end
            ? fail(CoreStatus.TrailingData, at)
            : fail(CoreStatus.Truncated, end);
      store<usize>(endSlot(origin, load<usize>(OPEN + --depth * 8)), at);
      remaining = load<u32>(OPEN + depth * 8, 4);
    }
  }
  return fail(CoreStatus.Truncated, end);
}

/** Returns the address after a value that has been checked. */
@inline export function skipValue(at: usize): usize {
  return load<usize>(endSlot(job.endsOrigin, at));
}

/** The table has a word for each byte of the input. Only those at which a value starts are written or read. */
@inline function endSlot(origin: usize, at: usize): usize {
  return origin + at * sizeof<usize>();
}
