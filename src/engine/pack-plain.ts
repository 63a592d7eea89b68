// msgpack for plain data, where packing is most of the work: a diff of two large values. It beats
// msgpackr by spelling each key once, and leaves to it all that JSON could not hold.

import { MAX_DEPTH } from "../core/abi";
import { checkSize } from "../core/limits";
import { notPlainData, pack } from "./pack";

/** A key's bytes as words, and the key that came after it last time, as it mostly will again. */
interface Key {
  text: string;
  words: number[];
  length: number;
  next: Key | undefined;
}

const FIRST_BYTES = 2 ** 16;
const RETAINED_BYTES = 2 ** 24;
const SHORT_STRING = 64;
const MAX_KEYS = 4096;
/** Room for a short key and a short value. */
const SLACK = 4 * SHORT_STRING;

let bytes = Buffer.allocUnsafeSlow(FIRST_BYTES);
let view = new DataView(bytes.buffer);
let limit = FIRST_BYTES - SLACK;
let keys = new Map<string, Key>();
let lastKey: Key = { text: "", words: [], length: 0, next: undefined };

/** The bytes last until the next call. */
export function packPlain(value: unknown): Uint8Array {
  if (bytes.length > RETAINED_BYTES) resize(FIRST_BYTES, 0);
  const length = write(value, 0, 0);
  return bytes.subarray(0, length);
}

function resize(size: number, used: number): void {
  const old = bytes;
  bytes = Buffer.allocUnsafeSlow(size);
  old.copy(bytes, 0, 0, used);
  view = new DataView(bytes.buffer);
  limit = size - SLACK;
}

function makeRoom(at: number, length: number): void {
  if (at + length <= limit) return;
  checkSize(at);
  resize(2 * (at + length + SLACK), at);
}

/** Each writer takes the offset to write at, and returns the one after. */
function write(value: unknown, at: number, depth: number): number {
  if (at > limit) makeRoom(at, 0);
  if (typeof value === "string") return writeString(value, at);
  if (typeof value === "number") return writeNumber(value, at);
  if (typeof value === "boolean" || value == null) {
    bytes[at] = value == null ? 0xc0 : value ? 0xc3 : 0xc2;
    return at + 1;
  }
  if (depth > MAX_DEPTH) throw notPlainData();
  if (Array.isArray(value)) return writeArray(value, at, depth + 1);
  if (value.constructor === Object) return writeObject(value as Record<string, unknown>, at, depth + 1);
  const packed = pack(value);
  makeRoom(at, packed.length);
  bytes.set(packed, at);
  return at + packed.length;
}

function writeNumber(value: number, at: number): number {
  bytes[at] = 0xcb;
  view.setFloat64(at + 1, value);
  return at + 9;
}

function writeString(text: string, at: number): number {
  const { length } = text;
  if (length > SHORT_STRING) return writeAnyString(text, at);
  const target = bytes;
  const start = length < 32 ? at + 1 : at + 2;
  let seen = 0;
  for (let index = 0; index < length; index++) seen |= target[start + index] = text.charCodeAt(index);
  if (seen > 0x7f) return writeAnyString(text, at);
  target[start - 1] = length;
  target[at] = length < 32 ? 0xa0 | length : 0xd9;
  return start + length;
}

function writeAnyString(text: string, at: number): number {
  makeRoom(at, 5 + 3 * text.length);
  const length = bytes.write(text, at + 5);
  bytes[at] = 0xdb;
  view.setUint32(at + 1, length);
  return at + 5 + length;
}

function writeArray(elements: unknown[], at: number, depth: number): number {
  const { length } = elements;
  bytes[at++] = length < 16 ? 0x90 | length : 0xdd;
  if (length >= 16) view.setUint32((at += 4) - 4, length);
  for (let index = 0; index < length; index++) at = write(elements[index], at, depth);
  return at;
}

function writeObject(object: Record<string, unknown>, start: number, depth: number): number {
  let at = start + 5;
  let count = 0;
  for (const key in object) {
    if (!Object.prototype.hasOwnProperty.call(object, key)) continue;
    at = writeKey(key, at);
    const value = object[key];
    at = typeof value === "string" ? writeString(value, at) : write(value, at, depth);
    count++;
  }
  bytes[start] = 0xdf;
  view.setUint32(start + 1, count);
  return at;
}

function writeKey(text: string, at: number): number {
  if (at > limit) makeRoom(at, 0);
  const key = lastKey.next?.text === text ? lastKey.next : keyFor(text, at);
  if (!key) return writeString(text, at);
  const { words } = (lastKey = key);
  for (let index = 0; index < words.length; index++) view.setInt32(at + 4 * index, words[index] ?? 0, true);
  return at + key.length;
}

function keyFor(text: string, at: number): Key | undefined {
  let key = keys.get(text);
  if (!key) {
    if (text.length > SHORT_STRING / 2) return undefined;
    if (keys.size === MAX_KEYS) keys = new Map();
    const length = writeString(text, at) - at;
    const words = Array.from({ length: Math.ceil(length / 4) }, (_, index) =>
      view.getInt32(at + 4 * index, true),
    );
    keys.set(text, (key = { text, words, length, next: undefined }));
  }
  return (lastKey.next = key);
}
