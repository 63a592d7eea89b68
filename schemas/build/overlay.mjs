// Holds a probed resource against its Pulumi SDK. Pulumi renames attributes, patches the provider and, for
// Google, builds on the beta one. So whatever the SDK does not bear out is dropped, and becomes unknown.

import { withNames } from "../../dist/probe/merge.js";
import { propertiesIn } from "../../dist/schema/package/objects.js";
import { isOutputOnly } from "../../dist/schema/resolve.js";
import { camelCase, isFlattened, isSequence, pulumiName } from "../../dist/schema/names.js";
import { pluralize } from "../../dist/schema/plural.js";
import { stem } from "./tokens.mjs";

/** Pulumi puts "Managed by Pulumi" in its place. */
const TERRAFORM_BRAND = /^Managed by Terraform/i;

export function overlay(attributes, properties, types, isTop = true) {
  const names = namesOf(attributes, properties, isTop);
  const kept = {};
  for (const [key, probed] of Object.entries(attributes)) {
    const name = names.get(key);
    if (!name) continue;
    const property = properties[name];
    const attribute = (kept[key] = { ...probed });
    if (!property) continue;
    if (!property.deprecated) delete attribute.deprecated;
    // Pulumi has patched it back from computed, most likely to the default that it had.
    if (attribute.default === "none" && attribute.computed && !property.alwaysSet)
      attribute.default = "unknown";
    const isArray = Boolean(property.type.list);
    if (isSequence(attribute) && isFlattened(attribute) === isArray) attribute.maxItemsOne = !isArray;
    if (hasBridgeDefault(key, attribute, property, isTop)) {
      Object.assign(attribute, { bridgeDefault: true, formerDefaults: [] });
      delete attribute.default;
    }
    if (!attribute.attributes) continue;
    const inner = propertiesIn(property.type, types);
    if (inner) attribute.attributes = overlay(attribute.attributes, inner, types, false);
    else delete attribute.attributes;
  }
  return withNames(kept, names);
}

function hasBridgeDefault(key, { type, required, default: seen, formerDefaults }, property, isTop) {
  if (property.required || !["string", "bool", "int", "float"].includes(type)) return false;
  if (required || [seen?.value, ...formerDefaults].some((value) => TERRAFORM_BRAND.test(value))) return true;
  // The three providers auto-name each `name`.
  return isTop && key === "name" && typeof seen !== "object" && formerDefaults.length === 0;
}

/** By Terraform name. An attribute that cannot be set has a name only if it once had a default. */
function namesOf(attributes, properties, isTop) {
  const names = new Map();
  const free = new Set(Object.keys(properties));
  const inputs = Object.keys(attributes).filter(
    (key) => !attributes[key].removed && !isOutputOnly(attributes[key]),
  );
  const rules = [
    (key, name) => name === pulumiName(key, attributes[key], attributes),
    (key, name) => name === camelCase(key) || name === camelCase(pluralize(key)),
    (key, name) => stem(name) === stem(key),
    (key, name) => name === "name" && key.endsWith("_name"),
  ];
  for (const rule of rules) {
    const open = inputs.filter((key) => !names.has(key));
    for (const key of open) {
      const [name, ...others] = [...free].filter((each) => rule(key, each));
      if (!name || others.length > 0 || open.some((other) => other !== key && rule(other, name))) continue;
      names.set(key, name);
      free.delete(name);
    }
  }
  const stems = new Set(Object.keys(properties).map(stem));
  for (const [key, attribute] of Object.entries(attributes)) {
    // The type of a block lists its read-only attributes too.
    const livesOn = stems.has(stem(key)) && (isTop || attribute.removed);
    if (inputs.includes(key) || livesOn) continue;
    if (attribute.removed || attribute.formerDefaults.length > 0) {
      names.set(key, pulumiName(key, attribute, attributes));
    }
  }
  return names;
}
