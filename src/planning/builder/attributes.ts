import type {
  Archive,
  Asset,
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

type Choices = readonly string[] | readonly number[] | Record<string, string> | Record<string, number>;
type ChoiceOf<C> = C extends readonly (infer E)[] ? E : C[keyof C];
type EnumKind<C> = ChoiceOf<C> extends string ? "string" : "number";

/** Takes the values, or the values by the names that SDKs should give them. */
function enumeration<const C extends Choices, const O extends Options<ChoiceOf<C>, EnumKind<C>> = None>(
  values: C,
  options?: Exact<O, Options<ChoiceOf<C>, EnumKind<C>>>,
) {
  const named = Array.isArray(values)
    ? values.map((each: unknown) => [String(each), each])
    : Object.entries(values);
  return {
    kind: (typeof named[0]?.[1] === "number" ? "number" : "string") as EnumKind<C>,
    choices: Object.fromEntries(named) as Record<string, ChoiceOf<C>>,
    options: (options ?? {}) as NoInfer<O>,
  };
}

function file<T>() {
  return <F extends "asset" | "archive">(format: F) =>
    <const O extends Options<T, "dynamic"> = None>(options?: Exact<O, Options<T, "dynamic">>) => ({
      kind: "dynamic" as const,
      format,
      options: (options ?? {}) as NoInfer<O>,
    });
}

/** Attributes of the twelve types, enums and files. A list, set or map of `attr.object` has nested attributes. */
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
  enum: enumeration,
  asset: file<Asset>()("asset"),
  archive: file<Archive>()("archive"),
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
