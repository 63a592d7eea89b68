// One stack's answer, and all that it rests on.

import { remembered } from "../base/remembered";
import { countStrips } from "../engine/findings";
import type { Hazard } from "../engine/types";
import type { Finding, Report, StackReport } from "../fleet/types";
import { packageOf } from "../pulumi/urn";
import { finalOutcome, passes, type Rehearsal } from "../rehearsal/types";
import { type Answer, byAnswer } from "./answer";
import type { Concern } from "./concern";
import { type Doubt, doubtsAbout, NO_PROVIDER } from "./doubts";
import { hazardConcern } from "./hazards";
import { rehearsalConcerns } from "./rehearsal/concerns";
import { REPLACED_ON_CHANGE, REPLACED_REGARDLESS, RISKS } from "./risks";
import { outdatedIn } from "./versions";

export interface Assessment {
  stack: StackReport;
  answer: Answer;
  /** In a large run the stack unpacks these anew at each read, so they are read once, here. */
  findings: readonly Finding[];
  hazards: readonly Hazard[];
  concerns: Concern[];
  doubts: Doubt[];
  strips: number;
  /** The strips are still to be made. */
  stale: boolean;
  /** The providers that it uses below their target's major version. */
  outdated: string[];
}

/** The stacks that a report answers for. */
export function everyStack({ stacks, untouched = [] }: Report): StackReport[] {
  return [...stacks, ...untouched];
}

const strays = new WeakMap<Report, string[]>();

/** What `--provider` names that no stack uses and no schema covers, which is likely a misspelling. */
export function strayProvidersOf(report: Report): string[] {
  const isKnown = (name: string): boolean =>
    report.schemas.some(({ provider }) => provider === name) ||
    everyStack(report).some(({ providers }) => providers?.some((each) => each.name === name));
  return remembered(strays, report, () => (report.onlyProviders ?? []).filter((name) => !isKnown(name)));
}

export function assess(stack: StackReport, report: Report): Assessment {
  const { findings, hazards } = stack;
  const passed = passedIn(stack.rehearsal);
  const concerns = hazards?.map((hazard) => hazardConcern(hazard, passed(hazard))) ?? [];
  for (const concern of rehearsalConcerns(stack)) concerns.push(concern);
  for (const concern of riskConcerns(findings, hazards ?? []))
    if (concern.topic !== REPLACED_ON_CHANGE || !passed(concern)) concerns.push(concern);
  const doubts = doubtsAbout(stack, findings, hazards);
  const { onlyProviders } = report;
  if (onlyProviders?.length && strayProvidersOf(report).length === onlyProviders.length)
    doubts.push({ kind: NO_PROVIDER, count: 1, names: onlyProviders });
  const strips = countStrips(findings);
  const written = stack.status === "migrated" || (stack.backup ?? stack.out) !== undefined;
  const stale = strips > 0 && (!written || stack.copyOnly === true);

  let answer: Answer = doubts.length > 0 ? "unjudged" : stale ? "needs-migrate" : "ready";
  for (const { topic } of concerns) if (byAnswer(topic.answer, answer) < 0) answer = topic.answer;
  const outdated = outdatedIn(stack, report.schemas);
  return { stack, answer, findings, hazards: hazards ?? [], concerns, doubts, strips, stale, outdated };
}

/** Tells whether a resource was rehearsed, and is at most updated once it is migrated. */
function passedIn(rehearsal?: Rehearsal): (resource: { urn: string; type: string }) => boolean {
  if (!rehearsal) return () => false;
  const failing = rehearsal.resources.filter((each) => !passes(finalOutcome(rehearsal, each)));
  const urns = new Set(failing.map(({ urn }) => urn));
  return ({ urn, type }) => rehearsal.providers?.includes(packageOf(type)) === true && !urns.has(urn);
}

function riskConcerns(findings: readonly Finding[], hazards: readonly Hazard[]): Concern[] {
  let replaced: Set<string> | undefined;
  const hasHazard = ({ urn, path }: Finding): boolean => {
    replaced ??= new Set(
      hazards.filter(({ kind }) => kind === "replacement").map((each) => `${each.urn}\n${each.path}`),
    );
    return replaced.has(`${urn}\n${path}`);
  };
  const concerns: Concern[] = [];
  for (const finding of findings) {
    const { urn, type, path, attribute } = finding;
    for (const topic of RISKS) {
      if (!topic.applies(finding) || (topic === REPLACED_REGARDLESS && hasHazard(finding))) continue;
      concerns.push({ topic, urn, type, path, attribute, detail: topic.detail?.(finding) });
    }
  }
  return concerns;
}

/** A stack's `status` as people read it. They take "clean" for safe, so only a ready stack is called that. */
export function statusWord({ stack: { status }, answer, hazards, findings }: Assessment): string {
  if (status !== "clean" || (answer === "ready" && hazards.length === 0)) return status;
  return findings.some((each) => each.needsAllowReplace ?? each.unverified) ? "held back" : "not stale";
}
