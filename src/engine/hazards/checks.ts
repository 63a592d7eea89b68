// Chooses which hazards the core looks for in each resource, and counts the providers' versions on the way.

import { isRecord } from "../../base/objects";
import { isProviderType, packageOf } from "../../pulumi/urn";
import type { Catalog, SchemaSource } from "../../schema/catalog";
import { ENGINE_SETTINGS, type TargetType } from "../../schema/target";
import { isOlder, majorOf } from "../../schema/version";
import { Check, ResourceFlag } from "../../wasm/abi";
import type { LoadedState } from "../../wasm/state";
import { isChosen } from "../selection";
import type { ProviderUse, StateOptions } from "../types";

/** The engine's own provider and the dynamic ones have no version to move to. */
const BUILT_IN = ["pulumi", "pulumi-nodejs", "pulumi-python"];

export interface ChosenChecks {
  providers: ProviderUse[];
  /** What is known to be beyond the schemas before the walk. */
  unjudged: Set<string>;
}

/** Where a resource's provider stands, beside the target. */
type Standing = "older" | "unrecorded" | "on-target" | "newer-major";

export function chooseChecks(state: LoadedState, catalog: Catalog, options: StateOptions): ChosenChecks {
  const chooser = new Chooser(state, catalog, options);
  for (let resource = 0; resource < state.resourceCount; resource++) chooser.visit(resource);
  const providers = [...chooser.uses.values()].sort(byNameAndVersion);
  return { providers, unjudged: chooser.unjudged };
}

class Chooser {
  readonly uses = new Map<string, ProviderUse>();
  readonly unjudged = new Set<string>();
  private readonly versions: (string | null)[];
  /** The answer for each type, provider and flags, since a state has many resources that share all three. */
  private readonly chosen = new Map<number, { use?: ProviderUse; checks: number }>();

  constructor(
    private readonly state: LoadedState,
    private readonly catalog: Catalog,
    private readonly options: StateOptions,
  ) {
    this.versions = state.providerVersions();
  }

  visit(resource: number): void {
    const { type, provider, flags } = this.state.resource(resource);
    if (flags & ResourceFlag.Component) return;
    const key = (type * this.versions.length + provider) * ResourceFlag.Deleted * 2 + flags;
    let answer = this.chosen.get(key);
    if (!answer)
      this.chosen.set(key, (answer = this.choose(resource, type, this.versions[provider] ?? null, flags)));
    if (answer.use) answer.use.resources++;
    this.state.setChecks(resource, answer.checks);
  }

  private choose(
    resource: number,
    type: number,
    version: string | null,
    flags: number,
  ): { use?: ProviderUse; checks: number } {
    const token = this.state.typeNames[type] ?? "";
    const name = packageOf(token);
    if (BUILT_IN.includes(name) || !isChosen(token, this.options)) return { checks: 0 };
    const isProvider = isProviderType(token);
    const use = isProvider ? undefined : this.useOf(name, version);
    const schema = this.catalog.schemaFor(token);
    if (!schema && !isProvider) this.unjudged.add(name);
    const standing = schema && standingOf(version, schema);
    // A resource that is due to be deleted is never diffed again.
    if (!standing || standing === "on-target" || flags & ResourceFlag.Deleted) return { use, checks: 0 };

    const target = this.catalog.targetOf(token);
    this.state.setTarget(type, target.shapes, target.schemaVersion);
    if (!isProvider) return { use, checks: this.resourceChecks(token, target, standing, flags) };
    if (standing === "newer-major") return { checks: 0 };
    if (!target.shapes && hasSettings(this.state.inputsOf(resource))) this.unjudged.add(token);
    return { checks: target.shapes ? Check.Inputs | Check.Settings : 0 };
  }

  private resourceChecks(token: string, target: TargetType, standing: Standing, flags: number): number {
    // Moving forward, a type's own schema version does not fall, so there it is no loss not to know it.
    const version = target.schemaVersion !== undefined || standing !== "older" ? Check.SchemaVersion : 0;
    // What a newer provider has and the schema lacks is new, not removed.
    if (standing === "newer-major") {
      this.unjudged.add(token);
      return version;
    }
    if (target.removed) return Check.TypeRemoved | (target.successor ? version : 0);
    // A resource that is only read has no inputs of the program's, and is never replaced.
    const isManaged = !(flags & ResourceFlag.External);
    const hasDefaults = this.catalog.find(token) !== undefined;
    if (!target.shapes || (isManaged && !hasDefaults)) this.unjudged.add(token);
    const shapes = target.shapes ? Check.Outputs | (isManaged ? Check.Inputs : 0) : 0;
    return shapes | version | (isManaged && hasDefaults ? Check.Defaults : 0);
  }

  private useOf(name: string, version: string | null): ProviderUse {
    const key = `${name}:${version ?? ""}`;
    let use = this.uses.get(key);
    if (!use) this.uses.set(key, (use = { name, version, resources: 0 }));
    return use;
  }
}

function standingOf(version: string | null, { version: target }: SchemaSource): Standing {
  if (!version || !target || Number.isNaN(majorOf(version))) return "unrecorded";
  if (isOlder(version, target)) return "older";
  return majorOf(version) > majorOf(target) ? "newer-major" : "on-target";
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
  return Number(isOlder(b.version, a.version)) - Number(isOlder(a.version, b.version));
}
