import { EditField } from "./abi";

/** EditField records, in document order. */
export type Edits = readonly number[];

/** The edited document, as slices of the input and the few bytes that edits insert. */
export function editedSlices(input: Uint8Array, edits: Edits, from = 0, to = input.length): Uint8Array[] {
  const { buffer, byteOffset } = input;
  const slices: Uint8Array[] = [];
  for (let at = 0; at < edits.length; at += EditField.Words) {
    const start = edits[at + EditField.Start] ?? 0;
    if (start > from) slices.push(new Uint8Array(buffer, byteOffset + from, start - from));
    const width = edits[at + EditField.Width] ?? 0;
    if (width > 0) {
      const inserted = Buffer.allocUnsafe(width);
      inserted.writeUIntBE(edits[at + EditField.Value] ?? 0, 0, width);
      slices.push(inserted);
    }
    from = edits[at + EditField.End] ?? 0;
  }
  slices.push(new Uint8Array(buffer, byteOffset + from, to - from));
  return slices;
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
