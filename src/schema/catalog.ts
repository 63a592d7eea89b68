import { own } from "../base/objects";
import { remembered } from "../base/remembered";
import { packageOf } from "../pulumi/urn";
import { type CompiledResource, compileResource } from "./compile";
import { type ResolvedBlock, resolveResource } from "./resolve";
import type { Sketch } from "./sketch";
import { type PulumiFacts, type TargetType, targetTypeOf } from "./target";
import type { ResourceSchema, Schema } from "./types";
import { schemaError } from "./validate";
import { majorOf } from "./version";

/** A provider's schema, whose resource types may be loaded one at a time. */
export interface SchemaSource extends PulumiFacts {
  readonly provider: string;
  readonly version?: string | undefined;
  /** The target is any later release of this major version, rather than this very one. */
  readonly standsForMajor?: boolean;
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
  private readonly compiled = new Map<string, CatalogEntry | undefined>();
  private readonly targets = new Map<string, TargetType>();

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
    let entry = this.compiled.get(token);
    if (!entry && !this.compiled.has(token)) this.compiled.set(token, (entry = this.compile(token)));
    return entry;
  }

  /** The schema that a type is judged by, whether or not it lists the type. */
  schemaFor(token: string): SchemaSource | undefined {
    const provider = packageOf(token);
    return this.find(token)?.schema ?? this.sources.find((source) => source.provider === provider);
  }

  targetOf(token: string): TargetType {
    return remembered(this.targets, token, () =>
      targetTypeOf(token, this.schemaFor(token) ?? {}, this.find(token)),
    );
  }

  private compile(token: string): CatalogEntry | undefined {
    for (const schema of this.sources) {
      const resource = schema.resource(token);
      if (!resource) continue;
      const resolved = resolveResource(resource.attributes, schema.complete ?? false, token);
      const type = compileResource(token, resource.attributes, resolved.complete, resource.upgrades);
      const major = schema.version ? majorOf(schema.version) : ANY_MAJOR;
      return { type, resource, resolved, schema, major };
    }
    return undefined;
  }
}

function sourceOf(schema: Schema | SchemaSource): SchemaSource {
  if ("resource" in schema) return schema;
  const { provider, version, complete, resources, pulumi } = schema;
  return {
    provider,
    version,
    complete,
    exhaustive: pulumi?.exhaustive,
    resource: (token) => own(resources, token),
    pulumiType: (token) => own(pulumi?.types ?? {}, token),
    successor: (token) => own(pulumi?.aliases ?? {}, token),
  };
}
