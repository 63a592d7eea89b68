// Pulumi stores a dynamic provider as source code, with all that its functions capture. A
// WebAssembly instance cannot be stored, so the wrapper captures only text, and finds the engine
// again through `require` wherever it is called.

import { usage } from "../base/errors";
import { own } from "../base/objects";
import { createEngine } from "../engine/engine";
import type { Engine, Inputs } from "../engine/types";
import type { Schema } from "../schema/types";
import { validateSchema } from "../schema/validate";
import { delegateTo } from "./delegate";
import { hooksFor, runHook } from "./run";
import type { Hooked, HookName } from "./types";

type Runner = typeof runStoredHook;

const engines = new Map<string, Engine>();

/** Wraps a `pulumi.dynamic.ResourceProvider`. `type` names its resource in the schema, if that has several. */
export function wrapDynamicProvider<P extends object>(
  provider: P,
  schema: Schema,
  type?: string,
): Hooked<P, [id: string]> {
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
  const hooks = hooksFor(provider, (hook) => storableHook(provider, hook, stored, token));
  return delegateTo(provider, hooks) as Hooked<P, [id: string]>;
}

function storableHook(provider: object, name: HookName, schema: string, type: string): unknown {
  return (id: string, olds: Inputs, news: Inputs) => {
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const hooks = require("destale/hooks") as { runStoredHook: Runner };
    return hooks.runStoredHook(provider, name, schema, type, id, olds, news);
  };
}

/** Providers that are stored in states call this, so its name and arguments can never change. */
export function runStoredHook(
  provider: object,
  name: HookName,
  schema: string,
  type: string,
  id: string,
  olds: Inputs,
  news: Inputs,
): Promise<unknown> {
  const engine = engines.get(schema) ?? createEngine(JSON.parse(schema) as Schema);
  engines.set(schema, engine);
  return runHook(engine, type, provider, name, [id], olds, news);
}
