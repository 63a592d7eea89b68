// The schemas that ship with destale. schemas/build/pack.mjs writes these files:
//
//   4 bytes   the length of the header, big-endian
//   header    JSON: a `Header`
//   chunks    Brotli, each some lines of `KEY tab MAJOR tab JSON`, sorted by key
//
// A key is a section's name and a type token, such as `types aws:s3/bucket:Bucket`.
// A provider's major versions share its chunks, since they differ little. A scan reads only the header,
// and the chunks of the types in the state.

import { readFileSync } from "node:fs";
import { brotliDecompressSync } from "node:zlib";
import { usage } from "../base/errors";
import { packageFile } from "../base/package";
import { remembered } from "../base/remembered";
import type { SchemaSource } from "./catalog";
import type { PulumiType, ResourceSchema, Schema } from "./types";
import { majorOf, parseRelease } from "./version";

export const BUNDLED_PROVIDERS: readonly string[] = ["aws", "azure", "azuread", "gcp"];

type Heading = Omit<Schema, "resources" | "pulumi"> & { version: string };

/** The parts of a schema that go by type token. */
interface Sections {
  resources: ResourceSchema;
  types: PulumiType;
  aliases: string;
}

interface Header {
  format: 2;
  /** Newest first. */
  schemas: Heading[];
  /** The first key in each chunk, and where the chunk ends, counted from the end of the header. */
  chunks: [key: string, end: number][];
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

  entry<Name extends keyof Sections>(
    section: Name,
    token: string,
    major: number,
  ): Sections[Name] | undefined {
    const key = `${section} ${token}`;
    const index = this.header.chunks.findLastIndex(([first]) => first <= key);
    if (index < 0) return undefined;
    const text = remembered(this.opened, index, () => this.chunk(index));
    const label = `\n${key}\t${major}\t`;
    const start = text.indexOf(label);
    if (start < 0 || token.includes("\n")) return undefined;
    return JSON.parse(text.slice(start + label.length, text.indexOf("\n", start + 1))) as Sections[Name];
  }

  section<Name extends keyof Sections>(section: Name, major: number): Record<string, Sections[Name]> {
    const prefix = `${section} `;
    const entries: Record<string, Sections[Name]> = {};
    for (const [index, [first]] of this.header.chunks.entries()) {
      if (!first.startsWith(prefix)) continue;
      for (const line of this.chunk(index).split("\n")) {
        const [key = "", itsMajor, json = ""] = line.split("\t");
        if (Number(itsMajor) === major)
          entries[key.slice(prefix.length)] = JSON.parse(json) as Sections[Name];
      }
    }
    return entries;
  }

  private chunk(index: number): string {
    const { chunks } = this.header;
    const bytes = this.body.subarray(chunks[index - 1]?.[1] ?? 0, chunks[index]?.[1]);
    return `\n${brotliDecompressSync(bytes, { chunkSize: 256 * 1024 }).toString()}`;
  }
}

const packs = new Map<string, Pack>();

function packOf(provider: string): Pack {
  return remembered(packs, provider, () => new Pack(provider));
}

/** One major version of a provider. Its file is read when it is first asked about. */
export class BundledSchema implements SchemaSource {
  readonly provider: string;
  /** The version in the name, such as `6` or `6.66.0`, if there was one. */
  readonly asked: string | undefined;
  /** A bundle lists every type of the provider's SDK. */
  readonly exhaustive = true;

  /** `aws` is the newest major version, and `aws@6` or `aws@6.66.0` another. */
  constructor(name: string) {
    const { name: provider = "", version: asked } = parseRelease(name);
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

  get standsForMajor(): boolean {
    return this.asked !== this.version;
  }

  /** The binaries and the SDK that it was made from. */
  get sources(): readonly string[] {
    return this.find()?.sources ?? [];
  }

  resource(token: string): ResourceSchema | undefined {
    return this.entry("resources", token);
  }

  pulumiType(token: string): PulumiType | undefined {
    return this.entry("types", token);
  }

  /** The type that has this token as an alias. */
  successor(token: string): string | undefined {
    return this.entry("aliases", token);
  }

  earlierTypes(token: string): PulumiType[] {
    const pack = packOf(this.provider);
    return pack.header.schemas
      .map(({ version }) => majorOf(version))
      .filter((major) => major < majorOf(this.version))
      .flatMap((major) => pack.entry("types", token, major) ?? []);
  }

  whole(): Schema {
    const { provider, exhaustive } = this;
    const [pack, major] = [packOf(provider), majorOf(this.version)];
    const pulumi = {
      exhaustive,
      types: pack.section("types", major),
      aliases: pack.section("aliases", major),
    };
    return { format: 1, provider, ...this.find(), resources: pack.section("resources", major), pulumi };
  }

  private entry<Name extends keyof Sections>(section: Name, token: string): Sections[Name] | undefined {
    const { provider } = this;
    if (!token.startsWith(`${provider}:`) && token !== `pulumi:providers:${provider}`) return undefined;
    return packOf(provider).entry(section, token, majorOf(this.version));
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

/** The bundled schema of that major version, or with no version the newest. */
export function bundleFor(provider: string, version: string | undefined): BundledSchema | undefined {
  if (!BUNDLED_PROVIDERS.includes(provider)) return undefined;
  if (version === undefined) return new BundledSchema(provider);
  const isBundled = packOf(provider).header.schemas.some(
    (each) => majorOf(each.version) === majorOf(version),
  );
  return isBundled ? new BundledSchema(`${provider}@${version}`) : undefined;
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
