// Writes the file that src/schema/bundled.ts reads, and describes.

import { brotliCompressSync, constants } from "node:zlib";
import { majorOf } from "../../dist/schema/version.js";

/** Larger chunks compress better, and take longer to open. */
const CHUNK_CHARACTERS = 48_000;

/** `schemas` are one provider's, newest first. */
export function pack(schemas, quality = constants.BROTLI_MAX_QUALITY) {
  const tokens = [...new Set(schemas.flatMap(({ resources }) => Object.keys(resources)))].sort();
  const groups = [];
  for (const token of tokens) {
    const lines = schemas
      .filter(({ resources }) => token in resources)
      .map(({ version, resources }) => `${token}\t${majorOf(version)}\t${JSON.stringify(resources[token])}\n`)
      .join("");
    const last = groups.at(-1);
    if (last && last.text.length + lines.length <= CHUNK_CHARACTERS) last.text += lines;
    else groups.push({ token, text: lines });
  }

  const params = { [constants.BROTLI_PARAM_QUALITY]: quality };
  const bodies = groups.map(({ text }) => brotliCompressSync(text, { params }));
  let end = 0;
  const chunks = groups.map(({ token }, index) => [token, (end += bodies[index].length)]);
  const headings = schemas.map((schema) => ({ ...schema, resources: undefined }));
  const header = Buffer.from(JSON.stringify({ format: 1, schemas: headings, chunks }));
  const length = Buffer.alloc(4);
  length.writeUInt32BE(header.length);
  return Buffer.concat([length, header, ...bodies]);
}
