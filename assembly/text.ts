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

/** The first `length` bytes at an address, for a length under eight. */
@inline function loadTail(at: usize, length: usize): u64 {
  return load<u64>(at) & (((<u64>1) << (<u64>length * 8)) - 1);
}

export function sameText(left: Text, right: Text): bool {
  let length = lengthOf(left);
  if (length != lengthOf(right)) return false;
  let a = startOf(left);
  let b = startOf(right);
  for (; length >= 8; length -= 8, a += 8, b += 8) {
    if (load<u64>(a) != load<u64>(b)) return false;
  }
  return loadTail(a, length) == loadTail(b, length);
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

@inline export function longHashOf(text: Text): u64 {
  let at = startOf(text);
  let length = lengthOf(text);
  let hash = <u64>length;
  for (; length >= 8; length -= 8, at += 8) hash = mix(hash, load<u64>(at));
  return mix(mix(hash, loadTail(at, length)), 0);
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
  A = 0x61,
  B = 0x62,
  E = 0x65,
  F = 0x66,
  N = 0x6e,
  R = 0x72,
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

/** The value of a hex digit, or -1. */
export function hexValue(char: i32): i32 {
  if (isDigit(char)) return char - Char.Zero;
  const letter = (char | LOWER_CASE) - Char.A;
  return <u32>letter < 6 ? letter + 10 : -1;
}
