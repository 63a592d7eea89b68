// What every form of the report says, worked out once. Of the stacks' issues only counts and a few examples are kept.

import { everyStack, type Report, type StackReport, STATUSES } from "../formats/report";
import { answerOf, isReady } from "../judge/answer";
import { type Answer, ANSWERS } from "../judge/codes";
import { type Group, Groups, type ReportNotice } from "./groups";
import { bundlesBehind, type ProviderVersions, VersionTally } from "./versions";

/** Of each answer, this many stacks are described. */
export const STACKS_DESCRIBED = 20;

/** All that the JSON report needs. */
export interface Totals {
  report: Report;
  stacks: number;
  answers: Record<Answer, { count: number; described: StackReport[] }>;
  /** How many stacks have each status, by the word that people are shown. */
  statuses: Map<string, number>;
  resources: number;
  /** How many resources in scope the schemas examined, and how many a plugin did. */
  examined: { schema: number; plugin: number };
  /** How many stacks an earlier wave migrated. */
  earlier: number;
  providers: ProviderVersions[];
  /** A sentence for each bundled schema that is older than a version in use. */
  bundlesBehind: string[];
  /** How many resources had each outcome in a rehearsal. */
  rehearsed: Map<string, number>;
}

export interface Summary extends Totals {
  notices: ReportNotice[];
  strips: Group[];
  kept: Group[];
}

export function summarize(report: Report): Summary {
  const groups = new Groups();
  for (const { issues, source } of everyStack(report)) groups.add(issues, source);
  return {
    ...totalsOf(report),
    notices: groups.notices(),
    strips: groups.findings("strip"),
    kept: groups.findings("keep"),
  };
}

export function totalsOf(report: Report): Totals {
  const stacks = everyStack(report);
  const answers = Object.fromEntries(
    ANSWERS.map((answer) => [answer, { count: 0, described: [] as StackReport[] }]),
  ) as Totals["answers"];
  const statuses = new Map([...STATUSES, "held back", "not stale"].map((status) => [status, 0]));
  const rehearsed = new Map<string, number>();
  const versions = new VersionTally(report.schemas);
  const examined = { schema: 0, plugin: 0 };
  let [resources, earlier] = [0, 0];

  for (const stack of stacks) {
    const answer = answerOf(stack);
    answers[answer].count++;
    describe(answers[answer].described, stack);
    increase(statuses, statusWord(stack, answer), 1);
    resources += stack.resources;
    examined.schema += stack.examined.schema;
    examined.plugin += stack.examined.plugin;
    if (stack.earlier) earlier++;
    versions.add(stack);
    if (!stack.rehearsal) continue;
    for (const [outcome, count] of Object.entries(stack.rehearsal.counts))
      increase(rehearsed, outcome, count);
  }

  const providers = versions.providers();
  return {
    report,
    stacks: stacks.length,
    answers,
    resources,
    examined,
    earlier,
    providers,
    rehearsed,
    statuses: new Map([...statuses].filter(([, count]) => count > 0)),
    bundlesBehind: bundlesBehind(providers, report.schemas),
  };
}

/** A stack's `status` as people read it. They take "clean" for safe, so only a ready stack with no hazard is called that. */
export function statusWord({ status, issues }: StackReport, answer: Answer): string {
  if (status !== "clean" || (isReady(answer) && !issues.some(({ cause }) => cause.hazard))) return status;
  return issues.some(({ cause }) => cause.code === "held-back" || cause.code === "unconfirmed")
    ? "held back"
    : "not stale";
}

/** Keeps the first stacks of an answer, except that one with an error goes before those without. */
function describe(described: StackReport[], stack: StackReport): void {
  const firstSound = stack.error === undefined ? -1 : described.findIndex(({ error }) => error === undefined);
  const place = firstSound < 0 ? described.length : firstSound;
  if (place >= STACKS_DESCRIBED) return;
  described.splice(place, 0, stack);
  described.splice(STACKS_DESCRIBED);
}

function increase(counts: Map<string, number>, key: string, by: number): void {
  counts.set(key, (counts.get(key) ?? 0) + by);
}
