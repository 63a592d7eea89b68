import { typeOfUrn } from "../pulumi/urn";
import { createEngine } from "../engine/engine";
import type { EngineOptions, Inputs } from "../engine/types";
import type { Schema } from "../schema/types";
import { delegateTo } from "./delegate";
import { hooksFor, runHook } from "./run";
import type { Hooked } from "./types";

/** Wraps a `pulumi.provider.Provider`, so that its `diff` and `update` get the same stripped inputs. */
export function wrapProvider<P extends object>(
  provider: P,
  schema: Schema | readonly Schema[],
  options?: EngineOptions,
): Hooked<P, [id: string, urn: string]> {
  const engine = createEngine(schema, options);
  const hooks = hooksFor(
    provider,
    (name) => (id: string, urn: string, olds: Inputs, news: Inputs) =>
      runHook(engine, typeOfUrn(urn), provider, name, [id, urn], olds, news),
  );
  return delegateTo(provider, hooks) as Hooked<P, [id: string, urn: string]>;
}
