// Tells the core what to look for in each resource of a state, and counts the providers' versions on the way.

import { isRecord } from "../../base/objects";
import { remembered } from "../../base/remembered";
import type { Catalog } from "../../schema/catalog";
import { ENGINE_SETTINGS } from "../../schema/target";
import { isOlder } from "../../schema/version";
import type { LoadedState } from "../../wasm/state";
import { isChosen } from "../selection";
import type { ProviderUse, StateOptions } from "../types";
import { type Choice, chooserFor, NO_CHECKS } from "./choice";
import { Unjudged } from "./unjudged";

export interface ChosenChecks {
  providers: ProviderUse[];
  /** What is known to be beyond the schemas before the walk. */
  unjudged: Unjudged;
}

/** One of a state's providers. */
interface Provider {
  version: string | null;
  choose: (token: string, flags: number) => Choice;
  /** The row that its last resource counted for. */
  use: ProviderUse | undefined;
}

/** What was chosen for the last resource of a type. The next mostly has the same provider and flags. */
interface Last {
  provider: number;
  flags: number;
  checks: number;
  use: ProviderUse | undefined;
}

export function chooseChecks(state: LoadedState, catalog: Catalog, options: StateOptions): ChosenChecks {
  const unjudged = new Unjudged();
  const uses = new Map<string, ProviderUse>();
  const providers = state
    .providerVersions()
    .map((version): Provider => ({ version, choose: chooserFor(catalog, version), use: undefined }));
  const lastOfType = new Array<Last | undefined>(state.typeNames.length).fill(undefined);

  /** The resources that name no provider share one record, whichever package they are of. */
  function useOf(provider: Provider, name: string): ProviderUse {
    const { version, use } = provider;
    if (use?.name === name) return use;
    return (provider.use = remembered(uses, `${name}:${version ?? ""}`, () => ({
      name,
      version,
      resources: 0,
    })));
  }

  function choose(type: number, index: number, flags: number, resource: number): Last {
    const token = state.typeNames[type] ?? "";
    const provider = providers[index];
    const choice = provider && isChosen(token, options) ? provider.choose(token, flags) : NO_CHECKS;
    if (choice.target) state.setTarget(type, choice.target.shapes, choice.target.schemaVersion);
    if (choice.unjudged && (!choice.onlyWithSettings || hasSettings(state.inputsOf(resource)))) {
      unjudged.add(choice.unjudged[0], choice.unjudged[1]);
    }
    const use = provider && choice.provider !== undefined ? useOf(provider, choice.provider) : undefined;
    return { provider: index, flags, checks: choice.checks, use };
  }

  state.setChecks((type, provider, flags, resource) => {
    let last = lastOfType[type];
    if (last?.provider !== provider || last.flags !== flags)
      last = lastOfType[type] = choose(type, provider, flags, resource);
    if (last.use) last.use.resources++;
    return last.checks;
  });
  return { providers: [...uses.values()].sort(byNameAndVersion), unjudged };
}

function hasSettings(inputs: unknown): boolean {
  return (
    isRecord(inputs) &&
    Object.keys(inputs).some((key) => !key.startsWith("__") && !ENGINE_SETTINGS.includes(key))
  );
}

/** Oldest first, and one that is not recorded last. */
function byNameAndVersion(a: ProviderUse, b: ProviderUse): number {
  if (a.name !== b.name) return a.name < b.name ? -1 : 1;
  if (a.version === null || b.version === null) return a.version === null ? 1 : -1;
  return isOlder(a.version, b.version) ? -1 : Number(isOlder(b.version, a.version));
}
