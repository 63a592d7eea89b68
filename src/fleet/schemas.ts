import { readFileSync } from "node:fs";
import { DestaleError, messageOf } from "../base/errors";
import { Catalog } from "../schema/catalog";
import { parseSchema } from "../schema/parse";
import type { Schema } from "../schema/types";

/** A schema that a run judged by, and where it came from. */
export interface SchemaUse {
  provider: string;
  version?: string;
  source: string;
}

/** The schemas that were asked for, in a form that can go to a worker. */
export interface SchemaChoice {
  given: { schema: Schema; source: string }[];
}

export function chooseSchemas(files: readonly string[]): SchemaChoice {
  const given = [...new Set(files)].map((source) => {
    try {
      return { schema: parseSchema(readFileSync(source)), source };
    } catch (error) {
      throw new DestaleError("invalid-schema", `${source}: ${messageOf(error)}`);
    }
  });
  return { given };
}

export function openCatalog({ given }: SchemaChoice): Catalog {
  return new Catalog(given.map(({ schema }) => schema));
}

export function describeSchemas({ given }: SchemaChoice): SchemaUse[] {
  return given.map(({ schema: { provider, version }, source }) => ({ provider, version, source }));
}
