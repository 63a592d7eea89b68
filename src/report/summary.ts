// What every form of the report says, worked out once. Stacks are taken one at a time, and of their
// findings only counts and a few samples are kept, so that a fleet of any size fits.

import { type Finding, type Report, STATUSES } from "../fleet/types";
import { type Answer, ANSWERS } from "./answer";
import { assess, everyStack, statusWord, strayProvidersOf } from "./assess";
import { type Doubt, DoubtTally } from "./doubts";
import { type Gate, GATE_NAMES, GATES } from "./gate";
import { ConcernGroups, FindingGroups, type Group, type Notice, Sample, withSharedAdvice } from "./groups";
import { briefOf, type StackBrief } from "./todo";
import { bundlesBehind, type ProviderVersions, VersionTally } from "./versions";
import { counted } from "./words";

/** Of each answer, this many stacks are described. */
export const STACKS_DESCRIBED = 20;

export interface Summary {
  report: Report;
  /** Each stack's answer, in the order of `everyStack`. */
  answerOf: Answer[];
  answers: Record<Answer, { count: number; described: StackBrief[] }>;
  /** How many stacks have each status, by the word that people are shown. */
  statuses: Map<string, number>;
  resources: number;
  /** How many stacks an earlier wave migrated. */
  earlier: number;
  /** The stacks that each condition of `--fail-on` holds for. */
  gates: Record<Gate, Sample>;
  notices: Notice[];
  strips: Group<Finding>[];
  kept: Group<Finding>[];
  doubts: (Doubt & { stacks: number })[];
  providers: ProviderVersions[];
  strayProviders: string[];
  /** A sentence for each bundled schema that is older than a version in use. */
  bundlesBehind: string[];
  /** How many resources had each outcome in a rehearsal. */
  rehearsed: Map<string, number>;
}

/** All that the JSON report and the gates need. */
export type Totals = Pick<Summary, "report" | "answerOf" | "gates" | "providers" | "bundlesBehind"> & {
  answers: Record<Answer, { count: number }>;
};

export function summarize(report: Report): Summary {
  return addUp(report, true);
}

export function totalsOf(report: Report): Totals {
  return addUp(report, false);
}

/** Grouping findings and describing stacks is most of the work, and only people read the result. */
function addUp(report: Report, isForPeople: boolean): Summary {
  const answerOf: Answer[] = [];
  const answers = recordOf(ANSWERS, () => ({ count: 0, described: [] as StackBrief[] }));
  const gates = recordOf(GATE_NAMES, () => new Sample());
  const statuses = new Map<string, number>(
    [...STATUSES, "held back", "not stale"].map((status) => [status, 0]),
  );
  const rehearsed = new Map<string, number>();
  const [findings, concerns] = [new FindingGroups(), new ConcernGroups()];
  const [doubts, versions] = [new DoubtTally(), new VersionTally(report.schemas)];
  let [resources, earlier] = [0, 0];

  for (const stack of everyStack(report)) {
    const assessment = assess(stack, report);
    const tally = answers[assessment.answer];
    answerOf.push(assessment.answer);
    tally.count++;
    increase(statuses, statusWord(assessment), 1);
    resources += stack.resources;
    if (stack.earlier) earlier++;
    for (const gate of GATE_NAMES) if (GATES[gate](assessment)) gates[gate].add(stack.source);
    versions.add(stack);
    if (!isForPeople) continue;
    describe(tally.described, stack.error !== undefined, () => briefOf(assessment));
    findings.add(assessment.findings, stack.source);
    concerns.add(assessment.concerns, stack.source);
    doubts.add(assessment.doubts);
    if (!stack.rehearsal) continue;
    for (const [outcome, count] of Object.entries(stack.rehearsal.counts))
      increase(rehearsed, outcome, count);
  }

  const providers = versions.providers();
  const strayProviders = strayProvidersOf(report);
  // No exit status tells of these stacks.
  for (const { source, error } of report.untouched ?? []) if (error !== undefined) gates.unjudged.add(source);
  if (report.remaining) gates.unjudged.add(`${counted(report.remaining, "stack")} not reached`);
  for (const name of strayProviders) gates.unjudged.add(`--provider ${name}`);
  return {
    report,
    answerOf,
    answers,
    statuses: new Map([...statuses].filter(([, count]) => count > 0)),
    resources,
    earlier,
    gates,
    notices: concerns.notices().map(withSharedAdvice),
    strips: findings.with("strip"),
    kept: findings.with("keep"),
    doubts: doubts.all(),
    providers,
    strayProviders,
    bundlesBehind: bundlesBehind(providers, report.schemas),
    rehearsed,
  };
}

/** Keeps the first stacks of an answer, except that one with an error goes before those without. */
function describe(described: StackBrief[], failed: boolean, brief: () => StackBrief): void {
  const firstSound = failed
    ? described.findIndex(({ status }) => status !== "failed" && status !== "skipped")
    : -1;
  const place = firstSound < 0 ? described.length : firstSound;
  if (place >= STACKS_DESCRIBED) return;
  described.splice(place, 0, brief());
  described.splice(STACKS_DESCRIBED);
}

function recordOf<Key extends string, T>(keys: readonly Key[], make: () => T): Record<Key, T> {
  return Object.fromEntries(keys.map((key) => [key, make()])) as Record<Key, T>;
}

function increase(counts: Map<string, number>, key: string, by: number): void {
  counts.set(key, (counts.get(key) ?? 0) + by);
}
