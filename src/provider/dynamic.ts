// Pulumi stores a dynamic provider as source code, with all that its functions capture. So these
// capture only the definition, and find the runtime again through `require` wherever they are called.

import { usage } from "../base/errors";
import { isRecord, mapMembers, withMembers } from "../base/objects";
import { printable } from "../base/printable";
import { remembered } from "../base/remembered";
import { fromOutside, secret, type WireObject } from "../planning/forms";
import { isSecret, META_KEY, type Values } from "../pulumi/special-values";
import type { CheckFailure } from "./check/types";
import { resourcesOf, tokenOf } from "./define";
import { InitFailure } from "./failure";
import type { HostCall } from "./runtime/call";
import { ProviderRuntime } from "./runtime/provider";
import { Ledger } from "./runtime/replacement";
import { ResourceCall } from "./runtime/resource";
import type { Provider } from "./types";

/** It fits `pulumi.dynamic.ResourceProvider`. */
export interface DynamicProvider {
  configure(request: { config: { get(key: string): unknown } }): Promise<void>;
  check(olds: Values, news: Values): Promise<{ inputs: Values; failures: CheckFailure[] }>;
  diff(
    id: string,
    olds: Values,
    news: Values,
  ): Promise<{ changes: boolean; replaces: string[]; deleteBeforeReplace: boolean }>;
  create(news: Values): Promise<{ id: string; outs: Values }>;
  read(id: string, olds?: Values): Promise<{ id?: string; props?: Values }>;
  update(id: string, olds: Values, news: Values): Promise<{ outs: Values }>;
  delete(id: string, olds: Values): Promise<void>;
}

type MethodName = keyof DynamicProvider;

const METHODS: MethodName[] = ["configure", "check", "diff", "create", "read", "update", "delete"];

/** A dynamic provider hears no URN, so the resource's name travels among its values. */
const NAME_KEY = "__resourceName";

/** Where Pulumi keeps a dynamic provider's code. */
const CODE_KEY = "__provider";

/** Lists the values that were returned as secrets, since the host opens them before it sends them back. */
const SECRETS_KEY = "__secretNames";

/**
 * One of a provider's resource types as a dynamic provider, without the resource's name or its output properties.
 * The host sends no old inputs, so a program that stops setting an empty value makes no change.
 */
export function dynamicProvider(provider: Provider, type: string): DynamicProvider {
  const token = tokenOf(provider, type);
  const resource = resourcesOf(provider).get(token);
  if (!resource) throw usage(`the provider has no resource type "${type}"`);
  // This goes into the state with every resource, so it holds that one type alone.
  const stored = {
    ...provider,
    packageSchema: undefined,
    functions: undefined,
    resources: { [token]: resource },
  };
  return Object.fromEntries(
    METHODS.map((name) => [name, storableMethod(stored, name)]),
  ) as unknown as DynamicProvider;
}

/** What a subclass of `pulumi.dynamic.Resource` passes to `super`, before its options. */
export function dynamicArguments(
  provider: Provider,
  type: string,
  name: string,
  args: object,
): [provider: DynamicProvider, name: string, props: Record<string, never>] {
  const dynamic = dynamicProvider(provider, type);
  const { attributes = {} } = resourcesOf(provider).get(tokenOf(provider, type)) ?? {};
  // The SDK makes an output only of a key that is among the arguments.
  const outputs = Object.keys(attributes)
    .filter((key) => key !== "id")
    .map((key) => [key, undefined] as const);
  return [dynamic, name, { ...Object.fromEntries(outputs), ...args, [NAME_KEY]: name } as never];
}

function storableMethod(provider: Provider, name: MethodName): unknown {
  return (...args: unknown[]) => {
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    const destale = require("destale/provider") as { runStoredProvider: typeof runStoredProvider };
    return destale.runStoredProvider(provider, name, args);
  };
}

/** One host serves a whole deployment, with the old and the new code of a resource that it replaces. */
const ledger = new Ledger();

const running = new WeakMap<Provider, DynamicProvider>();

/** Providers that are stored in states call this, so its name and arguments can never change. */
export async function runStoredProvider(
  provider: Provider,
  name: MethodName,
  args: unknown[],
): Promise<unknown> {
  const methods = remembered(running, provider, () => start(provider));
  const given = name === "configure" ? args : args.map(withSecretsMarked);
  try {
    return await (methods as unknown as Record<MethodName, (...args: unknown[]) => unknown>)[name](...given);
  } catch (error) {
    if (error instanceof InitFailure) {
      // The host adds its own code to the outputs of a success only, and cannot delete without it.
      error.properties = outs(error.properties, args.at(-1) as Values, [CODE_KEY, NAME_KEY]);
    }
    throw error;
  }
}

function start(provider: Provider): DynamicProvider {
  const runtime = new ProviderRuntime(provider);
  const [type = ""] = Object.keys(provider.resources);
  const resource = (values: Values) => new ResourceCall(runtime, type, callFor(values));
  return {
    configure({ config }) {
      const keys = Object.keys(provider.config ?? {});
      return runtime.configure(
        fromOutside(Object.fromEntries(keys.map((key) => [key, config.get(`${provider.name}:${key}`)]))),
      );
    },
    async check(olds: WireObject, news: WireObject) {
      const given = withMembers(news, (key) => key !== NAME_KEY && key !== CODE_KEY);
      const { inputs, failures } = await resource(news).check(olds, given, { urn: "" });
      return { inputs: outs(inputs, news), failures };
    },
    async diff(id, olds: WireObject, news: WireObject) {
      const { diffs, replaces, deleteBeforeReplace } = await resource(news).diff({ id, olds, news });
      return { changes: diffs.length > 0, replaces, deleteBeforeReplace };
    },
    async create(news: WireObject) {
      const { id, state } = await resource(news).create(news, false);
      return { id, outs: outs(state, news) };
    },
    async read(id, olds: WireObject = {}) {
      const found = await resource(olds).read(id, olds, {});
      return found ? { id, props: outs(found.state, olds) } : {};
    },
    async update(id, olds: WireObject, news: WireObject) {
      const state = await resource(news).update({ id, olds, news }, false);
      return { outs: outs(state, news) };
    },
    delete: (id, olds: WireObject) => resource(olds).delete(id, olds),
  };
}

function withSecretsMarked(argument: unknown): unknown {
  if (!isRecord(argument) || !Array.isArray(argument[SECRETS_KEY])) return argument;
  const { [SECRETS_KEY]: names, ...values } = fromOutside(argument);
  return mapMembers(values, (value, key) => ((names as string[]).includes(key) ? secret(value) : value));
}

/** Adds the keys that must travel on. The engine takes secret envelopes from this host, though it sends none. */
function outs(wire: Values, from: Values, keys = [NAME_KEY]): Values {
  // Only upgrades, whose version is under `__meta`, make secrets that neither the schema nor the program declares.
  const names = META_KEY in wire ? Object.keys(wire).filter((key) => isSecret(wire[key])) : [];
  return {
    ...wire,
    ...(names.length > 0 && { [SECRETS_KEY]: names.sort() }),
    ...withMembers(from, (key, value) => keys.includes(key) && value !== undefined),
  };
}

function callFor(values: Values): HostCall {
  const name = typeof values[NAME_KEY] === "string" ? values[NAME_KEY] : "";
  return {
    name,
    urn: name,
    // Only Pulumi's host sends the code along.
    ledger: CODE_KEY in values ? ledger : undefined,
    // The host opens every secret before it calls.
    hasUnmarked: true,
    signal: new AbortController().signal,
    warn: (message) => console.error(printable(`warning: ${message}`)),
  };
}
