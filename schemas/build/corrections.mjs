// Applies schemas/corrections/PROVIDER.json. docs/probing.md describes that file.

import { readFileSync } from "node:fs";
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
      const top = resources[resource]?.attributes ?? {};
      const block = path.length > 1 ? attributeAt(top, path.slice(0, -1))?.attributes : top;
      const attribute = block && (set?.type ? (block[path.at(-1)] ??= {}) : block[path.at(-1)]);
      if (!attribute) throw new Error(`a correction names ${place}, which major version ${major} lacks`);
      Object.assign(attribute, set, { evidence });
    }
  }
}
