// A running CRC-32 (IEEE), so that a serialisation never has to be stored.

import { byteAt, Char, endOf, startOf, Text } from "../memory/text";

const POLYNOMIAL: u32 = 0xedb88320;
const TABLE = memory.data(256 * 4, 4);

let state: u32 = 0;

/** Starts a checksum, and returns what `finishCrc` needs to resume the one that it interrupts. */
export function startCrc(): u32 {
  if (!load<u32>(TABLE, 4)) fillTable();
  const interrupted = state;
  state = u32.MAX_VALUE;
  return interrupted;
}

export function finishCrc(interrupted: u32): u32 {
  const code = ~state;
  state = interrupted;
  return code;
}

function fillTable(): void {
  for (let byte: u32 = 0; byte < 256; byte++) {
    let entry = byte;
    for (let bit = 0; bit < 8; bit++) entry = entry & 1 ? (entry >> 1) ^ POLYNOMIAL : entry >> 1;
    store<u32>(TABLE + byte * 4, entry);
  }
}

@inline function advanced(crc: u32, byte: i32): u32 {
  return load<u32>(TABLE + ((crc ^ byte) & 0xff) * 4) ^ (crc >> 8);
}

@inline export function writeByte(byte: i32): void {
  state = advanced(state, byte);
}

export function writeText(text: Text): void {
  let crc = state;
  for (let at = startOf(text); at < endOf(text); at++) crc = advanced(crc, byteAt(at));
  state = crc;
}

export function writeAscii(ascii: string): void {
  for (let index = 0; index < ascii.length; index++)
    writeByte(load<u16>(changetype<usize>(ascii) + index * 2));
}

/** With zeros in front, up to `width` digits. */
export function writeDigits(value: u64, width: i32): void {
  if (value > 9 || width > 1) writeDigits(value / 10, width - 1);
  writeByte(Char.Zero + <i32>(value % 10));
}
