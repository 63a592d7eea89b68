import type { Engine, Inputs } from "../engine/types";
import type { HookName, ProviderDiff, Stripping } from "./types";

type Method = (...args: unknown[]) => unknown;

/** Pulumi's key for a dynamic provider's own code, a change to which is no change to the resource. */
const PROVIDER_KEY = "__provider";

/** Every provider gets a `diff`, and an `update` only if it has one. */
export function hooksFor(provider: object, make: (name: HookName) => unknown): Record<string, unknown> {
  const names: HookName[] = "update" in provider && provider.update ? ["diff", "update"] : ["diff"];
  return Object.fromEntries(names.map((name) => [name, make(name)]));
}

/** Calls a provider's `diff` or `update` with stripped inputs. `address` is what comes before the values. */
export async function runHook(
  engine: Engine,
  type: string,
  provider: object,
  name: HookName,
  address: unknown[],
  olds: Inputs,
  news: Inputs,
): Promise<unknown> {
  const { inputs, findings } = engine.strip(type, news);
  const method = (provider as Partial<Record<HookName, Method>>)[name];
  if (!method) return diffAgainstOutputs(engine, type, olds, news);
  const stripping: Stripping = { unstripped: news, findings };
  return await method.call(provider, ...address, olds, inputs, stripping);
}

/** Takes unstripped inputs, so that the engine knows which changes come only from the strip. */
function diffAgainstOutputs(engine: Engine, type: string, olds: Inputs, news: Inputs): ProviderDiff {
  // With no answer, Pulumi compares the inputs itself, as it did before the provider was wrapped.
  if (!engine.covers(type)) return {};
  const inputs = Object.hasOwn(news, PROVIDER_KEY) ? { ...news, [PROVIDER_KEY]: undefined } : news;
  return engine.diff(type, olds, inputs, { oldsAreOutputs: true });
}
