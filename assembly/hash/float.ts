import { decimalExponent, shortestDecimal } from "../numbers/shortest";
import { Char } from "../memory/text";
import { writeAscii, writeByte, writeDigits } from "./crc";

/** As Go's `strconv.FormatFloat(value, 'g', -1, 64)`. */
export function writeFloat(value: f64): void {
  if (isNaN(value)) return writeAscii("NaN");
  if (!isFinite(value)) return writeAscii(value < 0 ? "-Inf" : "+Inf");
  if (value == 0) return writeByte(Char.Zero);
  if (value < 0) writeByte(Char.Minus);
  const digits = shortestDecimal(abs(value));
  const magnitude = digitCount(digits) - 1 + decimalExponent;
  if (magnitude >= -4 && magnitude < 6) return writePositional(digits, decimalExponent);
  writePositional(digits, 1 - digitCount(digits));
  writeAscii(magnitude < 0 ? "e-" : "e+");
  writeDigits(abs(magnitude), 2);
}

function writePositional(digits: u64, exponent: i32): void {
  if (exponent >= 0) return writeDigits(digits * powerOfTen(exponent), 1);
  // 10^20 does not fit, and no more than 17 digits are ever split off.
  const unit = powerOfTen(min(-exponent, 18));
  writeDigits(digits / unit, 1);
  writeByte(Char.Dot);
  writeDigits(digits % unit, -exponent);
}

export function digitCount(value: u64): i32 {
  let count = 1;
  for (; value > 9; value /= 10) count++;
  return count;
}

export function powerOfTen(exponent: i32): u64 {
  let power: u64 = 1;
  for (; exponent > 0; exponent--) power *= 10;
  return power;
}
