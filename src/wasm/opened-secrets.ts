// Secrets that the host decrypted for the core. Their plaintexts lie in its memory, past the input.

import { editedSlices, type Edits } from "./edits";

/** All four are offsets from the start of the input. */
export interface OpenedSecret {
  start: number;
  end: number;
  plaintextStart: number;
  plaintextEnd: number;
}

/** As `editedSlices`, for a document that `memory` starts with. Only edited secrets are sealed again. */
export function resealedSlices(
  memory: Uint8Array,
  length: number,
  edits: Edits,
  secrets: readonly OpenedSecret[],
  seal: (plaintext: Uint8Array) => string,
): Uint8Array[] {
  const runs: Uint8Array[][] = [];
  let from = 0;
  let next = 0;
  const takeEdits = (low: number, high: number): Edits => {
    const first = next;
    for (let at; (at = edits[next]) !== undefined && at >= low && at < high;) next += 2;
    return edits.slice(first, next);
  };
  let outside = takeEdits(0, length);
  for (const { start, end, plaintextStart, plaintextEnd } of secrets) {
    const inside = takeEdits(plaintextStart, plaintextEnd);
    if (inside.length === 0) continue;
    const plaintext = Buffer.concat(editedSlices(memory, inside, plaintextStart, plaintextEnd));
    runs.push(editedSlices(memory, outside, from, start), [Buffer.from(JSON.stringify(seal(plaintext)))]);
    from = end;
    outside = takeEdits(0, length);
  }
  runs.push(editedSlices(memory, outside, from, length));
  return runs.flat();
}
