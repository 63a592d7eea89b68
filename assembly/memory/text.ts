/** UTF-8 bytes with no escapes: the address in the high word, the length in the low. 0 is none. */
export type Text = u64;

@inline export function textAt(start: usize, length: usize): Text {
  return ((<u64>start) << 32) | (<u64>length);
}

@inline export function startOf(text: Text): usize {
  return <usize>(text >> 32);
}

@inline export function lengthOf(text: Text): usize {
  return <usize>text;
}

@inline export function endOf(text: Text): usize {
  return startOf(text) + lengthOf(text);
}

/** Sixteen bytes of ones, then sixteen of zeros: a load from it masks the start of a vector. */
const MASKS = memory.data<i64>([-1, -1, 0, 0]);

/** The first `length` bytes at an address, for a length up to sixteen. */
@inline function loadShort(at: usize, length: usize): v128 {
  return v128.and(v128.load(at), v128.load(MASKS + 16 - length));
}

export function sameText(left: Text, right: Text): bool {
  let length = lengthOf(left);
  if (length != lengthOf(right)) return false;
  let a = startOf(left);
  let b = startOf(right);
  for (; length > 16; length -= 16, a += 16, b += 16) {
    if (v128.any_true(v128.xor(v128.load(a), v128.load(b)))) return false;
  }
  return !v128.any_true(v128.xor(loadShort(a, length), loadShort(b, length)));
}

/** Tests sixteen places at a time for the part's first and last bytes. */
export function contains(whole: Text, part: Text): bool {
  const length = lengthOf(part);
  if (!length) return true;
  const first = v128.load8_splat(startOf(part));
  const last = v128.load8_splat(endOf(part) - 1);
  for (let at = startOf(whole); at + length <= endOf(whole); at += 16) {
    const both = v128.and(i8x16.eq(v128.load(at), first), i8x16.eq(v128.load(at + length - 1), last));
    for (let found = i8x16.bitmask(both); found; found &= found - 1) {
      const start = at + ctz(found);
      if (start + length <= endOf(whole) && sameText(textAt(start, length), part)) return true;
    }
  }
  return false;
}

/** In the order of their bytes, as Go sorts strings. */
export function comesBefore(left: Text, right: Text): bool {
  const order = memory.compare(startOf(left), startOf(right), min(lengthOf(left), lengthOf(right)));
  return order ? order < 0 : lengthOf(left) < lengthOf(right);
}

@inline export function mix(hash: u64, word: u64): u64 {
  const product = (hash ^ word) * 0x9e3779b97f4a7c15;
  return product ^ (product >> 32);
}

@inline export function hashText(text: Text): u32 {
  return <u32>longHashOf(text);
}

/** Most keys are at most sixteen bytes long, and take no branch here. */
@inline export function longHashOf(text: Text): u64 {
  let at = startOf(text);
  let length = lengthOf(text);
  let low = (<u64>length) << 40;
  let high: u64 = 0;
  for (; length > 16; length -= 16, at += 16) {
    low = mix(low, load<u64>(at));
    high = mix(high, load<u64>(at, 8));
  }
  const mask = MASKS + 16 - length;
  return mix(mix(low, load<u64>(at) & load<u64>(mask)), high + (load<u64>(at, 8) & load<u64>(mask, 8)));
}

/** Compares with a literal, which AssemblyScript stores as UTF-16. */
@inline export function spells(text: Text, ascii: string): bool {
  return lengthOf(text) == <usize>ascii.length && beginsWith(text, ascii);
}

export function beginsWith(text: Text, ascii: string): bool {
  const length = <usize>ascii.length;
  if (lengthOf(text) < length) return false;
  const start = startOf(text);
  for (let i: usize = 0; i < length; i += 8) {
    const expected = v128.load(changetype<usize>(ascii) + i * 2);
    const differing = i16x8.bitmask(i16x8.ne(v128.load8x8_u(start + i), expected));
    if (differing) return i + ctz(differing) >= length;
  }
  return true;
}

export const enum Char {
  Tab = 0x09,
  LineFeed = 0x0a,
  Return = 0x0d,
  Space = 0x20,
  Quote = 0x22,
  Star = 0x2a,
  Plus = 0x2b,
  Comma = 0x2c,
  Minus = 0x2d,
  Dot = 0x2e,
  Slash = 0x2f,
  Zero = 0x30,
  Colon = 0x3a,
  OpenBracket = 0x5b,
  Backslash = 0x5c,
  CloseBracket = 0x5d,
  Underscore = 0x5f,
  A = 0x61,
  B = 0x62,
  E = 0x65,
  F = 0x66,
  K = 0x6b,
  N = 0x6e,
  R = 0x72,
  S = 0x73,
  T = 0x74,
  U = 0x75,
  OpenBrace = 0x7b,
  CloseBrace = 0x7d,
}

/** Or-ed into an ASCII letter, gives its lower case. */
export const LOWER_CASE = 0x20;

@inline export function byteAt(at: usize): i32 {
  return load<u8>(at);
}

@inline export function isDigit(char: i32): bool {
  return <u32>(char - Char.Zero) < 10;
}

/** The digits that a text starts with, up to nine of them, or 0. */
export function leadingNumber(text: Text): u32 {
  let number: u32 = 0;
  for (let at = startOf(text); at < endOf(text) && isDigit(byteAt(at)) && number < 100_000_000; at++) {
    number = number * 10 + byteAt(at) - Char.Zero;
  }
  return number;
}

/** The value of a hex digit, or -1. */
export function hexValue(char: i32): i32 {
  if (isDigit(char)) return char - Char.Zero;
  const letter = (char | LOWER_CASE) - Char.A;
  return <u32>letter < 6 ? letter + 10 : -1;
}
