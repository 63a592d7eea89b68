import { own } from "../base/objects";
import { remembered } from "../base/remembered";
import type { Path } from "../pulumi/property-paths";
import { packageOf } from "../pulumi/urn";
import { earlierTypesOf } from "./bundled";
import { type CompiledResource, layOutResource } from "./compile";
import { linked } from "./layout";
import type { Precompiled } from "./pack";
import { resolvedAt, type ResolvedBlock, resolveResource } from "./resolve";
import type { Sketch } from "./sketch";
import { type TargetType, targetTypeOf } from "./target";
import type { AttributeSchema, PulumiPackage, PulumiType, ResourceSchema, Schema } from "./types";
import { schemaError } from "./validate";

/** A provider's schema, whose resource types may be loaded one at a time. */
export interface SchemaSource
  extends
    Pick<Schema, "provider" | "version" | "complete">,
    Pick<PulumiPackage, "exhaustive" | "guides" | "probedVersion"> {
  /** The target is any later release of this major version, rather than this very one. */
  readonly standsForMajor?: boolean;
  /** The version that the user named, where a bundle stands in for it. */
  readonly asked?: string | undefined;
  resource(token: string): ResourceSchema | undefined;
  pulumiType(token: string): PulumiType | undefined;
  successor(token: string): string | undefined;
  /** What to use in place of a type that is gone and has no successor. */
  removalAdvice(token: string): string | undefined;
  /** The type in each earlier major version that has it, if the schema knows those. */
  earlierTypes?(token: string): PulumiType[];
  precompiled?(token: string): Precompiled | undefined;
}

/** One resource type. Where its source has it compiled, its JSON is parsed only when a caller asks for more. */
export class CatalogEntry {
  readonly type: CompiledResource;
  /** Left for the first `strip` to fill in. */
  sketch?: Sketch;
  private parsed?: ResourceSchema;
  private offsets?: ReadonlyMap<AttributeSchema, number>;

  constructor(
    readonly schema: SchemaSource,
    private readonly token: string,
    unlinked?: Uint8Array,
  ) {
    const byId: (AttributeSchema | undefined)[] = [];
    this.type = {
      ...linked(unlinked ?? this.layOut().layout.unlinked()),
      attributeOf: (id, steps) => (id ? (byId[id] ??= this.namedAt(steps)) : undefined),
    };
  }

  get resource(): ResourceSchema {
    return (this.parsed ??= this.schema.resource(this.token) ?? { attributes: {} });
  }

  get resolved(): ResolvedBlock {
    return resolveResource(this.resource.attributes, this.schema.complete ?? false, this.token);
  }

  /** Where an attribute's record lies in the compiled type. Only a hash of a set needs to know. */
  offsetOf(attribute: AttributeSchema): number | undefined {
    return (this.offsets ??= this.layOut().offsets).get(attribute);
  }

  /** There is none where the last key is an alias. */
  private namedAt(steps: Path): AttributeSchema | undefined {
    const found = resolvedAt(this.resolved, steps);
    return found?.name === steps.at(-1) ? found?.schema : undefined;
  }

  private layOut() {
    const { schema, token, resource } = this;
    const { attributes, upgrades } = resource;
    const isFramework = schema.pulumiType(token)?.builtOn === "framework";
    return layOutResource(token, attributes, schema.complete ?? false, { upgrades, isFramework });
  }
}

/** Valid schemas, one for each provider. A resource type is compiled when it is first asked for. */
export class Catalog {
  private readonly sources: SchemaSource[];
  private readonly compiled = new Map<string, CatalogEntry | undefined>();
  private readonly targets = new Map<string, TargetType>();

  constructor(schemas: readonly (Schema | SchemaSource)[]) {
    this.sources = schemas.map(sourceOf);
    const twice = schemas.map(({ provider }) => provider).find((name, at, all) => all.indexOf(name) < at);
    if (twice)
      throw schemaError(["provider"], `a second schema for "${twice}": give only the target version's`);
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
    return remembered(this.targets, token, () => {
      const schema = this.schemaFor(token);
      return schema ? targetTypeOf(token, schema, this.find(token)) : { removed: false };
    });
  }

  private compile(token: string): CatalogEntry | undefined {
    for (const schema of this.sources) {
      const unlinked = schema.precompiled?.(token)?.resource;
      if (unlinked ? unlinked.length > 0 : schema.resource(token))
        return new CatalogEntry(schema, token, unlinked);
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
    removalAdvice: (token) => own(pulumi?.removedTypes ?? {}, token),
    earlierTypes: pulumi?.bundled ? (token) => earlierTypesOf(schema, token) : undefined,
    guides: pulumi?.guides,
    probedVersion: pulumi?.probedVersion,
  };
}
