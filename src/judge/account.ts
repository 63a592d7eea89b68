// Goes through every resource of a state, and records what examined it. One that nothing did leaves a note that says why.

import { byText } from "../base/order";
import { remembered } from "../base/remembered";
import { byVersion } from "../schema/version";
import { Doubt } from "../wasm/abi";
import type { Code } from "./codes";
import type { Cohort } from "./cohorts";
import { type Cause, causeOf, type Issue } from "./issue";
import type { Examined, ProviderUse } from "./types";

export type PluginOutcome = "passed" | "failed" | "unknown" | "not-asked";

const DOUBTS: [Doubt, Code][] = [
  [Doubt.Sealed, "sealed"],
  [Doubt.UnknownValue, "unknown-value"],
  [Doubt.ReplaceUnknown, "replace-unknown"],
  [Doubt.SchemaVersionUnknown, "schema-version-unknown"],
  [Doubt.UnknownEntry, "unknown-entry"],
  [Doubt.BrokenReference, "broken-reference"],
];

/** Cohorts with one key count alike, so any of them can stand for the others. A state has only a few such keys. */
export function accountingKey(cohort: Cohort): string {
  const { release, isInScope, isAffected, isProvider, mayBeOfComponent, doubt, notes } = cohort;
  return JSON.stringify([release, isInScope, isAffected, isProvider, mayBeOfComponent, doubt, notes]);
}

export class Account {
  readonly examined: Examined = { schema: 0, plugin: 0, outOfScope: 0, none: 0 };
  readonly ofComponents: Cohort[] = [];
  affected = 0;
  private readonly uses = new Map<string, ProviderUse>();
  private notes: Map<string, Issue & { count: number }> | undefined;

  constructor(private readonly whySealed: string | undefined) {}

  /** `doubts` are the core's, and `outcome` is the plugin's if it was to be asked. */
  add(cohort: Cohort, count: number, doubts: number, outcome: PluginOutcome | undefined): void {
    const { release, isInScope, doubt } = cohort;
    if (cohort.mayBeOfComponent) this.ofComponents.push(cohort);
    if (cohort.isAffected) this.affected += count;
    for (let index = 0; index < cohort.notes.length; index++) this.note(cohort.notes[index] as Cause, count);
    // The version of a provider that another plugin stands in for means something else.
    if (isInScope && !cohort.isProvider && doubt?.code !== "parameterized") {
      const use = this.uses.get(release.key);
      if (use) use.resources += count;
      else this.uses.set(release.key, { name: release.name, version: release.version, resources: count });
    }

    // The plugin's own answer outranks the schema's doubts, and a schema need not know what is newer than it.
    const isAnswered = outcome === "passed" || outcome === "failed";
    if (isAnswered) doubts &= Doubt.BrokenReference;
    else if (cohort.standing === "later") doubts &= ~Doubt.UnknownEntry;
    if (doubts) this.noteDoubts(cohort, doubts);

    if (!isInScope) this.examined.outOfScope += count;
    else if (isAnswered) this.examined.plugin += count;
    else if (!outcome && !doubt && !doubts) this.examined.schema += count;
    else {
      this.examined.none += count;
      // An unknown outcome is an issue already.
      if (doubt && outcome !== "unknown") this.note(doubt, count);
      else if (outcome === "not-asked") this.note(causeOf("not-rehearsed", cohort.token), count);
    }
  }

  providers(): ProviderUse[] {
    const providers = Array.from(this.uses.values());
    return providers.length > 1 ? providers.sort(byNameAndVersion) : providers;
  }

  addNotesTo(issues: Issue[]): void {
    if (this.notes) for (const note of this.notes.values()) issues.push(note);
  }

  private noteDoubts({ token, causes }: Cohort, doubts: number): void {
    const detail = doubts & Doubt.Sealed ? this.whySealed : undefined;
    const word = (): Cause[] =>
      DOUBTS.flatMap(([doubt, code]) =>
        doubts & doubt ? causeOf(code, token, "", code === "sealed" ? { detail } : undefined) : [],
      );
    for (const cause of remembered(causes, `d${doubts}${detail ?? ""}`, word)) this.note(cause, 1);
  }

  private note(cause: Cause, count: number): void {
    const key = remembered(noteKeys, cause, () => `${cause.code} ${cause.type} ${cause.detail}`);
    const note = (this.notes ??= new Map<string, Issue & { count: number }>()).get(key);
    if (note) note.count += count;
    else this.notes.set(key, { cause, urn: "", count });
  }
}

/** Stacks share their causes, so each key is spelt and hashed once. */
const noteKeys = new WeakMap<Cause, string>();

/** Oldest first, and one that is not recorded last. */
function byNameAndVersion(a: ProviderUse, b: ProviderUse): number {
  if (a.name !== b.name) return byText(a.name, b.name);
  return a.version === null ? 1 : b.version === null ? -1 : byVersion(a.version, b.version);
}
