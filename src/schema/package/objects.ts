// Makes one resource type self-contained, and small. A provider's schema spells out each nested block under
// a name of its own, so a rule language such as WAF's has thousands that are alike.

import { mapMembers, own } from "../../base/objects";
import { remembered } from "../../base/remembered";
import { pulumiName } from "../names";
import { isOutputOnly } from "../resolve";
import type { Attributes, Properties, PropertyType, PulumiType } from "../types";

/** The objects of a whole package, by the names that its properties use. */
type Objects = Readonly<Record<string, Properties>>;

/** `attributes` are Terraform's. */
export function selfContained(
  { inputs, outputs }: PulumiType,
  all: Objects,
  attributes: Attributes = {},
): PulumiType {
  const { limits, undeclared } = shownByTerraform({ inputs, outputs }, all, attributes);
  function rewrite(type: PropertyType, nameOf: (object: string) => string): PropertyType {
    if (typeof type === "string") return type;
    if ("object" in type) return own(all, type.object) ? { object: nameOf(type.object) } : "any";
    if ("map" in type) return { map: rewrite(type.map, nameOf) };
    const maxItems = limits.get(type);
    return { list: rewrite(type.list, nameOf), ...(maxItems && { maxItems }) };
  }
  const rewritten = (properties: Properties, nameOf: (object: string) => string): Properties =>
    mapMembers(properties, (type) => rewrite(type, nameOf));

  // All objects start as alike, and are told apart until no more can be. That also merges recursive twins.
  const reached = reachedFrom([inputs, outputs], all);
  let names = new Map<string, string>();
  const nameOf = (object: string): string => names.get(object) ?? "";
  for (let count = 0; ;) {
    const byContent = new Map<string, string>();
    const refined = new Map<string, string>();
    for (const [object, properties] of reached) {
      const content = JSON.stringify(rewritten(properties, nameOf));
      const name = remembered(byContent, content, () => `o${byContent.size + 1}`);
      refined.set(object, name);
    }
    names = refined;
    if (byContent.size === count) break;
    count = byContent.size;
  }
  const objects = [...reached].map(([object, each]) => [nameOf(object), rewritten(each, nameOf)] as const);
  return {
    inputs: rewritten(inputs, nameOf),
    outputs: rewritten(outputs, nameOf),
    ...(objects.length > 0 && { objects: Object.fromEntries(objects) }),
    ...(undeclared.size > 0 && { undeclaredInputs: [...undeclared] }),
  };
}

/** The name of the object that a value of this type holds, under any lists and maps. */
function objectIn(type: PropertyType | undefined): string | undefined {
  if (typeof type !== "object") return undefined;
  return "object" in type ? type.object : objectIn("list" in type ? type.list : type.map);
}

export function propertiesIn<T>(
  type: PropertyType | undefined,
  objects: Readonly<Record<string, T>> = {},
): T | undefined {
  const object = objectIn(type);
  return object === undefined ? undefined : own(objects, object);
}

function reachedFrom(roots: readonly Properties[], all: Objects): Map<string, Properties> {
  const reached = new Map<string, Properties>();
  const waiting = [...roots];
  for (const properties of waiting) {
    for (const type of Object.values(properties)) {
      const [object = "", inner] = [objectIn(type), propertiesIn(type, all)];
      if (!inner || reached.has(object)) continue;
      reached.set(object, inner);
      waiting.push(inner);
    }
  }
  return reached;
}

/**
 * Only Terraform's attributes know how many items a list may have, and which inputs a package has lost. Objects are
 * named by their path, so resource `WebAcl`'s `rule` and resource `WebAclRule` claim the same names, and one is
 * published with the other's properties.
 */
function shownByTerraform({ inputs, outputs }: PulumiType, all: Objects, top: Attributes) {
  const limits = new Map<PropertyType, number>();
  const undeclared = new Set<string>();
  function visit(properties: Properties, attributes: Attributes, inInputs: boolean, holder?: string): void {
    for (const [terraformName, attribute] of Object.entries(attributes)) {
      if (attribute.removed) continue;
      const key = pulumiName(terraformName, attribute, attributes);
      const type = own(properties, key);
      const isInput = inInputs && !isOutputOnly(attribute);
      if (isInput && holder && !type) undeclared.add(`${holder}.${key}`);
      if (typeof type !== "object") continue;
      const { maxItems = 0 } = attribute;
      // A list that several places share keeps a limit only if they agree on it.
      if ("list" in type) limits.set(type, (limits.get(type) ?? maxItems) === maxItems ? maxItems : 0);
      const inner = propertiesIn(type, all);
      if (inner && attribute.attributes) visit(inner, attribute.attributes, isInput, key);
    }
  }
  visit(inputs, top, true);
  visit(outputs, top, false);
  return { limits, undeclared };
}
