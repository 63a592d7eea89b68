import { messageOf, usage } from "../base/errors";
import { Cohorts } from "../judge/cohorts";
import { Examination } from "../judge/examination";
import { resultOf } from "../judge/result";
import { Selection } from "../judge/selection";
import type { ScanResult } from "../judge/types";
import { openKey } from "../keys/keyring";
import { bundleFor } from "../schema/bundled";
import { Catalog } from "../schema/catalog";
import type { Schema } from "../schema/types";
import { validateSchema } from "../schema/validate";
import { Core } from "../wasm/core";
import { DEFAULT_TIMEOUT_SECONDS, type Rehearsal } from "./types";

export interface RehearseOptions {
  /** Installed plugins, such as `aws@7.1.0`. */
  to: readonly string[];
  /** They decide the strips. A provider that has none goes by its bundled schema, or else by its plugin's Check. */
  schemas?: readonly Schema[];
  /** Provider settings, as in the file that `--config` names. */
  config?: Record<string, unknown>;
  /** How long a plugin may take over one call. */
  timeoutMs?: number;
}

export interface RehearseResult extends ScanResult {
  rehearsal: Rehearsal;
}

/** Asks the target plugins what an upgrade does to each resource. Several states share the running plugins. */
export function rehearse(state: Uint8Array, options: RehearseOptions): Promise<RehearseResult>;
export function rehearse(
  states: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  options: RehearseOptions,
): Promise<RehearseResult[]>;
export async function rehearse(
  states: Uint8Array | Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  { to, schemas = [], config, timeoutMs = DEFAULT_TIMEOUT_SECONDS * 1000 }: RehearseOptions,
): Promise<RehearseResult | RehearseResult[]> {
  if (!Array.isArray(to) || to.length === 0)
    throw usage('`to` must list the plugins to rehearse on, such as ["aws@7.1.0"]');
  if (typeof states === "string") throw usage("a state must be given as bytes, such as a Buffer");
  // Only a caller of this function pays for loading these.
  const { Rehearser } = await import("./rehearser");
  const { targetPlugins } = await import("./targets");
  schemas.forEach((schema) => validateSchema(schema));
  const plugins = targetPlugins(to, config);
  const uncovered = plugins.filter(({ name }) => !schemas.some(({ provider }) => provider === name));
  const catalog = new Catalog([
    ...schemas,
    ...uncovered.flatMap(({ name, version }) => bundleFor(name, version) ?? []),
  ]);

  const options = { hazards: true, providers: plugins.map(({ name }) => name) };
  const standard = { cohorts: new Cohorts(catalog, options), options, selection: new Selection() };
  const rehearser = new Rehearser({ plugins, timeoutMs }, catalog);
  const core = new Core();

  const examine = async (state: Uint8Array): Promise<Examination> => {
    const sealed = new Examination(core, standard, state);
    if (!sealed.hasSecretsInScope) return sealed;
    return openKey(sealed.state.secretsProvider()).then(
      (cipher) => new Examination(core, standard, state, cipher),
      (error: unknown) => sealed.staysSealed(messageOf(error), false),
    );
  };
  const rehearseOne = async (state: Uint8Array): Promise<RehearseResult> => {
    const examination = await examine(state);
    const judge = examination.judgeLater();
    const { judgement } = await rehearser.rehearse(examination.texts(), judge);
    return { ...resultOf(judgement), rehearsal: judgement.rehearsal };
  };
  try {
    if (states instanceof Uint8Array) return await rehearseOne(states);
    const results: RehearseResult[] = [];
    for await (const state of states) results.push(await rehearseOne(state));
    return results;
  } finally {
    await rehearser.close();
  }
}
