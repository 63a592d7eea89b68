// Reads the file that holds one provider's bundled schemas. schemas/build/pack.mjs writes it:
//
//   4 bytes   the length of the header
//   header    JSON: a `Header`
//   chunks    Brotli, each some entries of one section, sorted by type token
//
// An entry is the lengths of its token and of its value, a bit for each major version that has this value, and then
// the token and the value. All numbers are four bytes, little-endian. A provider's major versions share its chunks,
// since they differ little. A scan opens only the chunks of the types that it meets.

import { readFileSync } from "node:fs";
import { brotliDecompressSync } from "node:zlib";
import { packageFile } from "../base/package";
import { remembered } from "../base/remembered";
import type { TypeFacts } from "./target";
import type { PulumiPackage, Schema } from "./types";

/** The values of `compiled` are those that `precompiledFrom` reads. All others are JSON. */
export type Section = "compiled" | "resources" | "types" | "aliases" | "removedTypes";

/** The parts of a schema that do not go by type token. */
export type Heading = Omit<Schema, "resources" | "pulumi"> & {
  version: string;
  pulumi: Pick<PulumiPackage, "guides" | "probedVersion">;
};

/** `start` and `end` count from the end of the header. `size` is that of its entries. */
type Chunk = [firstToken: string, start: number, end: number, size: number];

interface PackHeader {
  format: 3;
  /** Newest first. */
  schemas: Heading[];
  sections: Record<Section, Chunk[]>;
}

interface PackedEntry {
  token: string;
  majors: number;
  value: Buffer;
}

/** All that a scan needs of a type until it has to word a finding, so that it has no JSON to parse or compile. */
export interface Precompiled {
  facts: TypeFacts;
  /** These two are unlinked layouts. Each is empty where the schema does not describe that part of the type. */
  resource: Uint8Array;
  shapes: Uint8Array;
}

/** The bytes are two lengths, the facts as JSON, and the two layouts. */
export function precompiledFrom(bytes: Buffer): Precompiled {
  const resourceAt = 8 + bytes.readUInt32LE(0);
  const shapesAt = resourceAt + bytes.readUInt32LE(4);
  return {
    facts: JSON.parse(bytes.toString("utf8", 8, resourceAt)) as TypeFacts,
    resource: bytes.subarray(resourceAt, shapesAt),
    shapes: bytes.subarray(shapesAt),
  };
}

export class Pack {
  readonly schemas: readonly Heading[];
  private readonly sections: PackHeader["sections"];
  private readonly body: Buffer;
  private readonly opened = new Map<Chunk, PackedEntry[]>();

  constructor(provider: string) {
    const bytes = readFileSync(packageFile(`schemas/${provider}.bin`));
    const end = 4 + bytes.readUInt32LE(0);
    ({ schemas: this.schemas, sections: this.sections } = JSON.parse(
      bytes.toString("utf8", 4, end),
    ) as PackHeader);
    this.body = bytes.subarray(end);
  }

  value(section: Section, token: string, major: number): Buffer | undefined {
    const chunk = this.sections[section].findLast((each) => each[0] <= token);
    const entries = chunk && remembered(this.opened, chunk, () => this.entriesOf(chunk));
    return entries?.find((entry) => entry.token === token && entry.majors & (1 << major))?.value;
  }

  /** A whole section of JSON, by token. */
  parsed<T>(section: Section, major: number): Record<string, T> {
    const entries = this.sections[section]
      .flatMap((chunk) => this.entriesOf(chunk))
      .filter(({ majors }) => majors & (1 << major));
    return Object.fromEntries(entries.map(({ token, value }) => [token, JSON.parse(value.toString()) as T]));
  }

  private entriesOf([, start, end, size]: Chunk): PackedEntry[] {
    // With room for all of it and a byte more, the output needs no second buffer.
    const bytes = brotliDecompressSync(this.body.subarray(start, end), { chunkSize: Math.max(size + 1, 64) });
    const entries: PackedEntry[] = [];
    for (let at = 0; at < bytes.length;) {
      const valueAt = at + 12 + bytes.readUInt32LE(at);
      const next = valueAt + bytes.readUInt32LE(at + 4);
      const token = bytes.toString("utf8", at + 12, valueAt);
      entries.push({ token, majors: bytes.readUInt32LE(at + 8), value: bytes.subarray(valueAt, next) });
      at = next;
    }
    return entries;
  }
}
