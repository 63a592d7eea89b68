import { createEngine } from "../engine/engine";
import type { Engine, Inputs } from "../engine/types";
import { fromOutside } from "../planning/forms";
import { resourceSpec } from "../planning/spec";
import { typeOfUrn } from "../pulumi/urn";
import { Catalog } from "../schema/catalog";
import type { Schema, SchemaJson } from "../schema/types";
import { delegateTo } from "./delegate";
import { FallbackDiff } from "./fallback-diff";
import { withRecordedDefaults } from "./record";
import type { Hookable, Hooked, HookName, HookOptions, Stripping } from "./types";

type Methods = Partial<Record<HookName, (...args: unknown[]) => unknown>>;
type IdAndUrn = [id: string, urn: string];

/** Wraps a `pulumi.provider.Provider`, so that its `diff` and `update` get the same stripped inputs. */
export function wrapProvider<P extends object & Hookable<IdAndUrn, [urn: string]>>(
  provider: P,
  schema: SchemaJson | readonly SchemaJson[],
  options?: HookOptions,
): Hooked<P, IdAndUrn>;
export function wrapProvider<P extends object>(
  provider: P,
  schema: SchemaJson | readonly SchemaJson[],
  options?: HookOptions,
): Hooked<P, IdAndUrn>;
export function wrapProvider(
  provider: object,
  schema: SchemaJson | readonly SchemaJson[],
  options: HookOptions = {},
): unknown {
  const hooks = new Hooks([schema].flat() as Schema[], options);
  return withHooks(provider, options, (name) =>
    name === "check"
      ? (urn: string, olds: Inputs, news: Inputs) =>
          hooks.run(typeOfUrn(urn), provider, name, [urn], olds, news)
      : (id: string, urn: string, olds: Inputs, news: Inputs) =>
          hooks.run(typeOfUrn(urn), provider, name, [id, urn], olds, news),
  );
}

/** Every provider gets a `diff`, an `update` only if it has one, and a `check` only if the hooks need to see it. */
export function withHooks(
  provider: object,
  options: HookOptions,
  make: (name: HookName) => unknown,
): unknown {
  const { diff, update } = provider as Methods;
  const names: HookName[] = ["diff"];
  if (update) names.push("update");
  if (!diff || options.recordDefaults) names.push("check");
  return delegateTo(provider, Object.fromEntries(names.map((name) => [name, make(name)])));
}

export class Hooks {
  private readonly engine: Engine;
  private readonly catalog: Catalog;
  private readonly fallback: FallbackDiff;

  constructor(
    schemas: readonly Schema[],
    private readonly options: HookOptions,
  ) {
    this.engine = createEngine(schemas, options);
    this.catalog = new Catalog(schemas);
    this.fallback = new FallbackDiff(this.engine);
  }

  /** Calls one of a provider's methods. `address` is the arguments that come before the values. */
  async run(
    type: string,
    provider: Methods,
    name: HookName,
    address: unknown[],
    olds: Inputs,
    news: Inputs,
  ): Promise<unknown> {
    if (name === "check") return this.check(type, provider, address, olds, news);
    const { inputs, findings } = this.engine.strip(type, news);
    const method = provider[name];
    if (!method) {
      const isComplete = this.catalog.find(type)?.schema.complete ?? false;
      return this.fallback.diff(type, address[1], olds, news, isComplete);
    }
    const stripping: Stripping = { unstripped: news, findings };
    return await method.call(provider, ...address, olds, inputs, stripping);
  }

  private async check(
    type: string,
    provider: Methods,
    address: unknown[],
    olds: Inputs,
    news: Inputs,
  ): Promise<unknown> {
    const entry = this.options.recordDefaults ? this.catalog.find(type) : undefined;
    // The provider's `check` may fill its defaults into `news` itself.
    const given = entry && structuredClone(news);
    const result = (await provider.check?.(...address, olds, news)) as { inputs?: Inputs } | undefined;
    let inputs = result?.inputs ?? news;
    if (entry) {
      const root = resourceSpec(entry.resource, entry.schema.complete ?? false);
      inputs = withRecordedDefaults(
        root,
        fromOutside(inputs),
        fromOutside(given),
        fromOutside(olds),
      ) as Inputs;
    }
    if (!provider.diff) this.fallback.noteCheck(type, address[0], olds, inputs);
    return { ...result, inputs };
  }
}
