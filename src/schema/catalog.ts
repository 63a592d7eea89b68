import { own } from "../base/objects";
import { type CompiledResource, compileResource } from "./compile";
import { type ResolvedBlock, resolveResource } from "./resolve";
import type { Sketch } from "./sketch";
import type { ResourceSchema, Schema } from "./types";
import { schemaError } from "./validate";
import { majorOf } from "./version";

/** A provider's schema, whose resource types may be loaded one at a time. */
export interface SchemaSource {
  readonly provider: string;
  readonly version?: string | undefined;
  readonly complete?: boolean | undefined;
  resource(token: string): ResourceSchema | undefined;
}

export interface CatalogEntry {
  type: CompiledResource;
  resource: ResourceSchema;
  resolved: ResolvedBlock;
  schema: SchemaSource;
  /** The newest major version of its provider that the schema may judge. */
  major: number;
  /** Left for the first `strip` to fill in. */
  sketch?: Sketch;
}

const ANY_MAJOR = 0xffffffff;

/** Valid schemas, one for each provider. A resource type is compiled when it is first asked for. */
export class Catalog {
  private readonly sources: SchemaSource[];
  private readonly compiled = new Map<string, CatalogEntry>();

  constructor(schemas: readonly (Schema | SchemaSource)[]) {
    this.sources = schemas.map(sourceOf);
    const providers = new Set<string>();
    for (const { provider } of schemas) {
      if (providers.has(provider)) {
        throw schemaError(["provider"], `a second schema for "${provider}": give only the target version's`);
      }
      providers.add(provider);
    }
  }

  covers(provider: string): boolean {
    return this.sources.some((source) => source.provider === provider);
  }

  find(token: string): CatalogEntry | undefined {
    return this.compiled.get(token) ?? this.compile(token);
  }

  private compile(token: string): CatalogEntry | undefined {
    for (const schema of this.sources) {
      const resource = schema.resource(token);
      if (!resource) continue;
      const resolved = resolveResource(resource.attributes, schema.complete ?? false, token);
      const type = compileResource(token, resource.attributes, resolved.complete);
      const major = schema.version ? majorOf(schema.version) : ANY_MAJOR;
      const entry = { type, resource, resolved, schema, major };
      this.compiled.set(token, entry);
      return entry;
    }
    return undefined;
  }
}

function sourceOf(schema: Schema | SchemaSource): SchemaSource {
  if ("resource" in schema) return schema;
  const { provider, version, complete, resources } = schema;
  return { provider, version, complete, resource: (token) => own(resources, token) };
}
