// Writes the file that src/schema/pack.ts reads, and describes.

import { brotliCompressSync, constants } from "node:zlib";
import { layOutResource } from "../../dist/schema/compile.js";
import { factsOf, shapesOf } from "../../dist/schema/target.js";
import { majorOf } from "../../dist/schema/version.js";

const json = (value) => Buffer.from(JSON.stringify(value));
const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
const asJson = (record = {}) => Object.entries(record).map(([token, value]) => [token, json(value)]);

/** Larger chunks compress better, and take longer to open. Every scan opens the compiled ones. */
const SECTIONS = {
  compiled: { size: 96_000, entriesOf: compiledTypes },
  resources: { size: 200_000, entriesOf: ({ resources }) => asJson(resources) },
  types: { size: 200_000, entriesOf: ({ pulumi }) => asJson(pulumi.types) },
  aliases: { size: 200_000, entriesOf: ({ pulumi }) => asJson(pulumi.aliases) },
  removedTypes: { size: 200_000, entriesOf: ({ pulumi }) => asJson(pulumi.removedTypes) },
};

/** In the form that `precompiledFrom` in src/schema/pack.ts reads. */
function compiledTypes({ resources, pulumi: { types } }) {
  return Object.keys({ ...resources, ...types }).map((token) => {
    const [resource, type] = [resources[token], types[token]];
    const none = Buffer.alloc(0);
    const facts = json(type ? factsOf(type) : {});
    const isFramework = type?.builtOn === "framework";
    const records = resource
      ? layOutResource(token, resource.attributes, false, { isFramework }).layout.unlinked()
      : none;
    const shapes = type ? shapesOf(token, type).unlinked() : none;
    return [token, Buffer.concat([words(facts.length, records.length), facts, records, shapes])];
  });
}

/** `schemas` are one provider's, newest first. */
export function pack(schemas, quality = constants.BROTLI_MAX_QUALITY) {
  const params = { [constants.BROTLI_PARAM_QUALITY]: quality };
  const bodies = [];
  let end = 0;
  const sections = {};
  for (const [name, section] of Object.entries(SECTIONS)) {
    sections[name] = groupsOf(section, schemas).map(({ token, parts }) => {
      const bytes = Buffer.concat(parts);
      bodies.push(brotliCompressSync(bytes, { params }));
      return [token, end, (end += bodies.at(-1).length), bytes.length];
    });
  }
  const headings = schemas.map(({ pulumi: { guides, probedVersion }, ...schema }) => ({
    ...schema,
    resources: undefined,
    pulumi: { guides, probedVersion },
  }));
  const header = json({ format: 3, schemas: headings, sections });
  return Buffer.concat([words(header.length), header, ...bodies]);
}

function groupsOf({ size, entriesOf }, schemas) {
  const byToken = new Map();
  for (const schema of schemas) {
    for (const [token, value] of entriesOf(schema)) {
      const values = byToken.get(token) ?? [];
      if (!values.some((each) => each.value.equals(value))) values.push({ value, majors: 0 });
      values.find((each) => each.value.equals(value)).majors |= 1 << majorOf(schema.version);
      byToken.set(token, values);
    }
  }
  const groups = [];
  for (const token of [...byToken.keys()].sort()) {
    const key = Buffer.from(token);
    const entries = Buffer.concat(
      byToken
        .get(token)
        .flatMap(({ value, majors }) => [words(key.length, value.length, majors), key, value]),
    );
    if (!(groups.at(-1)?.length + entries.length <= size)) groups.push({ token, parts: [], length: 0 });
    groups.at(-1).parts.push(entries);
    groups.at(-1).length += entries.length;
  }
  return groups;
}
