// Applies schemas/corrections/PROVIDER.json. docs/bundles.md describes that file.

import { readFileSync } from "node:fs";
import { attributeAt, everyAttribute } from "../../dist/probe/survey.js";
import { propertyAt } from "../../dist/schema/target.js";

export function correctionsOf(provider) {
  return JSON.parse(readFileSync(new URL(`../corrections/${provider}.json`, import.meta.url), "utf8"));
}

export function fixedTokens({ tokens = [] }, major) {
  const applying = tokens.filter(({ majors }) => majors.includes(major));
  return Object.assign({}, ...applying.map(({ types }) => types));
}

/** `resources` are by Terraform name. Returns the places that corrections name and that do not exist. */
export function correct(resources, corrections, major) {
  const missing = [];
  for (const { majors, set, evidence, attributes } of corrections.attributes ?? []) {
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
      if (attribute?.formerDefaults.length > 0) Object.assign(attribute, { advice, changedIn: majors[0] });
      else missing.push(place);
    }
  }
  return missing;
}

/** Applies the entries that are about Pulumi's types. One that no longer fits is an error. */
export function correctPackage(pulumi, corrections, major) {
  const applying = (list) => (corrections[list] ?? []).filter(({ majors }) => majors.includes(major));
  const typeOf = (token) => pulumi.types[token] ?? fail(`${token} is no type of version ${major}`);
  for (const entry of applying("inputs"))
    for (const token of [entry.type].flat()) correctInputs(token, typeOf(token), entry);
  for (const { types, does, paths = [""], value, from, since, belowSchemaVersion } of applying("mends")) {
    const mends = paths.map((path) => ({ does, path, value, from, since, belowSchemaVersion }));
    for (const token of types) (typeOf(token).mends ??= []).push(...mends);
  }
  for (const { types, removedIn } of applying("retiring"))
    for (const token of types) typeOf(token).removedIn = removedIn;
  for (const { types, advice } of applying("removedTypes")) {
    for (const token of types) {
      if (pulumi.types[token] || pulumi.aliases[token]) fail(`${token} is still a type, or has a successor`);
      (pulumi.removedTypes ??= {})[token] = advice;
    }
  }
  if (applying("anyCase").length > 0) {
    const lists = Object.values(pulumi.types).flatMap(({ allowedValues = {} }) =>
      Object.values(allowedValues),
    );
    for (const list of lists) if (list.oneOf) list.ignoreCase = true;
  }
  const guides = (corrections.guides ?? []).filter((guide) => guide.major <= major);
  if (guides.length > 0)
    pulumi.guides = guides.map(({ major, url, via, notes }) => ({ major, url, via, notes }));
}

function correctInputs(token, type, entry) {
  const {
    undeclared,
    successors = {},
    renames = {},
    changes = {},
    required = [],
    allowedValues = {},
  } = entry;
  const has = (path) => propertyAt(type, "inputs", path.split(".")) !== undefined;
  if (undeclared) type.undeclaredInputs = [...new Set([...(type.undeclaredInputs ?? []), ...undeclared])];
  if (required.length > 0) type.requiredInputs = [...new Set([...(type.requiredInputs ?? []), ...required])];
  for (const [path, successor] of Object.entries({ ...successors, ...renames })) {
    if (has(path) || (successor && !has(path.replace(/[^.]+$/, successor))))
      fail(`${token}: ${path} is still an input, or ${successor} is none`);
    if (successor) (type.renamedInputs ??= {})[path] = successor;
    else delete type.renamedInputs?.[path];
  }
  for (const path of Object.keys(renames)) (type.inputChanges ??= {})[path] = { sameValue: true };
  for (const [path, change] of Object.entries(changes)) {
    if (has(path) && !type.requiredInputs?.includes(path)) fail(`${token}: ${path} is an optional input`);
    (type.inputChanges ??= {})[path] = { ...type.inputChanges?.[path], ...change };
  }
  for (const [path, allowed] of Object.entries(allowedValues)) {
    if (!has(path)) fail(`${token}: ${path} is no input`);
    if (allowed) (type.allowedValues ??= {})[path] = allowed;
    else delete type.allowedValues?.[path];
  }
}

function fail(cause) {
  throw new Error(`a correction does not fit: ${cause}`);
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
