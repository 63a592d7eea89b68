import { own } from "../base/objects";
import { pluralize } from "./plural";
import type { Attributes, AttributeSchema } from "./types";
import { schemaError } from "./validate";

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
  let at = 0;
  while (name[at] === "_") at++;
  let joined = "";
  let from = 0;
  // A loop, since a scan runs this for a thousand names before anything is compiled for speed.
  while ((at = name.indexOf("_", at)) >= 0) {
    joined += name.slice(from, at);
    while (name[at] === "_") at++;
    const letter = name.charAt(at);
    joined += letter >= "a" && letter <= "z" ? letter.toUpperCase() : letter;
    from = ++at;
  }
  return `${joined}${name.slice(from)}${name.endsWith("_") ? "_" : ""}`;
}

export function isSequence({ type }: AttributeSchema): boolean {
  return type === "list" || type === "set";
}

/** Pulumi shows a list or set of at most one element as that element. */
export function isFlattened(attribute: AttributeSchema): boolean {
  return isSequence(attribute) && (attribute.maxItemsOne ?? attribute.maxItems === 1);
}

export interface Member {
  name: string;
  terraformName: string;
  attribute: AttributeSchema;
  /** Its own place among the members; for an alias, that of the attribute that it stands for. */
  index: number;
}

/**
 * A block's attributes in the order of their Terraform names, then their aliases. The bridge also
 * resolves a key by plain snake-casing, so `rule`, stored when the block was flattened, still
 * reaches the provider after it has become `rules`.
 */
export function membersOf(attributes: Attributes, place: readonly string[]): Member[] {
  const named = new Map<string, Member>();
  for (const [terraformName, attribute] of Object.entries(attributes)) {
    const name = pulumiName(terraformName, attribute, attributes);
    const rival = named.get(name);
    if (rival && !rival.attribute.removed && !attribute.removed) {
      const cause = `has the same Pulumi name, "${name}", as "${rival.terraformName}"`;
      throw schemaError([...place, "attributes", terraformName], cause);
    }
    // A name that has passed from a removed attribute to a live one means the live one.
    if (!rival || rival.attribute.removed) named.set(name, { name, terraformName, attribute, index: 0 });
  }
  const members = [...named.values()].sort((a, b) => (a.terraformName < b.terraformName ? -1 : 1));
  const aliases: Member[] = [];
  members.forEach((member, index) => {
    member.index = index;
    if (!member.attribute.name && !isSequence(member.attribute)) return;
    const name = camelCase(member.terraformName);
    if (named.has(name)) return;
    named.set(name, member);
    aliases.push({ ...member, name });
  });
  return members.concat(aliases);
}
