// google.protobuf.Struct as plain values. Pulumi's wire form needs nothing more: its secrets are
// objects with a signature, and its unknowns are strings.

import { common, type INamespace, Reader, Root, util } from "protobufjs";
import { customMessage } from "./messages";

export type Struct = Record<string, unknown>;

interface WireStruct {
  fields: Record<string, WireValue | null>;
}

interface WireValue {
  nullValue?: 0;
  numberValue?: number;
  stringValue?: string;
  boolValue?: boolean;
  structValue?: WireStruct;
  listValue?: { values: WireValue[] };
}

const type = Root.fromJSON(common.get("google/protobuf/struct.proto") as INamespace).lookupType("Struct");

/** A member that is `undefined` is left out, and such an element becomes null. */
export const struct = customMessage<Struct, Readonly<Struct>>(
  (encoded) => fromStruct(deeply(() => type.decode(encoded) as unknown as WireStruct)),
  (plain) => deeply(() => type.encode(toStruct(plain)).finish()),
);

/** Two messages for each level of a value, and more levels than the core takes. */
const MAX_NESTED_MESSAGES = 1200;

/** protobufjs stops at values 50 deep. Its limit is global, and a provider's own code may rely on it. */
function deeply<T>(work: () => T): T {
  const usual = [Reader.recursionLimit, util.recursionLimit] as const;
  Reader.recursionLimit = util.recursionLimit = MAX_NESTED_MESSAGES;
  try {
    return work();
  } finally {
    [Reader.recursionLimit, util.recursionLimit] = usual;
  }
}

function fromStruct({ fields }: WireStruct): Struct {
  // In place, which keeps a key such as `__proto__` only a key.
  const members: Struct = fields;
  const keys = Object.keys(fields);
  for (const key of keys) members[key] = fromValue(fields[key]);
  // protobufjs has one frozen object for every empty map.
  return keys.length > 0 ? members : {};
}

function fromValue(value: WireValue | null | undefined): unknown {
  const [kind, another] = Object.keys(value ?? {}) as (keyof WireValue)[];
  if (another) throw new RangeError("a value has more than one kind");
  if (!value || !kind || kind === "nullValue") return null;
  if (value.structValue) return fromStruct(value.structValue);
  return value.listValue ? value.listValue.values.map(fromValue) : value[kind];
}

/** Lone surrogates are replaced, since Go refuses a string that is not UTF-8. */
function toStruct(plain: Readonly<Struct>): WireStruct {
  const fields = Object.create(null) as WireStruct["fields"];
  for (const key of Object.keys(plain)) {
    if (plain[key] !== undefined) fields[key.toWellFormed()] = toValue(plain[key]);
  }
  return { fields };
}

function toValue(plain: unknown): WireValue {
  if (plain === null || plain === undefined) return { nullValue: 0 };
  if (typeof plain === "number") return { numberValue: plain };
  if (typeof plain === "string") return { stringValue: plain.toWellFormed() };
  if (typeof plain === "boolean") return { boolValue: plain };
  if (Array.isArray(plain)) return { listValue: { values: Array.from(plain, toValue) } };
  if (typeof plain === "object" && isPlain(plain)) return { structValue: toStruct(plain) };
  const what = typeof plain === "object" ? "an instance of a class" : `a ${typeof plain}`;
  throw new TypeError(`${what} cannot be sent: values must be plain data`);
}

function isPlain(object: object): object is Struct {
  const prototype: unknown = Object.getPrototypeOf(object);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
