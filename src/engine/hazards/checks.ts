// Tells the core what to look for in each resource of a state, and counts the providers' versions on the way.

import { isRecord } from "../../base/objects";
import { remembered } from "../../base/remembered";
import type { Catalog } from "../../schema/catalog";
import { ENGINE_SETTINGS } from "../../schema/target";
import { isOlder } from "../../schema/version";
import type { LoadedState } from "../../wasm/state";
import { isChosen } from "../selection";
import type { ProviderUse, StateOptions } from "../types";
import { choiceFor, NO_CHECKS } from "./choice";
import { Unjudged } from "./unjudged";

export interface ChosenChecks {
  providers: ProviderUse[];
  /** What is known to be beyond the schemas before the walk. */
  unjudged: Unjudged;
}

/** What was chosen for the last resource of a type. The next mostly has the same provider and flags. */
interface Last {
  provider: number;
  flags: number;
  checks: number;
  use: ProviderUse | undefined;
}

export function chooseChecks(state: LoadedState, catalog: Catalog, options: StateOptions): ChosenChecks {
  const versions = state.providerVersions();
  const unjudged = new Unjudged();
  const providers: ProviderUse[] = [];
  const usesByVersion = new Map<string | null, Map<string, ProviderUse>>();
  const lastOfType = new Array<Last | undefined>(state.typeNames.length).fill(undefined);

  function useOf(name: string, version: string | null): ProviderUse {
    return remembered(
      remembered(usesByVersion, version, () => new Map()),
      name,
      () => {
        const use = { name, version, resources: 0 };
        providers.push(use);
        return use;
      },
    );
  }

  function choose(type: number, provider: number, flags: number, resource: number): Last {
    const token = state.typeNames[type] ?? "";
    const version = versions[provider] ?? null;
    const choice = isChosen(token, options) ? choiceFor(catalog, token, version, flags) : NO_CHECKS;
    if (choice.target) state.setTarget(type, choice.target.shapes, choice.target.schemaVersion);
    if (
      choice.unjudged !== undefined &&
      (!choice.onlyWithSettings || hasSettings(state.inputsOf(resource)))
    ) {
      unjudged.add(...choice.unjudged);
    }
    return {
      provider,
      flags,
      checks: choice.checks,
      use: choice.provider === undefined ? undefined : useOf(choice.provider, version),
    };
  }

  state.setChecks((type, provider, flags, resource) => {
    let last = lastOfType[type];
    if (last?.provider !== provider || last.flags !== flags)
      last = lastOfType[type] = choose(type, provider, flags, resource);
    if (last.use) last.use.resources++;
    return last.checks;
  });
  return { providers: providers.sort(byNameAndVersion), unjudged };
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
