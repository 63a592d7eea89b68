import { own } from "../base/objects";
import { type CompiledResource, compileResource } from "./compile";
import type { Schema } from "./types";
import { schemaError } from "./validate";

export interface CatalogEntry {
  type: CompiledResource;
  schema: Schema;
  /** The newest major version of its provider that the schema may judge. */
  major: number;
}

const ANY_MAJOR = 0xffffffff;

/** Valid schemas, one for each provider. A resource type is compiled when it is first asked for. */
export class Catalog {
  private readonly compiled = new Map<string, CatalogEntry>();

  constructor(private readonly schemas: readonly Schema[]) {
    const providers = new Set<string>();
    for (const { provider } of schemas) {
      if (providers.has(provider)) {
        throw schemaError(["provider"], `a second schema for "${provider}": give only the target version's`);
      }
      providers.add(provider);
    }
  }

  covers(provider: string): boolean {
    return this.schemas.some((schema) => schema.provider === provider);
  }

  find(token: string): CatalogEntry | undefined {
    return this.compiled.get(token) ?? this.compile(token);
  }

  private compile(token: string): CatalogEntry | undefined {
    for (const schema of this.schemas) {
      const resource = own(schema.resources, token);
      if (!resource) continue;
      const type = compileResource(token, resource.attributes, schema.complete ?? false);
      const major = schema.version ? parseInt(schema.version.replace("v", ""), 10) : ANY_MAJOR;
      const entry = { type, schema, major };
      this.compiled.set(token, entry);
      return entry;
    }
    return undefined;
  }
}
