// Pulumi stores a dynamic provider as source code, with all that its functions capture. A
// WebAssembly instance cannot be stored, so the wrapper captures only text, and finds the engine
// again through `require` wherever it is called.

import { usage } from "../base/errors";
import { own } from "../base/objects";
import { remembered } from "../base/remembered";
import type { Inputs } from "../engine/types";
import type { Schema, SchemaJson } from "../schema/types";
import { validateSchema } from "../schema/validate";
import { Hooks, withHooks } from "./provider";
import type { Hookable, Hooked, HookName, HookOptions } from "./types";

type DynamicOptions = Pick<HookOptions, "recordDefaults">;

const running = new Map<string, Hooks>();

/** Wraps a `pulumi.dynamic.ResourceProvider`. `type` names its resource in the schema, if that has several. */
export function wrapDynamicProvider<P extends object & Hookable<[id: string], []>>(
  provider: P,
  schema: SchemaJson,
  type?: string,
  options?: DynamicOptions,
): Hooked<P, [id: string]>;
export function wrapDynamicProvider<P extends object>(
  provider: P,
  schema: SchemaJson,
  type?: string,
  options?: DynamicOptions,
): Hooked<P, [id: string]>;
export function wrapDynamicProvider(
  provider: object,
  schema: SchemaJson,
  type?: string,
  options: DynamicOptions = {},
): unknown {
  validateSchema(schema);
  const [onlyType, another] = Object.keys(schema.resources);
  const token = type ?? (another === undefined ? onlyType : undefined);
  const resource = token === undefined ? undefined : own(schema.resources, token);
  if (token === undefined || !resource) {
    const cause = type
      ? `the schema has no resource type "${type}"`
      : "name one of the schema's resource types";
    throw usage(cause);
  }
  // The text goes into the state with every resource, so it holds that one type alone.
  const { format, provider: name, complete } = schema;
  const stored = JSON.stringify({ format, provider: name, complete, resources: { [token]: resource } });
  return withHooks(provider, options, (hook) =>
    storableHook(provider, hook, stored, token, options.recordDefaults),
  );
}

function storableHook(
  provider: object,
  name: HookName,
  schema: string,
  type: string,
  records = false,
): unknown {
  return (...args: unknown[]) => {
    const [id, olds, news] = (name === "check" ? ["", ...args] : args) as [string, Inputs, Inputs];
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const hooks = require("destale/hooks") as { runStoredHook: typeof runStoredHook };
    return hooks.runStoredHook(provider, name, schema, type, id, olds, news, records);
  };
}

/** Providers that are stored in states call this, so it can only ever gain optional arguments. */
export function runStoredHook(
  provider: object,
  name: HookName,
  schema: string,
  type: string,
  id: string,
  olds: Inputs,
  news: Inputs,
  recordDefaults = false,
): Promise<unknown> {
  const key = `${recordDefaults} ${schema}`;
  const hooks = remembered(running, key, () => new Hooks([JSON.parse(schema) as Schema], { recordDefaults }));
  return hooks.run(type, provider, name, name === "check" ? [] : [id], olds, news);
}
