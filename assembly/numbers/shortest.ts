// The shortest decimal that reads back as a double, and of those the nearest, as Go's strconv
// gives it. The standard library's Grisu2 is sometimes a digit longer.

import { divideByTen, isZero, multiplyAdd, setBig } from "./big";
import { fromDecimal } from "./parse";

/** The exact digits of a double, the least significant first. There are at most 767. */
const DIGITS = memory.data(768);

/** After `shortestDecimal`: the power of ten that its result is multiplied by. */
export let decimalExponent = 0;

/** For a finite value above zero. The result has no zero at its end. */
export function shortestDecimal(value: f64): u64 {
  let left = writeExactDigits(value);
  const lowestExponent = decimalExponent;
  let below: u64 = 0;
  while (true) {
    below = below * 10 + load<u8>(DIGITS + --left);
    decimalExponent = lowestExponent + left;
    const roundsUp = isPastHalf(left, below);
    const nearer = roundsUp ? below + 1 : below;
    if (fromDecimal(nearer, decimalExponent) == value) return withoutZeros(nearer);
    // Below a power of two the doubles lie twice as close, so the farther neighbour may be the one.
    const farther = roundsUp ? below : below + 1;
    if (fromDecimal(farther, decimalExponent) == value) return withoutZeros(farther);
  }
}

function writeExactDigits(value: f64): i32 {
  const bits = reinterpret<u64>(value);
  const biased = <i32>(bits >> 52);
  const mantissa = (bits & 0xfffffffffffff) | (biased ? 0x10000000000000 : 0);
  let exponent = max(biased, 1) - 1075 + <i32>ctz(mantissa);
  setBig(mantissa >> ctz(mantissa));
  decimalExponent = min(exponent, 0);
  for (; exponent > 0; exponent--) multiplyAdd(2, 0);
  for (; exponent < 0; exponent++) multiplyAdd(5, 0);
  let count = 0;
  while (!isZero()) store<u8>(DIGITS + count++, divideByTen());
  return count;
}

/** Whether the lowest `left` digits round the others up, ties to even. */
function isPastHalf(left: i32, others: u64): bool {
  if (!left) return false;
  const next = load<u8>(DIGITS + --left);
  if (next != 5) return next > 5;
  while (left) if (load<u8>(DIGITS + --left)) return true;
  return (others & 1) != 0;
}

function withoutZeros(digits: u64): u64 {
  for (; digits % 10 == 0; digits /= 10) decimalExponent++;
  return digits;
}
