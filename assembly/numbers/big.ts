// One unsigned big integer, for exact conversions between decimal and binary.

/** Holds 780 digits, shifted by four bits for each division by ten that can follow. */
const LIMBS = memory.data(256 * 4, 4);

let limbCount = 0;

export function setBig(value: u64): void {
  store<u64>(LIMBS, value);
  limbCount = value >> 32 ? 2 : value ? 1 : 0;
}

@inline export function isZero(): bool {
  return limbCount == 0;
}

@inline export function limb(index: i32): u32 {
  return load<u32>(LIMBS + index * 4);
}

export function bitLength(): i32 {
  return limbCount * 32 - <i32>clz(limb(limbCount - 1));
}

export function bit(index: i32): bool {
  return index < limbCount * 32 && ((limb(index >> 5) >> (index & 31)) & 1) != 0;
}

export function multiplyAdd(factor: u32, addend: u32): void {
  let carry = <u64>addend;
  for (let i = 0; i < limbCount; i++, carry >>= 32) {
    carry += <u64>limb(i) * factor;
    store<u32>(LIMBS + i * 4, <u32>carry);
  }
  if (carry) store<u32>(LIMBS + limbCount++ * 4, <u32>carry);
}

/** Returns the remainder. */
export function divideByTen(): u32 {
  let rest: u64 = 0;
  for (let i = limbCount - 1; i >= 0; i--) {
    rest = (rest << 32) | limb(i);
    store<u32>(LIMBS + i * 4, <u32>(rest / 10));
    rest %= 10;
  }
  if (!limb(limbCount - 1)) limbCount--;
  return <u32>rest;
}
