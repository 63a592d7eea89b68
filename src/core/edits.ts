import { EditField } from "./abi";

/** The edited document, as slices of the input and the few bytes that edits insert. */
export function editedSlices(
  input: Uint8Array,
  edits: Uint32Array,
  from = 0,
  to = input.length,
): Uint8Array[] {
  const slices: Uint8Array[] = [];
  for (let at = 0; at < edits.length; at += EditField.Words) {
    const start = edits[at + EditField.Start] ?? 0;
    if (start > from) slices.push(input.subarray(from, start));
    const width = edits[at + EditField.Width] ?? 0;
    if (width > 0) {
      const inserted = Buffer.allocUnsafe(width);
      inserted.writeUIntBE(edits[at + EditField.Value] ?? 0, 0, width);
      slices.push(inserted);
    }
    from = edits[at + EditField.End] ?? 0;
  }
  slices.push(input.subarray(from, to));
  return slices;
}
