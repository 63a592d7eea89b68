// A detailed diff in plain JavaScript, linear like ours: strip both sides, apply defaults, and pair
// set elements through a Map of canonical keys. It leaves out replacement, unknowns and ignoreChanges.

import { pulumiName } from "../../dist/schema/names.js";
import { plainStrip } from "./plain-strip.mjs";

function compile(attributes) {
  return Object.entries(attributes).map(([terraformName, attribute]) => ({
    name: pulumiName(terraformName, attribute, attributes),
    type: attribute.type,
    fallback: attribute.default?.value,
    fields: attribute.attributes && compile(attribute.attributes),
  }));
}

function keyOfBlock(block, fields) {
  let key = "";
  for (const field of fields) key += `${keyOf(block[field.name] ?? field.fallback, field)};`;
  return key;
}

function keyOf(value, field) {
  if (typeof value === "string") return `${value.length}:${value}`;
  if (typeof value !== "object" || value === null) return String(value ?? "");
  if (!Array.isArray(value)) return JSON.stringify(Object.entries(value).sort());
  const keys = value.map((element) =>
    field.fields ? keyOfBlock(element, field.fields) : keyOf(element, field),
  );
  return `[${field.type === "set" ? [...new Set(keys)].sort() : keys}]`;
}

function diffBlock(olds, news, fields, prefix, found) {
  for (const field of fields) {
    const before = olds[field.name] ?? field.fallback;
    const after = news[field.name] ?? field.fallback;
    if (before === after) continue;
    const path = prefix + field.name;
    if (before === undefined || after === undefined) found[path] = before === undefined ? "add" : "delete";
    else if (field.type === "set" && field.fields) diffSet(before, after, field.fields, path, found);
    else if (keyOf(before, field) !== keyOf(after, field)) found[path] = "update";
  }
}

function diffSet(olds, news, fields, path, found) {
  const unmatched = new Map();
  olds.forEach((element, index) => unmatched.set(keyOfBlock(element, fields), index));
  const added = [];
  news.forEach((element, index) => unmatched.delete(keyOfBlock(element, fields)) || added.push(index));
  const deleted = [...unmatched.values()];
  added.forEach((index, at) => {
    if (at < deleted.length) diffBlock(olds[deleted[at]], news[index], fields, `${path}[${index}].`, found);
    else found[`${path}[${index}]`] = "add";
  });
  for (const index of deleted.slice(added.length)) found[`${path}[${index}]`] = "delete";
}

/** Returns a function from old and new inputs to kinds by path. */
export function plainDiffer(attributes, rules) {
  const fields = compile(attributes);
  return (olds, news) => {
    const found = {};
    diffBlock(plainStrip(olds, rules), plainStrip(news, rules), fields, "", found);
    return found;
  };
}
