// google.protobuf.Struct as plain values. Pulumi's wire form needs nothing more: its secrets are
// objects with a signature, and its unknowns are strings.

import {
  bool,
  converted,
  double,
  int,
  lazy,
  mapOf,
  message,
  type Message,
  optional,
  repeated,
  string,
} from "./messages";

export type Struct = Record<string, unknown>;

const nested = lazy<unknown>(() => value);

/** A member that is `undefined` is left out, and such an element becomes null. */
export const struct: Message<Struct, Readonly<Struct>> = converted(
  message({ fields: [1, mapOf(nested)] }),
  ({ fields }) => fields,
  (fields: Readonly<Struct>) => ({ fields }),
);

const value: Message<unknown> = converted(
  message({
    nothing: [1, optional(int)],
    number: [2, optional(double)],
    text: [3, optional(string)],
    flag: [4, optional(bool)],
    object: [5, struct],
    list: [6, message({ values: [1, repeated(nested)] })],
  }),
  (members): unknown => {
    const { number, text, flag, object, list } = members;
    const kinds = Object.values(members).filter((member) => member !== undefined);
    if (kinds.length > 1) throw new RangeError("a value has more than one kind");
    return number ?? text ?? flag ?? object ?? list?.values ?? null;
  },
  (plain: unknown) => {
    if (plain === null || plain === undefined) return { nothing: 0 };
    if (typeof plain === "number") return { number: plain };
    if (typeof plain === "string") return { text: plain };
    if (typeof plain === "boolean") return { flag: plain };
    if (Array.isArray(plain)) return { list: { values: plain } };
    if (typeof plain === "object" && isPlain(plain)) return { object: plain };
    const what = typeof plain === "object" ? "an instance of a class" : `a ${typeof plain}`;
    throw new TypeError(`${what} cannot be sent: values must be plain data`);
  },
);

function isPlain(object: object): object is Struct {
  const prototype: unknown = Object.getPrototypeOf(object);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
