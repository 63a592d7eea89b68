import type {
  Attribute,
  AttributeMap,
  BlockOptions,
  Exact,
  ObjectOf,
  Options,
  Scalars,
  ValueOf,
} from "./types";

type None = Record<never, never>;

function scalar<K extends keyof Scalars>(kind: K) {
  return <const O extends Options<Scalars[K], K> = None>(options?: Exact<O, Options<Scalars[K], K>>) => ({
    kind,
    options: (options ?? {}) as NoInfer<O>,
  });
}

function collection<K extends "list" | "set" | "map">(kind: K) {
  return <
    E extends Attribute,
    const O extends Options<ValueOf<{ kind: K; element: E }, "default">, K> = None,
  >(
    element: E,
    options?: Exact<O, Options<ValueOf<{ kind: K; element: E }, "default">, K>>,
  ) => ({ kind, element, options: (options ?? {}) as NoInfer<O> });
}

function object<A extends AttributeMap, const O extends Options<ObjectOf<A, "default">, "object"> = None>(
  attributes: A,
  options?: Exact<O, Options<ObjectOf<A, "default">, "object">>,
) {
  return { kind: "object" as const, attributes, options: (options ?? {}) as NoInfer<O> };
}

/** Attributes of the twelve types. A list, set or map of `attr.object` has nested attributes. */
export const attr = {
  bool: scalar("bool"),
  string: scalar("string"),
  int32: scalar("int32"),
  int64: scalar("int64"),
  float32: scalar("float32"),
  float64: scalar("float64"),
  number: scalar("number"),
  dynamic: scalar("dynamic"),
  list: collection("list"),
  set: collection("set"),
  map: collection("map"),
  object,
};

function blocks<K extends "list" | "set">(kind: K) {
  return <A extends AttributeMap>(
    attributes: A,
    options: BlockOptions<readonly ObjectOf<A, "default">[]> = {},
  ) => ({ kind, block: true, element: object(attributes), options });
}

/** Blocks. One is never required or computed and has no default, and an empty list of them is null. */
export const block = {
  list: blocks("list"),
  set: blocks("set"),
  single: <A extends AttributeMap>(attributes: A, options: BlockOptions<ObjectOf<A, "default">> = {}) => ({
    kind: "object" as const,
    block: true,
    attributes,
    options,
  }),
};
