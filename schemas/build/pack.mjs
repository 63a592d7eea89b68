// Writes the file that src/schema/bundled.ts reads, and describes.

import { brotliCompressSync, constants } from "node:zlib";
import { majorOf } from "../../dist/schema/version.js";

/** Larger chunks compress better, and take longer to open. */
const CHUNK_CHARACTERS = 48_000;

const SECTIONS = {
  aliases: (schema) => schema.pulumi?.aliases ?? {},
  resources: (schema) => schema.resources,
  types: (schema) => schema.pulumi?.types ?? {},
};

/** `schemas` are one provider's, newest first. */
export function pack(schemas, quality = constants.BROTLI_MAX_QUALITY) {
  const groups = Object.keys(SECTIONS).flatMap((section) => groupsOf(section, schemas));
  const params = { [constants.BROTLI_PARAM_QUALITY]: quality };
  const bodies = groups.map(({ text }) => brotliCompressSync(text, { params }));
  let end = 0;
  const chunks = groups.map(({ key }, index) => [key, (end += bodies[index].length)]);
  const headings = schemas.map((schema) => ({ ...schema, resources: undefined, pulumi: undefined }));
  const header = Buffer.from(JSON.stringify({ format: 2, schemas: headings, chunks }));
  const length = Buffer.alloc(4);
  length.writeUInt32BE(header.length);
  return Buffer.concat([length, header, ...bodies]);
}

function groupsOf(section, schemas) {
  const entriesOf = SECTIONS[section];
  const groups = [];
  for (const token of [...new Set(schemas.flatMap((schema) => Object.keys(entriesOf(schema))))].sort()) {
    const key = `${section} ${token}`;
    const lines = schemas
      .filter((schema) => token in entriesOf(schema))
      .map((schema) => `${key}\t${majorOf(schema.version)}\t${JSON.stringify(entriesOf(schema)[token])}\n`)
      .join("");
    const last = groups.at(-1);
    if (last && last.text.length + lines.length <= CHUNK_CHARACTERS) last.text += lines;
    else groups.push({ key, text: lines });
  }
  return groups;
}
