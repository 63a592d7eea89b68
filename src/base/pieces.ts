const PIECE_LENGTH = 2 ** 18;

/** Text that may be too long for one string, as UTF-8 in pieces that are each worth a write. */
export function* inPieces(texts: Iterable<string>): Generator<Buffer> {
  let piece = "";
  for (const text of texts) {
    if ((piece += text).length < PIECE_LENGTH) continue;
    yield Buffer.from(piece);
    piece = "";
  }
  yield Buffer.from(piece);
}
