import type { Position } from "./errors";

const LINE_FEED = 0x0a;

/** Where a byte offset lies in UTF-8 text, as an editor shows it. */
export function positionOf(text: Uint8Array, offset: number): Position {
  const before = Buffer.from(text.buffer, text.byteOffset, offset);
  let line = 1;
  let lineStart = before[0] === 0xef && before[1] === 0xbb && before[2] === 0xbf ? 3 : 0;
  for (let at = before.indexOf(LINE_FEED); at >= 0; at = before.indexOf(LINE_FEED, at + 1)) {
    line++;
    lineStart = at + 1;
  }
  let column = 1;
  for (let at = lineStart; at < offset; at++) {
    if (((before[at] ?? 0) & 0xc0) !== 0x80) column++;
  }
  return { line, column };
}
