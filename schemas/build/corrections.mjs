// Applies schemas/corrections/PROVIDER.json. docs/probing.md describes that file.

import { readFileSync } from "node:fs";
import { everyAttribute } from "../../dist/probe/merge.js";
import { attributeAt } from "../../dist/probe/survey.js";
import { siblingsOf } from "../../dist/schema/target.js";

export function correctionsOf(provider) {
  return JSON.parse(readFileSync(new URL(`../corrections/${provider}.json`, import.meta.url), "utf8"));
}

export function fixedTokens({ tokens }, major) {
  const applying = tokens.filter(({ majors }) => majors.includes(major));
  return Object.assign({}, ...applying.map(({ types }) => types));
}

/** `resources` are by Terraform name. Returns the places that corrections name and that do not exist. */
export function correct(resources, corrections, major) {
  const missing = [];
  for (const { majors, set, evidence, attributes } of corrections.attributes) {
    if (!majors.includes(major)) continue;
    for (const place of attributes.flatMap((each) => spelledOut(each, resources))) {
      const attribute = at(resources, place);
      if (attribute) Object.assign(attribute, structuredClone(set), { evidence });
      else missing.push(place);
    }
  }
  for (const { majors, advice, attributes } of corrections.advice ?? []) {
    for (const place of majors.includes(major) ? attributes : []) {
      const attribute = at(resources, place);
      if (attribute?.formerDefaults.length > 0) attribute.advice = advice;
      else missing.push(place);
    }
  }
  return missing;
}

/** Applies the `inputs` entries to a schema's Pulumi types. An entry that no longer fits is an error. */
export function correctInputs(types, { inputs = [] }, major) {
  for (const { majors, type: token, undeclared, successors = {} } of inputs) {
    if (!majors.includes(major)) continue;
    const type = types[token];
    if (undeclared) type.undeclaredInputs = [...new Set([...(type.undeclaredInputs ?? []), ...undeclared])];
    for (const [path, successor] of Object.entries(successors)) {
      const keys = path.split(".");
      const siblings = siblingsOf(type, keys);
      if (siblings[keys.at(-1)] || (successor && !siblings[successor])) {
        throw new Error(`${token}: ${path} is still an input, or ${successor} is none`);
      }
      if (successor) (type.renamedInputs ??= {})[path] = successor;
      else delete type.renamedInputs?.[path];
    }
  }
}

function at(resources, place) {
  const [resource, ...path] = place.split(".");
  return attributeAt(resources[resource]?.attributes ?? {}, path);
}

/** `*.name` is that attribute in each resource where its default seems to be gone. */
function spelledOut(place, resources) {
  if (!place.startsWith("*.")) return [place];
  const places = Object.keys(resources).map((resource) => resource + place.slice(1));
  return places.filter((each) => at(resources, each)?.default === "none");
}

/** A removed default leads to a strip with no flags, so each needs an entry. Returns those that had none. */
export function doubtUnreviewed(resources) {
  const doubted = [];
  for (const [resource, { attributes }] of Object.entries(resources)) {
    for (const [path, attribute] of everyAttribute(attributes)) {
      if (attribute.default !== "none" || attribute.evidence) continue;
      attribute.default = "unknown";
      // What is deprecated is stripped for that reason.
      if (!attribute.deprecated) doubted.push([resource, ...path].join("."));
    }
  }
  return doubted;
}
