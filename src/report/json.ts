import { printable } from "../base/printable";
import type { Report } from "../fleet/types";

const PIECE_LENGTH = 2 ** 18;

/** A report as JSON with a line for each stack, in pieces, since a fleet's may not fit one string. */
export function* jsonPieces({ stacks, ...rest }: Report): Generator<string> {
  let piece = `${JSON.stringify(rest).slice(0, -1)},"stacks":[`;
  for (const [index, stack] of stacks.entries()) {
    piece += `${index > 0 ? "," : ""}\n${JSON.stringify(stack)}`;
    if (piece.length < PIECE_LENGTH) continue;
    yield harmless(piece);
    piece = "";
  }
  yield `${harmless(piece)}\n]}\n`;
}

/** JSON escapes only the first 32 of the characters that a terminal acts on. */
function harmless(json: string): string {
  return json.replace(/[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g, printable);
}
