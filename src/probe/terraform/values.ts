// Terraform values as msgpackr has them: `undefined` is an unknown value.

import { addExtension, Packr } from "msgpackr";
import { isRecord } from "../../base/objects";
import type { AttributeSchema, JsonValue } from "../../schema/types";
import { MARK, MARK_NUMBER } from "../mark";
import type { Field } from "./fields";

export const UNKNOWN = undefined;
/** The dry run does not hold the element that the field lies in. */
export const UNSEEN = Symbol("unseen");

const REFINED_UNKNOWN = 12;
addExtension({ type: REFINED_UNKNOWN, unpack: () => UNKNOWN });

const packr = new Packr({ useRecords: false, variableMapSize: true, int64AsType: "number" });

export const encode = (value: unknown): { msgpack: Buffer } => ({ msgpack: packr.pack(value) });
export const decode = (bytes: Buffer): unknown => packr.unpack(bytes);

/** How to make up a resource: which blocks get their one element, and what each other field holds. */
export interface Recipe {
  blocks: ReadonlySet<Field>;
  valueOf: (leaf: Field) => unknown;
}

export function build(fields: readonly Field[], recipe: Recipe): Record<string, unknown> {
  const object: Record<string, unknown> = {};
  for (const field of fields) {
    const { name, children, schema, isBlock } = field;
    if (children && recipe.blocks.has(field)) object[name] = holding(schema, build(children, recipe));
    else if (isBlock) object[name] = schema.type === "object" ? null : schema.type === "map" ? {} : [];
    else object[name] = field.skipped || children ? null : recipe.valueOf(field);
  }
  return object;
}

function holding({ type }: AttributeSchema, element: unknown): unknown {
  if (type === "object") return element;
  return type === "map" ? { [MARK]: element } : [element];
}

/** A known value of the attribute's type, which no provider has as a default, `true` aside. */
export function marked(schema: AttributeSchema): unknown {
  const { type, element } = schema;
  if (type === "string") return MARK;
  if (type === "bool") return true;
  if (type === "int" || type === "float") return MARK_NUMBER;
  const inner = element ? marked(element) : null;
  return inner === null ? null : holding(schema, inner);
}

export function read(resource: unknown, { parent, name }: Field): unknown {
  let holder = resource;
  if (parent) {
    const held = read(resource, parent);
    if (parent.schema.type === "object") holder = held;
    else if (Array.isArray(held)) holder = held.length === 1 ? held[0] : UNSEEN;
    else holder = isRecord(held) ? held[MARK] : UNSEEN;
  }
  return isRecord(holder) && Object.hasOwn(holder, name) ? holder[name] : UNSEEN;
}

/** A wholly known value as JSON. */
export function plain(value: unknown, schema: AttributeSchema): JsonValue | undefined {
  if (value === null || value === UNKNOWN) return value;
  // A number that a double cannot hold exactly, such as 0.1, travels as text.
  if (schema.type === "int" || schema.type === "float") return Number(value);
  if (typeof value === "string" || typeof value === "boolean") return value;
  const { element } = schema;
  if (!element || typeof value !== "object") return undefined;
  const entries = Object.entries(value).map(([key, inner]) => [key, plain(inner, element)] as const);
  if (entries.some(([, inner]) => inner === undefined)) return undefined;
  return (
    Array.isArray(value) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries)
  ) as JsonValue;
}

/** Whether a value that was configured came through to the dry run. */
export function isKnown(value: unknown): boolean {
  return value !== null && value !== UNKNOWN && value !== UNSEEN && value !== "";
}
