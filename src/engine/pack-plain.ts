// msgpack for plain data, where packing is most of the work: a diff of two large values. It beats
// msgpackr by spelling each key once, and leaves to it all that JSON could not hold.

import { MAX_DEPTH } from "../wasm/abi";
import { checkSize } from "../wasm/limits";
import { notPlainData, pack } from "./pack";

/** A key's bytes, and the key that came after it last time, as it mostly will again. */
interface Key {
  text: string;
  /** Eight bytes in each. UTF-8 never spells a NaN, which might not be copied exactly. */
  words: [number, number, number, number];
  length: number;
  next: Key | undefined;
}

const CHUNK_BYTES = 2 ** 16;
const RETAINED_BYTES = 2 ** 24;
const SHORT_STRING = 64;
const MAX_KEYS = 4096;
/** Past this, a short key and a short value may not fit. */
const LIMIT = CHUNK_BYTES - 4 * SHORT_STRING;

/** V8 writes fastest to a buffer that never changes, so all goes through this one on its way to `whole`. */
const chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);
const view = new DataView(chunk.buffer);
let whole = Buffer.alloc(0);
let wholeLength = 0;
let keys = new Map<string, Key>();
let lastKey: Key = { text: "", words: [0, 0, 0, 0], length: 0, next: undefined };

/** The bytes last until the next call. */
export function packPlain(value: unknown): Uint8Array {
  if (whole.length > RETAINED_BYTES) whole = Buffer.alloc(0);
  wholeLength = 0;
  const at = write(value, 0, 0);
  if (wholeLength === 0) return chunk.subarray(0, at);
  flush(at);
  return whole.subarray(0, wholeLength);
}

/** Empties the chunk, and leaves room in `whole` for `more` bytes after it. */
function flush(at: number, more = 0): 0 {
  checkSize(wholeLength);
  if (wholeLength + at + more > whole.length) {
    const old = whole;
    whole = Buffer.allocUnsafeSlow(2 * (wholeLength + at) + more);
    old.copy(whole, 0, 0, wholeLength);
  }
  wholeLength += chunk.copy(whole, wholeLength, 0, at);
  return 0;
}

/** Each writer takes the offset in the chunk to write at, and returns the one after. */
function write(value: unknown, at: number, depth: number): number {
  if (at > LIMIT) at = flush(at);
  if (typeof value === "string") return writeString(value, at);
  if (typeof value === "number") return writeNumber(value, at);
  if (typeof value === "boolean" || value == null) {
    chunk[at] = value == null ? 0xc0 : value ? 0xc3 : 0xc2;
    return at + 1;
  }
  if (depth > MAX_DEPTH) throw notPlainData();
  if (Array.isArray(value)) return writeArray(value, at, depth + 1);
  if (value.constructor === Object) return writeObject(value as Record<string, unknown>, at, depth + 1);
  return writeBytes(pack(value), at);
}

function writeBytes(bytes: Uint8Array, at: number): number {
  flush(at, bytes.length);
  whole.set(bytes, wholeLength);
  wholeLength += bytes.length;
  return 0;
}

function writeNumber(value: number, at: number): number {
  chunk[at] = 0xcb;
  view.setFloat64(at + 1, value);
  return at + 9;
}

function writeString(text: string, at: number): number {
  const { length } = text;
  if (length > SHORT_STRING) return writeAnyString(text, at);
  const start = length < 32 ? at + 1 : at + 2;
  let seen = 0;
  for (let index = 0; index < length; index++) seen |= chunk[start + index] = text.charCodeAt(index);
  if (seen > 0x7f) return writeAnyString(text, at);
  chunk[start - 1] = length;
  chunk[at] = length < 32 ? 0xa0 | length : 0xd9;
  return start + length;
}

function writeAnyString(text: string, at: number): number {
  const most = 5 + 3 * text.length;
  if (at + most <= LIMIT) return spell(text, chunk, at);
  flush(at, most);
  wholeLength = spell(text, whole, wholeLength);
  return 0;
}

function spell(text: string, target: Buffer, at: number): number {
  const length = target.write(text, at + 5);
  target[at] = 0xdb;
  return target.writeUInt32BE(length, at + 1) + length;
}

function writeArray(elements: unknown[], at: number, depth: number): number {
  const { length } = elements;
  chunk[at++] = length < 16 ? 0x90 | length : 0xdd;
  if (length >= 16) view.setUint32((at += 4) - 4, length);
  for (let index = 0; index < length; index++) at = write(elements[index], at, depth);
  return at;
}

function writeObject(object: Record<string, unknown>, at: number, depth: number): number {
  const countAt = wholeLength + at + 1;
  chunk[at] = 0xdf;
  at += 5;
  let count = 0;
  for (const key in object) {
    if (!Object.prototype.hasOwnProperty.call(object, key)) continue;
    at = writeKey(key, at);
    const value = object[key];
    at = typeof value === "string" ? writeString(value, at) : write(value, at, depth);
    count++;
  }
  if (countAt < wholeLength) whole.writeUInt32BE(count, countAt);
  else view.setUint32(countAt - wholeLength, count);
  return at;
}

function writeKey(text: string, at: number): number {
  if (at > LIMIT) at = flush(at);
  const key = lastKey.next?.text === text ? lastKey.next : keyFor(text);
  if (!key) return writeString(text, at);
  const { words } = (lastKey = key);
  view.setFloat64(at, words[0], true);
  view.setFloat64(at + 8, words[1], true);
  if (key.length > 16) {
    view.setFloat64(at + 16, words[2], true);
    view.setFloat64(at + 24, words[3], true);
  }
  return at + key.length;
}

function keyFor(text: string): Key | undefined {
  let key = keys.get(text);
  if (!key) {
    const length = Buffer.byteLength(text);
    if (length >= 32) return undefined;
    if (keys.size === MAX_KEYS) keys = new Map();
    const spelt = Buffer.alloc(32);
    spelt[0] = 0xa0 | spelt.write(text, 1);
    const words = [0, 8, 16, 24].map((at) => spelt.readDoubleLE(at)) as Key["words"];
    keys.set(text, (key = { text, words, length: 1 + length, next: undefined }));
  }
  return (lastKey.next = key);
}
