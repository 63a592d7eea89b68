// From what the core and the plugin found in one state to its judgement. This runs for every stack of a fleet, mostly
// before V8 has optimised it, so whatever stacks have in common is looked up and not worked out again.

import { remembered } from "../base/remembered";
import type { Catalog } from "../schema/catalog";
import { FindingFlag, HazardCode, ResourceFlag } from "../wasm/abi";
import type { RawFinding, RawHazard } from "../wasm/results";
import type { Census, StateWalk } from "../wasm/state";
import { Account, type PluginOutcome } from "./account";
import { type Cohort, indexesOf, type Resources } from "./cohorts";
import { causesOfFinding, describeFinding, findingAdder } from "./findings";
import { causesOfHazard } from "./hazards/rules";
import { type Cause, type Issue, type Judgement, noteOf } from "./issue";
import { type Packages, packagesOf } from "./packages";
import type { Owned } from "./types";

/** Why a finding's value stays after all. */
export type Reprieve = "excluded" | "stillSupplied" | "unverified";

/** What the schemas showed. */
export interface Evidence {
  catalog: Catalog;
  resources: Resources;
  walked: StateWalk;
  census: Census<Cohort>;
  /** By a finding's index. */
  reprieves: Map<number, Reprieve> | undefined;
  notes: Issue[];
  warnings: string[];
  whySealed: string | undefined;
  listsResources: boolean | undefined;
}

/** What a rehearsal showed. */
export interface RehearsalEvidence {
  /** The providers whose plugins were to be asked. */
  providers: readonly string[];
  /** A resource that is absent was not asked about. */
  outcomes: ReadonlyMap<number, Exclude<PluginOutcome, "not-asked">>;
  issues: Issue[];
}

export function conclude(evidence: Evidence, plugin?: RehearsalEvidence): Judgement {
  const { resources, walked } = evidence;
  const account = plugin ? accountWith(plugin, evidence) : accountOf(evidence);
  const providers = account.providers();
  const packages = packagesOf(account.ofComponents, evidence.catalog);

  let issues = hazardsOf(evidence, packages, plugin);
  const excluded = walked.findings.length > 0 ? addFindings(issues, evidence, plugin) : 0;
  issues = issues.concat(plugin?.issues ?? [], packages.issues(providers, resources), evidence.notes);
  account.addNotesTo(issues);
  if (excluded > 0) issues.push(noteOf("left-out", "", undefined, excluded));
  return {
    resources: resources.count,
    affected: account.affected,
    examined: account.examined,
    providers,
    sealedBlocks: walked.sealed,
    unknown: walked.unknown,
    excluded,
    warnings: evidence.warnings.slice(),
    inScope: evidence.listsResources ? inScope(resources, packages) : undefined,
    issues,
  };
}

function accountOf({ census: { alike, counts, doubtful }, resources, whySealed }: Evidence): Account {
  const account = new Account(whySealed);
  for (let index = 0; index < alike.length; index++)
    account.add(alike[index] as Cohort, counts[index] as number, 0, undefined);
  doubtful?.forEach((doubts, resource) => account.add(resources.cohortOf(resource), 1, doubts, undefined));
  return account;
}

function accountWith(
  { outcomes, providers }: RehearsalEvidence,
  { resources, census, whySealed }: Evidence,
): Account {
  const account = new Account(whySealed);
  for (let index = 0; index < resources.count; index++) {
    const cohort = resources.cohortOf(index);
    const outcome =
      outcomes.get(index) ?? (providers.includes(cohort.release.name) ? "not-asked" : undefined);
    account.add(cohort, 1, census.doubtful?.get(index) ?? 0, outcome);
  }
  return account;
}

function inScope(resources: Resources, packages: Packages): Judgement["inScope"] {
  return indexesOf(resources).flatMap((index) => {
    const [{ isInScope, release }, urn] = [resources.cohortOf(index), resources.urnOf(index)];
    return isInScope ? { urn, ...packages.whoMade(urn, resources.positionOf(index), release.name) } : [];
  });
}

