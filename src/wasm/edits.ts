import { EditField, Header } from "./abi";
import type { CoreMemory, MemorySpan } from "./memory";

/** What to cut from a JSON document: a start, an end, the next start and so on, in document order. */
export type Edits = readonly number[];

/** An edited JSON document, as slices of the input. */
export function editedSlices(input: Uint8Array, edits: Edits, from = 0, to = input.length): Uint8Array[] {
  const { buffer, byteOffset } = input;
  const slices: Uint8Array[] = [];
  for (let at = 0; at < edits.length; at += 2) {
    const start = edits[at] ?? 0;
    if (start > from) slices.push(new Uint8Array(buffer, byteOffset + from, start - from));
    from = edits[at + 1] ?? 0;
  }
  slices.push(new Uint8Array(buffer, byteOffset + from, to - from));
  return slices;
}

/** Makes the last walk's edits in the core's own copy of a msgpack input, which they never lengthen. */
export function editInPlace(memory: CoreMemory, input: MemorySpan): Buffer {
  const { bytes, words } = memory;
  const first = memory.firstWordOf(Header.Edits);
  const last = first + memory.countOf(Header.Edits) * EditField.Words;
  let [from, to] = [input.at, input.at];
  const keepUntil = (end: number): void => {
    if (to < from) bytes.copyWithin(to, from, end);
    to += end - from;
  };
  for (let at = first; at < last; at += EditField.Words) {
    keepUntil(words[at + EditField.Start] ?? 0);
    const width = words[at + EditField.Width] ?? 0;
    if (width > 0) to = bytes.writeUIntBE(words[at + EditField.Value] ?? 0, to, width);
    from = words[at + EditField.End] ?? 0;
  }
  keepUntil(input.at + input.length);
  return memory.view({ at: input.at, length: to - input.at });
}

/** The slices as one buffer: the start of `into`, if that is given and has room. */
export function joined(slices: readonly Uint8Array[], into?: Uint8Array): Buffer {
  const length = slices.reduce((sum, slice) => sum + slice.length, 0);
  const whole =
    into && into.length >= length
      ? Buffer.from(into.buffer, into.byteOffset, length)
      : Buffer.allocUnsafe(length);
  let at = 0;
  for (const slice of slices) {
    whole.set(slice, at);
    at += slice.length;
  }
  return whole;
}
