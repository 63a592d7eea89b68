import { own } from "../base/objects";
import { pluralize } from "./plural";
import type { Attributes, AttributeSchema } from "./types";

/** Pulumi's name for an attribute, given the others of its block. */
export function pulumiName(terraformName: string, attribute: AttributeSchema, siblings: Attributes): string {
  if (attribute.name) return attribute.name;
  if (!isSequence(attribute) || isFlattened(attribute)) return camelCase(terraformName);
  const plural = pluralize(terraformName);
  const rival = own(siblings, plural);
  const taken = rival !== undefined && (rival.name ?? plural) === plural;
  return camelCase(taken ? terraformName : plural);
}

/** Leading underscores stay, and so does one trailing underscore. */
export function camelCase(name: string): string {
  if (!name.includes("_")) return name;
  const joined = name.replace(/(?<=[^_])_+([a-z]?)/g, (_, letter: string) => letter.toUpperCase());
  return name.endsWith("_") ? `${joined}_` : joined;
}

export function isSequence({ type }: AttributeSchema): boolean {
  return type === "list" || type === "set";
}

/** Pulumi shows a list or set of at most one element as that element. */
export function isFlattened(attribute: AttributeSchema): boolean {
  return isSequence(attribute) && (attribute.maxItemsOne ?? attribute.maxItems === 1);
}
