import { DestaleError } from "../base/errors";
import type { CatalogEntry } from "./catalog";
import { membersOf } from "./names";
import { blockInside } from "./sketch";
import type { Attributes, AttributeSchema } from "./types";

/** Where the record of the set at a Pulumi path lies in its compiled type. Indexes in the path are optional. */
export function offsetOfSet({ resource, type }: CatalogEntry, path: string): number {
  let attributes: Attributes | undefined = resource.attributes;
  let found: AttributeSchema | undefined;
  for (const name of path.replace(/\[(\d+|\*)]/g, "").split(".")) {
    found = attributes && membersOf(attributes, []).find((member) => member.name === name)?.attribute;
    attributes = blockInside(found);
  }
  const offset = found?.type === "set" ? type.offsets[type.attributes.indexOf(found)] : undefined;
  if (offset === undefined) throw new DestaleError("invalid-value", `the schema has no set at "${path}"`);
  return offset;
}