/** Returns how many were left out. */
function addFindings(
  issues: Issue[],
  { walked, resources, reprieves }: Evidence,
  plugin?: RehearsalEvidence,
): number {
  const add = findingAdder(issues);
  let [excluded, last, urn] = [0, -1, ""];
  for (let index = 0; index < walked.findings.length; index++) {
    const raw = walked.findings[index] as RawFinding;
    const reprieve = reprieves?.get(index);
    if (reprieve === "excluded") {
      excluded++;
      continue;
    }
    if (raw.resource !== last) urn = resources.urnOf((last = raw.resource));
    const passed = raw.flags & FindingFlag.ReplaceRisk && plugin?.outcomes.get(last) === "passed";
    add(verdictOf(raw, resources.cohortOf(last), reprieve ?? (passed ? "passedRehearsal" : undefined)), urn);
  }
  return excluded;
}

/** A finding's verdict and risks. They are worded once for its cohort. */
export function verdictOf(
  raw: RawFinding,
  { causes, token, type }: Cohort,
  mark?: Exclude<Reprieve, "excluded"> | "passedRehearsal",
): readonly Cause[] {
  const key = `${raw.flags * 16 + raw.reason}${mark ?? ""}${keyOf(raw)}`;
  return remembered(causes, key, () => {
    // In a state, a hazard tells of that replacement.
    const finding = describeFinding({ ...raw, flags: raw.flags & ~FindingFlag.ReplacesRegardless }, type);
    if (mark) finding[mark] = true;
    return causesOfFinding(token, finding);
  });
}

function keyOf({ steps }: RawFinding | RawHazard): string {
  return steps.length === 1 ? `.${steps[0]}` : JSON.stringify(steps);
}

/** One for each resource, path and kind. Inputs are walked first, so theirs stands for that of the outputs. */
function hazardsOf(
  { catalog, resources, walked }: Evidence,
  packages: Packages,
  plugin?: RehearsalEvidence,
): Issue[] {
  const foreseen = walked.findings.filter(foreseesReplacement);
  if (walked.hazards.length + foreseen.length === 0) return [];
  const hazards = new Map<string, Issue>();
  const replaced = new Set<string>();
  let [last, urn] = [-1, ""];
  let owned: Owned = {};

  const add = (raw: RawHazard): void => {
    const { resource } = raw;
    const cohort = resources.cohortOf(resource);
    const key = `h${raw.code} ${raw.flags} ${raw.expected} ${raw.found}${keyOf(raw)}`;
    for (const cause of remembered(cohort.causes, key, () => causesOfHazard(raw, cohort, catalog))) {
      const kind = cause.hazard?.kind;
      const place = `${resource} ${cause.path}`;
      if (hazards.has(kind + place)) continue;
      if (kind === "replacement") replaced.add(`${resource} ${cause.attribute}`);
      // The advice for a removed input covers its being ignored.
      if (kind === "input-removed") hazards.delete(`ignored-default${place}`);
      if (resource !== last) {
        urn = resources.urnOf((last = resource));
        owned = packages.whoMade(urn, resources.positionOf(resource), cohort.release.name);
      }
      const settled = plugin?.outcomes.get(resource) === "passed" ? afterRehearsal(cause) : cause;
      hazards.set(kind + place, { cause: settled, urn, source: owned.source, owner: owned.owner });
    }
  };
  walked.hazards.forEach(add);
  for (const raw of foreseen) {
    const cohort = resources.cohortOf(raw.resource);
    // One that awaits deletion is never diffed again.
    if (cohort.flags & ResourceFlag.Deleted) continue;
    const [verdict] = verdictOf(raw, cohort);
    if (!replaced.has(`${raw.resource} ${verdict?.attribute}`))
      add({ ...raw, code: HazardCode.LostDefault, flags: 0, expected: 0, found: 0 });
  }
  return Array.from(hazards.values());
}

/** Hazards go by the outputs. A stale value shows a replacement even where those do not. */
function foreseesReplacement({ flags }: RawFinding): boolean {
  return (flags & FindingFlag.ReplacesRegardless) !== 0 && (flags & FindingFlag.Ignored) === 0;
}

/** A rehearsal settles what the schemas only suspected. It cannot tell whether the program still compiles. */
function afterRehearsal(cause: Cause): Cause {
  return cause.hazard?.certain || cause.hazard?.inInputs ? cause : { ...cause, code: "passed-rehearsal" };
}
