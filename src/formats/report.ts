// A run's report: as destale holds it, and as JSON.

import { byText } from "../base/order";
import { remembered } from "../base/remembered";
import { onceWritten } from "../judge/answer";
import { CODES } from "../judge/codes";
import { causesOfFinding, findingAdder } from "../judge/findings";
import { type Cause, causeOf, type Issue, type Judgement, Memo, noteOf } from "../judge/issue";
import { resultOf } from "../judge/result";
import type { Hazard, Note, ScanResult } from "../judge/types";
import { issuesOfRehearsal } from "../rehearsal/judgement";
import type { Rehearsal } from "../rehearsal/types";

/** Of reports, plans and run logs. older.ts upgrades the earlier ones. */
export const FORMAT = 2;

export const STATUSES = [
  "failed",
  "skipped",
  "partial",
  "stale",
  "migrated",
  "restored",
  "clean",
  "unchanged",
] as const;

/** `restored` and `unchanged` belong to a rollback. */
export type Status = (typeof STATUSES)[number];

/** What became of a stack, beside what was found in it. */
export interface StackFacts {
  source: string;
  /** In a backend: `[organization/]project/stack`. */
  name?: string;
  status: Status;
  error?: string;
  /** Where the state was written, when not in place. */
  out?: string;
  /** `out` is a copy of a backend's state, which is still as it was. */
  copyOnly?: true;
  /** Where the former state is, when it was changed in place. */
  backup?: string;
  /** Migrated by an earlier wave, and not by the command that made this report. */
  earlier?: true;
  rehearsal?: Rehearsal;
}

export interface StackReport extends StackFacts, Judgement {}

export interface StackJson extends StackFacts, ScanResult {}

/** A schema that a run judged by. */
export interface SchemaUse {
  provider: string;
  version?: string;
  /** A file's name, `bundled`, or `installed plugin`. */
  source: string;
  /** Nobody chose this version: it is the newest that is bundled. */
  assumed?: true;
}

/** `index` counts from 1. */
export interface Shard {
  index: number;
  count: number;
}

export interface Report {
  format: typeof FORMAT;
  command: "scan" | "migrate" | "rehearse";
  /** When the work began, and destale's version, where they were recorded. */
  time?: string;
  destale?: string;
  /** The SHA-256 of the plan's file that was written, applied or shown. */
  planSha256?: string;
  /** The providers in scope. Absent for all. */
  onlyProviders?: string[];
  /** The flags that decided what was found, for the commands in each stack's route. */
  flags?: string[];
  /** The URLs of those backends that have options, such as an endpoint, which a stack's `source` leaves out. */
  backends?: string[];
  /** In a merged report, the shards that it has no report of, as `I/N`. */
  missingShards?: string[];
  /** The name that `destale rollback` takes. A report merged from several runs has them all. */
  runs?: string[];
  shard?: Shard;
  schemas: SchemaUse[];
  /** The sources of the stacks that the run stopped short of. */
  unreached?: string[];
  stacks: StackReport[];
  /** When a plan is applied: its stacks that have no edits. They count in the answer. */
  untouched?: StackReport[];
}

/** The stacks that a report answers for. */
export function everyStack({ stacks, untouched }: Report): StackReport[] {
  return untouched ? [...stacks, ...untouched] : stacks;
}

/** Whether the stack's edits, if it has any, are in its state: by this run, or by an earlier wave. */
export function isWritten({ status, backup, out, copyOnly, earlier }: StackFacts): boolean {
  return earlier ?? ((status === "migrated" || (backup ?? out) !== undefined) && !copyOnly);
}

/** The values of `--to` that the report's run was given, such as `aws@7`. */
export function askedReleases({ flags = [] }: Report): string[] {
  return flags.filter((_, index) => flags[index - 1] === "--to");
}

/** What `--provider` names that no stack uses and no schema covers, which is likely a misspelling. */
export function strayProviders(report: Report): string[] {
  const isKnown = (name: string): boolean =>
    report.schemas.some(({ provider }) => provider === name) ||
    everyStack(report).some(({ providers }) => providers.some((each) => each.name === name));
  const named = askedReleases(report);
  return (report.onlyProviders ?? []).filter(
    (name) => !isKnown(name) && !named.some((to) => to.split("@")[0] === name),
  );
}

/** Under a misspelt `--provider`, every stack would be called unaffected. */
export function noteStrayProviders(report: Report): void {
  const { onlyProviders = [], stacks } = report;
  if (onlyProviders.length === 0 || strayProviders(report).length < onlyProviders.length) return;
  for (const stack of stacks) if (stack.error === undefined) stack.issues.push(noteOf("no-such-provider"));
}

const UNNAMED = "unnamed stack ";

/** Stands in `unreached` for stacks of which only the number is known. */
export function unnamedStacks(count: number, shard: Shard | undefined): string[] {
  const place = shard ? ` of shard ${shard.index}/${shard.count}` : "";
  return Array.from({ length: Math.max(0, count) }, (_, index) => `${UNNAMED}${index + 1}${place}`);
}

export function isUnnamed(source: string): boolean {
  return source.startsWith(UNNAMED);
}

export function stackToJson(stack: StackReport): StackJson {
  const { source, name, status, ...rest } = factsOf(stack);
  const { hazards, findings, ...result } = resultOf(stack);
  // A deployment that changes nothing may save the resources in another order, and two plans should still compare.
  for (const list of [hazards, findings]) list.sort((a, b) => byText(a.urn, b.urn));
  return { source, name, status, ...result, ...rest, hazards, findings };
}

function factsOf(stack: StackFacts): StackFacts {
  const { source, name, status, error, out, copyOnly, backup, earlier, rehearsal } = stack;
  return { source, name, status, error, out, copyOnly, backup, earlier, rehearsal };
}

/** The answer is made anew, since a person may have edited the file. */
export function stackFromJson(json: StackJson): StackReport {
  const found = json.hazards.map(issueOfHazard);
  const add = findingAdder(found);
  for (const { urn, type, ...finding } of json.findings)
    add(
      remembered(findingCauses, type + JSON.stringify(finding), () => causesOfFinding(type, finding)),
      urn,
    );
  // `unjudged` also counts some of the hazards and outcomes, which are here already.
  const notes = [...json.notices, ...json.unjudged].filter(({ code }) => CODES[code].table === "NOTES");
  const issues = found.concat(
    json.rehearsal ? issuesOfRehearsal(json.rehearsal) : [],
    notes.map(issueOfNote),
  );
  return { ...factsOf(json), ...countsOf(json), issues: isWritten(json) ? onceWritten(issues) : issues };
}

function countsOf(json: ScanResult): Omit<Judgement, "issues"> {
  const { resources, affected, examined, providers, sealedBlocks, unknown, excluded, warnings } = json;
  return { resources, affected, examined, providers, sealedBlocks, unknown, excluded, warnings };
}

const findingCauses = new Memo<Cause[]>();
const causes = new Memo<Cause>();

/** The one object for all equal causes, which a fleet has millions of. */
export function shared(cause: Cause): Cause {
  return remembered(causes, JSON.stringify(cause), () => cause);
}

function issueOfHazard({ urn, type, path, code, advice, source, owner, ...hazard }: Hazard): Issue {
  return { cause: shared(causeOf(code, type, path, { hazard, detail: advice })), urn, source, owner };
}

function issueOfNote({ code, name, count, detail, command }: Note): Issue {
  return { cause: shared(causeOf(code, name, "", { detail, command })), urn: "", count };
}
