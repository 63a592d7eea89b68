import { codeSpan } from "../../base/markdown";
import type { JsonValue } from "../../schema/types";
import type {
  AutoNameOptions,
  Awaitable,
  BridgeDefault,
  ComputeRequest,
  Default,
  Described,
  Kind,
} from "../types";

/** Both forms of a schema default, for attributes of one type. */
function defaultsFor<Value>() {
  return <K extends Kind>(type: K) => ({
    static<const T extends Value>(value: T): Default<T, K> {
      return { type, value, ...describeValue(value), resolve: () => ({ value }) };
    },
    custom<const T extends Value>(custom: Pick<Default<T, K>, keyof Described | "resolve">): Default<T, K> {
      const { description, markdownDescription = description } = custom;
      if (typeof custom.resolve !== "function")
        throw new TypeError("a custom default needs a resolve function");
      return { type, description, markdownDescription, resolve: (request) => custom.resolve(request) };
    },
  });
}

export const boolDefault = defaultsFor<boolean>()("bool");
export const stringDefault = defaultsFor<string>()("string");
export const int32Default = defaultsFor<number>()("int32");
export const int64Default = defaultsFor<number>()("int64");
export const float32Default = defaultsFor<number>()("float32");
export const float64Default = defaultsFor<number>()("float64");
export const numberDefault = defaultsFor<number>()("number");
export const listDefault = defaultsFor<readonly unknown[]>()("list");
export const setDefault = defaultsFor<readonly unknown[]>()("set");
export const mapDefault = defaultsFor<object>()("map");
export const objectDefault = defaultsFor<object>()("object");
export const dynamicDefault = defaultsFor<JsonValue>()("dynamic");

export function describeValue(value: unknown): Required<Described> {
  return sentence((code) => `Defaults to ${code(quote(value))}.`);
}

/** A value that is no JSON gets its error, with its path, when the schema is built. */
function quote(value: unknown): string {
  try {
    return String(JSON.stringify(value));
  } catch {
    return typeof value;
  }
}

function sentence(write: (code: (text: string) => string) => string): Required<Described> {
  return { description: write((text) => text), markdownDescription: write(codeSpan) };
}

/** The resource's name and a random suffix, or what the stack's `pulumi:autonaming` asks for. */
export function autoName(options: AutoNameOptions = {}): BridgeDefault<string> {
  const suffix = options.randomLength === 0 ? "" : " with a random suffix";
  return { source: "autoName", options, ...sentence(() => `Defaults to the resource's name${suffix}.`) };
}

/** The first of these environment variables that is not empty, read as the attribute's type. */
export function fromEnv<const T extends string | number | boolean = never>(
  variables: string | readonly string[],
  fallback?: T,
): BridgeDefault<NoInfer<T>> {
  const names = [variables].flat();
  return {
    source: "env",
    variables: names,
    value: fallback,
    ...withFallback((code) => `the environment variable ${names.map(code).join(" or ")}`, fallback),
  };
}

/** A value of the provider's config. */
export function fromConfig<const T = never>(key: string, fallback?: T): BridgeDefault<NoInfer<T>> {
  const described = withFallback((code) => `the provider's ${code(key)}`, fallback);
  return { source: "config", key, value: fallback, ...described };
}

function withFallback(source: Parameters<typeof sentence>[0], fallback: unknown): Described {
  return sentence(
    (code) =>
      `Defaults to ${source(code)}${fallback === undefined ? "" : `, or else ${code(quote(fallback))}`}.`,
  );
}

/** A value that a resource keeps for life, even when a later version gives another. */
export function fixedDefault<const T>(value: T): BridgeDefault<T> {
  return { source: "fixed", value, ...describeValue(value) };
}

/** Computed once for each resource. `undefined` gives no default. */
export function computedDefault<const T>(
  custom: Described & { compute: (request: ComputeRequest) => Awaitable<T | undefined> },
): BridgeDefault<T> {
  return { ...custom, source: "computed" };
}
