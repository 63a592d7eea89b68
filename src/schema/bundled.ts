// The schemas that ship with destale. schemas/build/pack.mjs writes these files:
//
//   4 bytes   the length of the header, big-endian
//   header    JSON: a `Header`
//   chunks    Brotli, each some lines of `TOKEN tab MAJOR tab RESOURCE-AS-JSON`, sorted by token
//
// A provider's major versions share its chunks, since they differ little. A scan reads only the header,
// and the chunks of the types in the state.

import { readFileSync } from "node:fs";
import { brotliDecompressSync } from "node:zlib";
import { usage } from "../base/errors";
import { packageFile } from "../base/package";
import type { SchemaSource } from "./catalog";
import type { ResourceSchema, Schema } from "./types";
import { majorOf } from "./version";

export const BUNDLED_PROVIDERS: readonly string[] = ["aws", "azure", "gcp"];

type Heading = Omit<Schema, "resources"> & { version: string };

interface Header {
  format: 1;
  /** Newest first. */
  schemas: Heading[];
  /** The first token in each chunk, and where the chunk ends, counted from the end of the header. */
  chunks: [token: string, end: number][];
}

class Pack {
  readonly header: Header;
  private readonly body: Buffer;
  private readonly opened = new Map<number, string>();

  constructor(provider: string) {
    const bytes = readFileSync(packageFile(`schemas/${provider}.bin`));
    const end = 4 + bytes.readUInt32BE(0);
    this.header = JSON.parse(bytes.toString("utf8", 4, end)) as Header;
    this.body = bytes.subarray(end);
  }

  resource(token: string, major: number): ResourceSchema | undefined {
    const index = this.header.chunks.findLastIndex(([first]) => first <= token);
    if (index < 0) return undefined;
    const text = this.opened.get(index) ?? this.chunk(index);
    this.opened.set(index, text);
    const label = `\n${token}\t${major}\t`;
    const start = text.indexOf(label);
    if (start < 0 || token.includes("\n")) return undefined;
    return JSON.parse(text.slice(start + label.length, text.indexOf("\n", start + 1))) as ResourceSchema;
  }

  resources(major: number): Schema["resources"] {
    const lines = this.header.chunks.flatMap((_, index) => this.chunk(index).split("\n"));
    const resources: Record<string, ResourceSchema> = {};
    for (const [token = "", itsMajor, json = ""] of lines.map((line) => line.split("\t"))) {
      if (Number(itsMajor) === major) resources[token] = JSON.parse(json) as ResourceSchema;
    }
    return resources;
  }

  private chunk(index: number): string {
    const { chunks } = this.header;
    const bytes = this.body.subarray(chunks[index - 1]?.[1] ?? 0, chunks[index]?.[1]);
    return `\n${brotliDecompressSync(bytes, { chunkSize: 256 * 1024 }).toString()}`;
  }
}

const packs = new Map<string, Pack>();

function packOf(provider: string): Pack {
  const pack = packs.get(provider) ?? new Pack(provider);
  packs.set(provider, pack);
  return pack;
}

/** One major version of a provider. Its file is read when it is first asked about. */
export class BundledSchema implements SchemaSource {
  readonly provider: string;
  /** The version in the name, such as `6` or `6.66.0`, if there was one. */
  readonly asked: string | undefined;

  /** `aws` is the newest major version, and `aws@6` or `aws@6.66.0` another. */
  constructor(name: string) {
    const [, provider = "", asked] = /^([^@]+)(?:@v?(\d+(?:\.[\w.+-]+)?))?$/.exec(name) ?? [];
    this.provider = provider;
    this.asked = asked;
    if (!BUNDLED_PROVIDERS.includes(provider) || (asked && !this.find())) {
      const others = "For any other, `destale schema probe` makes a schema file";
      throw usage(`no schema is bundled for "${name}": there are ${bundledNames().join(", ")}. ${others}`);
    }
  }

  /** The version of the Pulumi provider that it describes. */
  get version(): string {
    return this.find()?.version ?? "";
  }

  /** The binaries and the SDK that it was made from. */
  get sources(): readonly string[] {
    return this.find()?.sources ?? [];
  }

  resource(token: string): ResourceSchema | undefined {
    if (!token.startsWith(`${this.provider}:`)) return undefined;
    return packOf(this.provider).resource(token, majorOf(this.version));
  }

  whole(): Schema {
    const { provider, version } = this;
    return { format: 1, provider, ...this.find(), resources: packOf(provider).resources(majorOf(version)) };
  }

  private find(): Heading | undefined {
    const { asked } = this;
    const { schemas } = packOf(this.provider).header;
    return schemas.find(({ version }) => asked === undefined || majorOf(version) === majorOf(asked));
  }
}

/** Such as `aws@7`, with each provider's newest first. */
export function bundledNames(): string[] {
  return BUNDLED_PROVIDERS.flatMap((provider) =>
    packOf(provider).header.schemas.map(({ version }) => `${provider}@${majorOf(version)}`),
  );
}

/** A bundled schema, whole: `aws` for the newest major version, or `aws@6`. */
export function bundledSchema(name: string): Schema {
  return new BundledSchema(name).whole();
}

/** One for each bundled provider that no other schema covers: the one named in `to`, or else its newest. */
export function bundledSources(to: readonly string[] = [], covered: readonly string[] = []): BundledSchema[] {
  const chosen = new Map<string, BundledSchema>();
  for (const name of to) {
    const schema = new BundledSchema(name);
    if (chosen.has(schema.provider) || covered.includes(schema.provider)) {
      throw usage(`${name} is a second schema for "${schema.provider}": give only one`);
    }
    chosen.set(schema.provider, schema);
  }
  const open = BUNDLED_PROVIDERS.filter((provider) => !covered.includes(provider));
  return open.map((provider) => chosen.get(provider) ?? new BundledSchema(provider));
}
