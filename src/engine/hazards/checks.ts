// Tells the core what to look for in each resource of a state, and counts the providers' versions on the way.

import { isRecord } from "../../base/objects";
import type { Catalog } from "../../schema/catalog";
import { ENGINE_SETTINGS } from "../../schema/target";
import { isOlder } from "../../schema/version";
import type { LoadedState } from "../../wasm/state";
import { isChosen } from "../selection";
import type { ProviderUse, StateOptions } from "../types";
import { choiceFor } from "./choice";
import { Unjudged } from "./unjudged";

export interface ChosenChecks {
  providers: ProviderUse[];
  /** What is known to be beyond the schemas before the walk. */
  unjudged: Unjudged;
  /** The types, by index, that have a resource whose provider's version is not recorded. */
  unversioned: Set<number>;
}

export function chooseChecks(state: LoadedState, catalog: Catalog, options: StateOptions): ChosenChecks {
  const unjudged = new Unjudged();
  const versions = state.providerVersions();
  const unversioned = new Set<number>();
  const uses = new Map<string, ProviderUse>();
  for (const cohort of state.cohorts()) {
    const token = state.typeNames[cohort.type] ?? "";
    if (!isChosen(token, options)) continue;
    const version = versions[cohort.provider] ?? null;
    const choice = choiceFor(catalog, token, version, cohort.flags);
    if (version === null) unversioned.add(cohort.type);
    if (choice.target) state.setChecks(cohort, choice.checks, choice.target);
    if (choice.unjudged && (!choice.onlyWithSettings || hasSettings(state.inputsOf(cohort.firstResource)))) {
      unjudged.add(choice.unjudged[0], choice.unjudged[1]);
    }
    if (!choice.use) continue;
    const use = uses.get(choice.use.key);
    if (use) use.resources += cohort.count;
    else uses.set(choice.use.key, { name: choice.use.name, version, resources: cohort.count });
  }
  return { providers: [...uses.values()].sort(byNameAndVersion), unjudged, unversioned };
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
