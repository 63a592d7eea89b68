import { DestaleError } from "../base/errors";
import { withoutIndexes } from "../pulumi/property-paths";
import type { CatalogEntry } from "./catalog";
import { innermostBlock, type Resolved } from "./resolve";

/** Where the record of the set at a Pulumi path lies in its compiled type. Indexes in the path are optional. */
export function offsetOfSet({ resolved, type }: CatalogEntry, path: string): number {
  let found: Resolved | undefined = { schema: { type: "object" }, block: resolved, element: undefined };
  for (const name of withoutIndexes(path).split(".")) {
    const block = innermostBlock(found);
    found = block?.attributes.get(name) ?? block?.aliases.get(name);
  }
  const offset =
    found?.schema.type === "set" ? type.offsets[type.attributes.indexOf(found.schema)] : undefined;
  if (offset === undefined) throw new DestaleError("invalid-value", `the schema has no set at "${path}"`);
  return offset;
}
