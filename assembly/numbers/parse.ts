// Correctly rounded decimal-to-double conversion. The standard library's is off by an ulp at
// times, and a stored number must equal the same default however it is spelt.

import { byteAt, Char, isDigit, LOWER_CASE } from "../memory/text";
import { bit, bitLength, divideByTen, isZero, limb, multiplyAdd, setBig } from "./big";

/** Past 768 digits, only whether the rest is zero can affect the rounding. */
const MAX_DIGITS = 780;

let inexact = false;

export function parseNumber(at: usize): f64 {
  if (byteAt(at) == Char.Minus) return -parseNumber(at + 1);
  setBig(0);
  inexact = false;
  let digits = 0;
  let exponent: i64 = 0;
  for (let fraction = false; isDigit(byteAt(at)) || byteAt(at) == Char.Dot; at++) {
    if (byteAt(at) == Char.Dot) {
      fraction = true;
    } else if (digits < MAX_DIGITS) {
      multiplyAdd(10, byteAt(at) - Char.Zero);
      if (!isZero()) digits++;
      if (fraction) exponent--;
    } else {
      if (byteAt(at) != Char.Zero) inexact = true;
      if (!fraction) exponent++;
    }
  }
  if ((byteAt(at) | LOWER_CASE) == Char.E) exponent += parseExponent(at + 1);
  if (isZero() || exponent + digits < -330) return 0;
  if (exponent + digits > 310) return Infinity;
  return exponent == 0 && bitLength() <= 32 ? <f64>limb(0) : scale(<i32>exponent);
}

/** The double nearest to digits times 10^exponent, for digits above zero and the range of doubles. */
export function fromDecimal(digits: u64, exponent: i32): f64 {
  setBig(digits);
  inexact = false;
  return scale(exponent);
}

function parseExponent(at: usize): i64 {
  const negative = byteAt(at) == Char.Minus;
  if (!isDigit(byteAt(at))) at++;
  let value: i64 = 0;
  for (; isDigit(byteAt(at)); at++) value = min(value * 10 + byteAt(at) - Char.Zero, (<i64>1) << 40);
  return negative ? -value : value;
}

function scale(exponent: i32): f64 {
  // Room for the divisions, and for 64 bits of quotient after them.
  const shifts = (max(-exponent, 0) * 4 + 64 + 15) / 16;
  for (let i = 0; i < shifts; i++) multiplyAdd(1 << 16, 0);
  for (; exponent > 0; exponent--) multiplyAdd(10, 0);
  for (; exponent < 0; exponent++) if (divideByTen()) inexact = true;
  return round(-16 * shifts);
}

/** Rounds the big integer times 2^exponent to the nearest double, ties to even. */
function round(exponent: i32): f64 {
  const bits = bitLength();
  const dropped = max(bits - 53, -1074 - exponent);
  let mantissa: u64 = 0;
  for (let i = bits - 1; i >= dropped; i--) mantissa = (mantissa << 1) | (<u64>bit(i));
  for (let i = 0; i < dropped - 1 && !inexact; i++) inexact = bit(i);
  if (bit(dropped - 1) && (inexact || (mantissa & 1) != 0)) mantissa++;
  return NativeMath.scalbn(<f64>mantissa, dropped + exponent);
}
