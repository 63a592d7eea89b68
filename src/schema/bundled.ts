// The schemas that ship with destale.

import { usage } from "../base/errors";
import { remembered } from "../base/remembered";
import { packageOf } from "../pulumi/urn";
import type { SchemaSource } from "./catalog";
import { type Heading, Pack, type Precompiled, precompiledFrom, type Section } from "./pack";
import type { Guide, PulumiPackage, PulumiType, ResourceSchema, Schema } from "./types";
import { majorOf, parseRelease } from "./version";

export const BUNDLED_PROVIDERS: readonly string[] = [
  "aws",
  "azure",
  "azuread",
  "cloudflare",
  "gcp",
  "random",
  "tls",
];

const packs = new Map<string, Pack>();
const packOf = (provider: string): Pack => remembered(packs, provider, () => new Pack(provider));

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

  get guides(): readonly Guide[] | undefined {
    return this.find()?.pulumi.guides;
  }

  get probedVersion(): string | undefined {
    return this.find()?.pulumi.probedVersion;
  }

  precompiled(token: string): Precompiled | undefined {
    const bytes = this.value("compiled", token);
    return bytes && precompiledFrom(bytes);
  }

  resource(token: string): ResourceSchema | undefined {
    return this.parsed("resources", token);
  }

  pulumiType(token: string): PulumiType | undefined {
    return this.parsed("types", token);
  }

  successor(token: string): string | undefined {
    return this.parsed("aliases", token);
  }

  removalAdvice(token: string): string | undefined {
    return this.parsed("removedTypes", token);
  }

  earlierTypes(token: string): PulumiType[] {
    return earlierTypesOf(this, token);
  }

  whole(): Schema {
    const { provider, exhaustive } = this;
    const [pack, major, heading] = [packOf(provider), majorOf(this.version), this.find()];
    const pulumi: PulumiPackage = {
      exhaustive,
      bundled: true,
      types: pack.parsed("types", major),
      aliases: pack.parsed("aliases", major),
      removedTypes: pack.parsed("removedTypes", major),
      ...structuredClone(heading?.pulumi),
    };
    return { format: 1, provider, ...heading, resources: pack.parsed("resources", major), pulumi };
  }

  /** Another provider's token does not open the file. */
  private value(section: Section, token: string): Buffer | undefined {
    if (packageOf(token) !== this.provider) return undefined;
    return packOf(this.provider).value(section, token, majorOf(this.version));
  }

  private parsed<T>(section: Section, token: string): T | undefined {
    const bytes = this.value(section, token);
    return bytes && (JSON.parse(bytes.toString()) as T);
  }

  private find(): Heading | undefined {
    const { asked } = this;
    const { schemas } = packOf(this.provider);
    return schemas.find(({ version }) => asked === undefined || majorOf(version) === majorOf(asked));
  }
}

/** One for each major version, newest first. */
export function bundlesOf(provider: string): BundledSchema[] {
  const headings = BUNDLED_PROVIDERS.includes(provider) ? packOf(provider).schemas : [];
  return headings.map(({ version }) => new BundledSchema(`${provider}@${majorOf(version)}`));
}

/** The type in each bundled major version before the schema's that has it, newest first. */
export function earlierTypesOf(
  { provider, version = "" }: Pick<Schema, "provider" | "version">,
  token: string,
): PulumiType[] {
  const earlier = bundlesOf(provider).filter((bundle) => majorOf(bundle.version) < majorOf(version));
  return earlier.flatMap((bundle) => bundle.pulumiType(token) ?? []);
}

/** Such as `aws@7`, with each provider's newest first. */
export function bundledNames(): string[] {
  return BUNDLED_PROVIDERS.flatMap(bundlesOf).map(({ provider, asked }) => `${provider}@${asked}`);
}

/** The bundled schema of that major version, or with no version the newest. */
export function bundleFor(provider: string, version: string | undefined): BundledSchema | undefined {
  if (!BUNDLED_PROVIDERS.includes(provider)) return undefined;
  if (version === undefined) return new BundledSchema(provider);
  const isBundled = packOf(provider).schemas.some((each) => majorOf(each.version) === majorOf(version));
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
