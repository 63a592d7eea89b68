import { DestaleError } from "../base/errors";
import { withoutIndexes } from "../pulumi/property-paths";
import type { CatalogEntry } from "./catalog";
import { resolvedAt } from "./resolve";
import type { AttributeSchema } from "./types";

/** The attribute that these keys lead to, under any of its names. It may be one that is removed. */
export function attributeAtKeys(entry: CatalogEntry, keys: readonly string[]): AttributeSchema | undefined {
  return resolvedAt(entry.resolved, keys)?.schema;
}

/** Where the record of the set at a Pulumi path lies in its compiled type. Indexes in the path are optional. */
export function offsetOfSet(entry: CatalogEntry, path: string): number {
  const found = attributeAtKeys(entry, withoutIndexes(path).split("."));
  const offset = found?.type === "set" ? entry.offsetOf(found) : undefined;
  if (offset === undefined) throw new DestaleError("invalid-value", `the schema has no set at "${path}"`);
  return offset;
}
