// Removed inputs and changed shapes in plain JavaScript, from a complete schema in which every attribute has
// a `name` and none is flattened. It is written from docs/hazards.md, and not from the core.

import { isObject, UNKNOWN } from "../values.mjs";
import { revealed } from "./strip.mjs";

const SCALARS = { string: "string", bool: "boolean", int: "number", float: "number" };

const isOutputOnly = ({ computed, optional, required }) => computed && !optional && !required;
const elementOf = (type) => type.element ?? { type: "object", attributes: type.attributes };

/** Lines such as `input-removed a.b`, each once. */
export function referenceShapes(attributes, inputs, outputs) {
  const lines = new Set();

  function visitBlock(object, block, path, inInputs) {
    const listed = inInputs && Array.isArray(object.__defaults) ? object.__defaults : [];
    for (const [key, value] of Object.entries(object)) {
      if (key.startsWith("__") || listed.includes(key) || revealed(value) === null) continue;
      const type = Object.hasOwn(block, key) && !block[key].removed ? block[key] : undefined;
      const here = !/^\w+$/.test(key) ? `${path}["${key}"]` : path ? `${path}.${key}` : key;
      if (type && !(inInputs && !path && isOutputOnly(type))) visit(value, type, here, inInputs);
      else if (inInputs) lines.add(`input-removed${type ? "?" : ""} ${here}`);
    }
  }

  function visit(stored, type, path, inInputs) {
    const value = revealed(stored);
    if (value === null || value === UNKNOWN || type.type === "dynamic") return;
    const isList = type.type === "list" || type.type === "set";
    const fits = isList
      ? Array.isArray(value)
      : SCALARS[type.type]
        ? typeof value === SCALARS[type.type]
        : isObject(value);
    if (!fits) lines.add(`shape-changed? ${path}`);
    if (Array.isArray(value)) {
      value.forEach((element, index) => {
        if (isList) visit(element, elementOf(type), `${path}[${index}]`, inInputs);
        else if (type.type === "object" && isObject(element))
          visit(element, type, `${path}[${index}]`, inInputs);
      });
    } else if (isObject(value) && type.type === "map") {
      for (const [key, member] of Object.entries(value)) {
        if (!key.startsWith("__")) visit(member, elementOf(type), `${path}[*]`, inInputs);
      }
    } else if (isObject(value)) {
      const block = isList ? elementOf(type) : type;
      if (block.type === "object") visitBlock(value, block.attributes, path, inInputs);
    }
  }

  visitBlock(inputs, attributes, "", true);
  visitBlock(outputs, attributes, "", false);
  return [...lines];
}
