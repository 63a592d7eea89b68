import { isObject, UNKNOWN } from "../values.mjs";
import { referenceStrip, revealed } from "./strip.mjs";

/** A text that two sets of inputs share exactly when nothing differs between them. */
export function normalForm(attributes, inputs, complete) {
  return blockForm(attributes, referenceStrip(attributes, inputs, { complete }).inputs);
}

function blockForm(attributes, object) {
  const forms = new Map(
    memberForms(object, (key) => Object.values(attributes).find(({ name }) => name === key)),
  );
  for (const attribute of Object.values(attributes)) {
    const fallback = isObject(attribute.default) ? formOf(attribute, attribute.default.value) : "null";
    if (!forms.has(attribute.name) && fallback !== "null") forms.set(attribute.name, fallback);
  }
  return `block${JSON.stringify([...forms].sort())}`;
}

function memberForms(object, typeOf) {
  return Object.entries(object)
    .filter(([key]) => key !== "__defaults")
    .map(([key, member]) => [key, formOf(typeOf(key), member)])
    .filter(([, form]) => form !== "null");
}

function formOf(type = {}, value, isElement = false) {
  value = revealed(value);
  if (value === null || value === UNKNOWN) return JSON.stringify(value);
  const element = type.element ?? (type.attributes && { type: "object", attributes: type.attributes });
  if (
    type.type === "list" ||
    type.type === "set" ||
    (type.type === "object" && type.attributes && !isElement)
  ) {
    const forms = (Array.isArray(value) ? value : [value]).map((each) => formOf(element, each, true));
    if (forms.length === 0 && element?.type === "object") return "null";
    return type.type === "set" ? `{${[...new Set(forms)].sort()}}` : `[${forms}]`;
  }
  if (Array.isArray(value)) return `[${value.map((each) => formOf({}, each))}]`;
  if (!isObject(value)) return JSON.stringify(value);
  if (type.type === "object" && type.attributes) return blockForm(type.attributes, value);
  const members = Object.keys(value).filter((key) => key !== "__defaults");
  const forms = members.map((key) => [key, formOf(element, value[key], true)]);
  return `map${JSON.stringify(forms.filter(([, form]) => form !== "null").sort())}`;
}
