// Applies schemas/corrections/PROVIDER.json. docs/probing.md describes that file.

import { readFileSync } from "node:fs";
import { everyAttribute } from "../../dist/probe/merge.js";
import { attributeAt } from "../../dist/probe/survey.js";

export function correctionsOf(provider) {
  return JSON.parse(readFileSync(new URL(`../corrections/${provider}.json`, import.meta.url), "utf8"));
}

export function fixedTokens({ tokens }, major) {
  const applying = tokens.filter(({ majors }) => majors.includes(major));
  return Object.assign({}, ...applying.map(({ types }) => types));
}

/** `resources` are by Terraform name. A correction that finds no attribute is an error. */
export function correct(resources, corrections, major) {
  for (const { majors, set, evidence, attributes } of corrections.attributes) {
    if (!majors.includes(major)) continue;
    for (const place of attributes) {
      const [resource, ...path] = place.split(".");
      const attribute = attributeAt(resources[resource]?.attributes ?? {}, path);
      if (!attribute) throw new Error(`a correction names ${place}, which major version ${major} lacks`);
      Object.assign(attribute, set, { evidence });
    }
  }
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
