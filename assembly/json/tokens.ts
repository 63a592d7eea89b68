// Each function takes the address of a token and returns the address after it, or fails the call.
// A document ends in zero bytes, which no token holds, so nothing here checks a bound.

import { CoreStatus } from "../../src/wasm/abi";
import { fail } from "../memory/header";
import { byteAt, Char, hexValue, isDigit, LOWER_CASE } from "../memory/text";

const TRUE: u32 = 0x65757274;
const NULL: u32 = 0x6c6c756e;
const FALSE: u64 = 0x65736c6166;

@inline export function skipSpace(at: usize): usize {
  return byteAt(at) > Char.Space ? at : skipIndent(at);
}

/** The common case first: one white-space character, then spaces. */
@inline function skipIndent(at: usize): usize {
  const first = byteAt(at);
  if (first != Char.LineFeed && first != Char.Space) return skipAnySpace(at);
  const spaces = i8x16.splat(<i8>Char.Space);
  const low = i8x16.bitmask(i8x16.eq(v128.load(at, 1), spaces));
  const high = i8x16.bitmask(i8x16.eq(v128.load(at, 17), spaces));
  at += 1 + ctz(~(low | (high << 16)));
  return byteAt(at) > Char.Space ? at : skipAnySpace(at);
}

function skipAnySpace(at: usize): usize {
  while (true) {
    const bytes = v128.load(at);
    const blank = v128.or(equalTo(bytes, Char.Space), equalTo(bytes, Char.Tab));
    const newline = v128.or(equalTo(bytes, Char.LineFeed), equalTo(bytes, Char.Return));
    const run = ctz(~i8x16.bitmask(v128.or(blank, newline)));
    at += run;
    if (run < 16) return at;
  }
}

@inline function equalTo(bytes: v128, char: Char): v128 {
  return i8x16.eq(bytes, i8x16.splat(<i8>char));
}

/** A bit for each quote, backslash, control character and non-ASCII byte. */
@inline function stopsIn(bytes: v128): i32 {
  // Flipping bit 1 puts the quote next to the control characters, and the comparison is signed,
  // so one test finds those and the bytes past ASCII.
  const low = i8x16.gt_s(i8x16.splat(0x21), v128.xor(bytes, i8x16.splat(2)));
  return i8x16.bitmask(v128.or(low, equalTo(bytes, Char.Backslash)));
}

/** Moves to the next stop. */
@inline export function skipPlain(at: usize): usize {
  let found = 0;
  while (true) {
    found = stopsIn(v128.load(at));
    if (found) break;
    at += 16;
  }
  return at + ctz(found);
}

/** As `skipPlain`, and passes `\"` and `\n` too. A policy or a script has one every few bytes. */
@inline function skipCommonEscapes(at: usize): usize {
  let found = 0;
  while (true) {
    const bytes = v128.load(at);
    const next = v128.load(at, 1);
    const isCommon = v128.or(equalTo(next, Char.Quote), equalTo(next, Char.N));
    // One that runs past these sixteen bytes stays a stop. So does the first backslash of `\\"`.
    const escapes = i8x16.bitmask(v128.and(equalTo(bytes, Char.Backslash), isCommon)) & 0x7fff;
    found = stopsIn(bytes) & ~(escapes | (escapes << 1));
    if (found) break;
    at += 16;
  }
  return at + ctz(found);
}

@inline export function skipString(at: usize): usize {
  at = skipPlain(at + 1);
  return byteAt(at) == Char.Quote ? at + 1 : finishString(at);
}

/** Goes on from a byte at which `skipPlain` stopped. */
export function finishString(at: usize): usize {
  while (at) {
    at = skipCommonEscapes(at);
    const char = byteAt(at);
    if (char == Char.Quote) return at + 1;
    if (char == Char.Backslash) at = skipEscape(at);
    else if (char >= 0x80) at = skipMultibyte(at);
    else return fail(CoreStatus.ControlCharacter, at);
  }
  return 0;
}

@inline function skipEscape(at: usize): usize {
  const char = byteAt(at + 1);
  if (escapedByte(char)) return at + 2;
  if (char != Char.U) return fail(CoreStatus.BadEscape, at + 1);
  for (let digit = at + 2; digit < at + 6; digit++) {
    if (hexValue(byteAt(digit)) < 0) return fail(CoreStatus.BadEscape, digit);
  }
  return at + 6;
}

/** What a two-character escape stands for, or 0. */
export function escapedByte(char: i32): i32 {
  if (char == Char.Quote || char == Char.Backslash || char == Char.Slash) return char;
  if (char == Char.N) return Char.LineFeed;
  if (char == Char.T) return Char.Tab;
  if (char == Char.R) return Char.Return;
  if (char == Char.B) return 0x08;
  return char == Char.F ? 0x0c : 0;
}

/** The narrowed ranges of the second byte refuse overlong forms, surrogates and all past U+10FFFF. */
function skipMultibyte(at: usize): usize {
  const lead = byteAt(at);
  if (lead < 0xc2 || lead > 0xf4) return fail(CoreStatus.BadUtf8, at);
  const end = at + (lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4);
  let lowest = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  let highest = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  for (at++; at < end; at++, lowest = 0x80, highest = 0xbf) {
    if (byteAt(at) < lowest || byteAt(at) > highest) return fail(CoreStatus.BadUtf8, at);
  }
  return end;
}

/** A number, `true`, `false` or `null`. */
@inline export function skipScalar(at: usize): usize {
  const word = load<u32>(at);
  const isFalse = <usize>(load<u64>(at) << 24 == FALSE << 24);
  // One branch for all three, since which of them comes next is hard to predict.
  return isFalse | (<usize>(word == TRUE)) | (<usize>(word == NULL)) ? at + 4 + isFalse : skipNumber(at);
}

function skipNumber(at: usize): usize {
  if (byteAt(at) == Char.Minus) at++;
  else if (!isDigit(byteAt(at))) return fail(CoreStatus.ExpectedValue, at);
  if (byteAt(at) != Char.Zero) at = skipDigits(at);
  else if (isDigit(byteAt(++at))) return fail(CoreStatus.BadNumber, at);
  if (byteAt(at) == Char.Dot) at = skipDigits(at + 1);
  if ((byteAt(at) | LOWER_CASE) != Char.E) return at;
  const sign = byteAt(at + 1);
  return skipDigits(at + (sign == Char.Plus || sign == Char.Minus ? 2 : 1));
}

function skipDigits(at: usize): usize {
  if (!isDigit(byteAt(at))) return fail(CoreStatus.BadNumber, at);
  while (isDigit(byteAt(at))) at++;
  return at;
}

/** From the end of a key to the start of its value. */
@inline export function skipColon(at: usize): usize {
  if (byteAt(at) != Char.Colon) return skipSpacedColon(at);
  if (byteAt(at + 1) > Char.Space) return at + 1;
  return byteAt(at + 1) == Char.Space && byteAt(at + 2) > Char.Space ? at + 2 : skipSpacedColon(at);
}

function skipSpacedColon(at: usize): usize {
  at = skipAnySpace(at);
  return byteAt(at) == Char.Colon ? skipAnySpace(at + 1) : fail(CoreStatus.ExpectedColon, at);
}

/** `[` and `{` differ in one bit. */
@inline export function isOpener(char: i32): bool {
  return (char | LOWER_CASE) == Char.OpenBrace;
}
