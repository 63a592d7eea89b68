import { MAX_DEPTH, Status } from "../../src/core/abi";
import { Kind } from "../cursor";
import { fail } from "../header";
import { byteAt } from "../text";
import { contentAt, fixedBytes, kindOf, sizeAt, Tag } from "./format";

/** How many values each open container still holds. */
const REMAINING = memory.data(MAX_DEPTH * 8, 8);

/** Checks that the bytes from `at` to `end` are exactly one value. */
export function checkMsgpack(at: usize, end: usize): void {
  let depth = 0;
  let remaining: u64 = 1;
  while (remaining) {
    remaining--;
    const tag = byteAt(at);
    const kind = kindOf(tag);
    const isContainer = kind == Kind.Array || kind == Kind.Object;
    const size = <u64>sizeAt(at);
    const next = <u64>contentAt(at) + fixedBytes(tag) + (isContainer ? 0 : size);
    if (next > <u64>end || tag == Tag.Unused || (isContainer && depth == MAX_DEPTH)) {
      if (next > <u64>end) fail(Status.Truncated, end);
      else fail(isContainer ? Status.TooDeep : Status.ExpectedValue, at);
      return;
    }
    at = <usize>next;
    if (isContainer) {
      store<u64>(REMAINING + depth++ * 8, remaining);
      remaining = kind == Kind.Object ? size * 2 : size;
    }
    while (!remaining && depth) remaining = load<u64>(REMAINING + --depth * 8);
  }
  if (at != end) fail(Status.TrailingData, at);
}

/** Returns the address after a value that has been checked. */
@inline export function skipValue(at: usize): usize {
  let remaining: u32 = 1;
  do {
    const tag = byteAt(at);
    if ((tag & 0xe0) == Tag.FixString) {
      at += 1 + (tag & 0x1f);
      continue;
    }
    const kind = kindOf(tag);
    const size = sizeAt(at);
    at = contentAt(at) + fixedBytes(tag);
    if (kind == Kind.Object) remaining += size * 2;
    else if (kind == Kind.Array) remaining += size;
    else at += size;
  } while (--remaining);
  return at;
}
