// Decodes strings that the scanner has checked.

import { allocate, terminate } from "../memory/arena";
import { edits } from "../document/edits";
import { byteAt, Char, hexValue, Text, textAt } from "../memory/text";
import { escapedByte } from "./tokens";

const REPLACEMENT_CHARACTER = 0xfffd;
const DISCARD = memory.data(4);

/** Where the last `decodeOne` stopped reading. */
let next: usize = 0;

/** Copies the inside of a string to the arena, without its escapes and with a document's end. */
export function unescape(start: usize, end: usize): Text {
  const copy = allocate(end - start);
  if (!copy) return 0;
  let out = copy;
  next = start;
  while (next < end) {
    // Copies up to the next backslash. The bytes past that are written over, or lie in the copy's padding.
    const bytes = v128.load(next);
    const backslashes = i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(<i8>Char.Backslash)));
    const plain = min(<usize>ctz(backslashes | 0x10000), end - next);
    v128.store(out, bytes);
    next += plain;
    out += plain;
    if (backslashes && next < end) out += decodeOne(next, out);
  }
  terminate(out);
  return textAt(copy, out - copy);
}

/** Moves the edits from `first` on, made in an unescaped `copy`, onto the string at `source`. */
export function moveEditsToSource(first: u32, copy: usize, source: usize): void {
  next = source;
  for (let index = first; index < edits.length; index++) {
    const edit = edits.at(index);
    while (copy < edit.start) copy += decodeOne(next, DISCARD);
    edit.start = next;
    while (copy < edit.end) copy += decodeOne(next, DISCARD);
    edit.end = next;
  }
}

/** Decodes one byte or one escape, and returns how many bytes it wrote. */
@inline function decodeOne(at: usize, out: usize): usize {
  const escaped = byteAt(at) == Char.Backslash;
  if (escaped && byteAt(at + 1) == Char.U) return writeUtf8(readCodePoint(at), out);
  store<u8>(out, escaped ? escapedByte(byteAt(at + 1)) : byteAt(at));
  next = at + (escaped ? 2 : 1);
  return 1;
}

/** A lone surrogate reads as U+FFFD, as it does in Pulumi. */
function readCodePoint(at: usize): i32 {
  const unit = readUnit(at);
  next = at + 6;
  if ((unit & 0xf800) != 0xd800) return unit;
  const paired = unit < 0xdc00 && byteAt(next) == Char.Backslash && byteAt(next + 1) == Char.U;
  const low = paired ? readUnit(next) : 0;
  if ((low & 0xfc00) != 0xdc00) return REPLACEMENT_CHARACTER;
  next += 6;
  return 0x10000 + ((unit & 0x3ff) << 10) + (low & 0x3ff);
}

function readUnit(at: usize): i32 {
  let unit = 0;
  for (let digit = at + 2; digit < at + 6; digit++) unit = (unit << 4) | hexValue(byteAt(digit));
  return unit;
}

function writeUtf8(code: i32, out: usize): usize {
  const length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
  for (let i = length - 1; i > 0; i--, code >>= 6) store<u8>(out + i, 0x80 | (code & 0x3f));
  store<u8>(out, length == 1 ? code : (0xf00 >> length) | code);
  return length;
}
