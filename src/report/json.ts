import { printableJson } from "../base/printable";
import type { Report } from "../fleet/types";

const PIECE_LENGTH = 2 ** 18;

/** A report as JSON with a line for each stack, in pieces, since a fleet's may not fit one string. */
export function* jsonPieces({ stacks, ...rest }: Report): Generator<string> {
  let piece = `${printableJson(rest).slice(0, -1)},"stacks":[`;
  for (const [index, stack] of stacks.entries()) {
    piece += `${index > 0 ? "," : ""}\n${printableJson(stack)}`;
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = "";
  }
  yield `${piece}\n]}\n`;
}
