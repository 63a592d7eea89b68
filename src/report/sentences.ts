// The sentences that the text, the Markdown and the page share. Backticks mark code.

import type { Report } from "../formats/report";
import { type Answer, ANSWERS, CODES } from "../judge/codes";
import type { Group, ReportNotice } from "./groups";
import type { Summary, Totals } from "./summary";
import { allOf, counted, number, resourcesIn, shellWord, someOf } from "./words";

/** What the next steps depend on, beyond the report. */
export interface Hints {
  /** The command that would carry out a scan. */
  apply?: string;
  /** A question follows, so the next step is to answer it. */
  asking?: boolean;
  /** The user asked for every entry, so no table is cut short. */
  all?: boolean;
}

const PHRASES: Record<Answer, [one: string, many: string]> = {
  "may-be-replaced": ["may have resources replaced", "may have resources replaced"],
  "needs-change": ["needs a change of the program", "need a change of the program"],
  unjudged: ["could not be judged", "could not be judged"],
  "needs-migrate": ["needs only `destale migrate`", "need only `destale migrate`"],
  ready: ["is ready", "are ready"],
  unaffected: ["is unaffected", "are unaffected"],
};

/** What follows "1 stack" or "2 stacks". */
export function phraseFor(answer: Answer, stacks: number): string {
  return PHRASES[answer][stacks === 1 ? 0 : 1];
}

export interface Headline {
  /** The worst answer of any stack. */
  answer: Answer;
  text: string;
  /** How many stacks have each of the other answers than ready. It is empty where `text` says it all. */
  breakdown: { answer: Answer; count: number; text: string }[];
}

export function headline(summary: Summary): Headline {
  const { report, answers, stacks, notices } = summary;
  const { unreached = [], missingShards = [], onlyProviders = [] } = report;
  const breakdown = ANSWERS.filter((answer) => answer !== "ready" && answers[answer].count > 0).map(
    (answer) => {
      const { count } = answers[answer];
      return { answer, count, text: phraseFor(answer, count) };
    },
  );
  if (unreached.length > 0)
    breakdown.push({ answer: "unjudged", count: unreached.length, text: "not reached" });
  const isPartial = unreached.length + missingShards.length > 0;
  const answer =
    ANSWERS.find((each) => answers[each].count > 0 || (each === "unjudged" && isPartial)) ?? "unaffected";
  const inUse = onlyProviders.filter((provider) => summary.providers.some(({ name }) => name === provider));
  const upgrade = `upgrade ${allOf(inUse)}`.trim();
  const gap = missingShards.length > 0 ? `. The report of shard ${someOf(missingShards, 5)} is missing` : "";
  const said = (text: string, rest = breakdown): Headline => ({
    answer,
    text: `${text} (${basisOf(summary)})${gap}`,
    breakdown: rest,
  });

  const total = stacks + unreached.length;
  if (total === 0) return { answer, text: `There is no stack to judge${gap}`, breakdown };
  if (notices.some(({ code }) => code === "no-such-provider"))
    return { answer, text: `Nothing was judged: no stack uses ${onlyProviders.join(" or ")}`, breakdown: [] };
  if (answers.unaffected.count === total)
    return said(
      `Nothing to upgrade: ${total === 1 ? "this stack is" : `${gap ? "" : "all "}${number(total)} stacks are`} unaffected`,
      [],
    );
  if (stacks === 1 && total === 1) {
    const verdict =
      answer === "ready" ? "Ready" : answer === "unjudged" ? "Not known to be ready" : "Not ready";
    return said(`${verdict} to ${upgrade}${breakdown[0] ? `: this stack ${breakdown[0].text}` : ""}`, []);
  }
  const [ready, affected] = [answers.ready.count, total - answers.unaffected.count];
  const share =
    ready < affected || ready === 1
      ? `${number(ready)} of ${number(affected)}`
      : `${gap ? "" : "All "}${number(affected)}`;
  return said(
    `${share} ${affected < total ? "affected " : ""}${affected === 1 ? "stack" : "stacks"} ${phraseFor("ready", ready)} to ${upgrade}`,
  );
}

/** What the answer rests on. */
function basisOf({ examined, rehearsed }: Totals): string {
  if (rehearsed.size === 0 || (examined.plugin === 0 && examined.schema > 0))
    return "judged by the schemas alone";
  return examined.schema > 0
    ? "judged partly by a rehearsal, and partly by the schemas alone"
    : "judged by a rehearsal";
}

export function sizeOf({ stacks, resources }: Totals): string {
  return `${counted(stacks, "stack")}, ${counted(resources, "resource")}`;
}

export function statusCounts({ statuses, earlier, report }: Totals): string {
  // Side by side, "clean" and "not stale" would read as a riddle, so the weaker word takes both.
  const words = new Map<string, number>();
  for (const [status, count] of statuses) {
    const word = status === "clean" && statuses.has("not stale") ? "not stale" : status;
    words.set(word, (words.get(word) ?? 0) + count);
  }
  const counts = [...words].map(([word, count]) => `${number(count)} ${word}`);
  if (report.unreached) counts.push(`and ${number(report.unreached.length)} more not reached`);
  return (
    (counts.join(", ") || "nothing to do") +
    (earlier > 0 ? ` (${number(earlier)} migrated by an earlier wave)` : "")
  );
}

export function schemasUsed({ schemas }: Report): string {
  const used = schemas.map(
    ({ provider, version, source, assumed }) =>
      `${provider}${version ? ` ${version}` : ""} (${assumed ? "the newest bundled" : source})`,
  );
  const choose = schemas.some(({ assumed }) => assumed) ? ". --to picks another version" : "";
  return `${used.join(", ") || "none that applies"}${choose}`;
}

/** What ties a report to the run that made it. */
export function evidence(report: Report): [label: string, value: string][] {
  const { time, destale, planSha256, runs, shard } = report;
  return Object.entries({
    Time: time,
    destale,
    "Plan SHA-256": planSha256,
    Run: runs && someOf(runs, 10),
    Shard: shard && `${shard.index} of ${shard.count}`,
  }).flatMap(([label, value]) => (value === undefined ? [] : [[label, value]]));
}

export interface Chapter {
  title: string;
  /** The sentences that open it. */
  lead: string[];
  notices: ReportNotice[];
}

const CHAPTERS = {
  HAZARDS: "Hazards",
  REHEARSAL: "Rehearsal",
  RISKS: "Risks",
  NOTES: "What else the upgrade takes",
  VERDICTS: "",
};

/** Those that have something to say. Whatever leaves a stack unjudged is in one, wherever it came from. */
export function chaptersOf(summary: Summary): Chapter[] {
  const titleOf = ({ code }: ReportNotice) =>
    CODES[code].answer === "unjudged" ? "Not judged" : CHAPTERS[CODES[code].table];
  return [...Object.values(CHAPTERS), "Not judged"]
    .map((title) => ({
      title,
      lead: title === CHAPTERS.REHEARSAL ? rehearsalLead(summary) : [],
      notices: summary.notices.filter((notice) => titleOf(notice) === title),
    }))
    .filter(({ lead, notices }) => lead.length + notices.length > 0);
}

const OUTCOMES: Record<string, string> = {
  error: "refused",
  replace: "replaced",
  unknown: "without an answer",
  update: "updated in place",
  same: "unchanged",
};

function rehearsalLead({ rehearsed }: Summary): string[] {
  if (rehearsed.size === 0) return [];
  const total = [...rehearsed.values()].reduce((sum, count) => sum + count, 0);
  const counts = [...rehearsed]
    .filter(([, count]) => count > 0)
    .map(([outcome, count]) => `${number(count)} ${OUTCOMES[outcome] ?? outcome}`);
  const outcomes =
    total > 0 ? `. Once their stale defaults are stripped, and before any repair: ${counts.join(", ")}` : "";
  return [
    `Rehearsed ${counted(total, "resource")}${outcomes}.`,
    "A rehearsal sees the state, and not the cloud or the program. It cannot show drift, what a refresh would fill in, or what follows from a replacement.",
  ];
}

/** Where a group's issues are: in which stacks or, in a report of one stack, at which resources. */
export function whereabouts(
  group: Group,
  { stacks }: Totals,
  quote = (name: string): string => name,
): string {
  const { cause, count, examples } = group;
  const isNote = CODES[cause.code].table === "NOTES";
  if (stacks === 1 && !isNote) return resourcesIn(group, quote);
  if (stacks === 1)
    return cause.type && CODES[cause.code].answer === "unjudged" ? counted(count, "resource") : "";
  const names = someOf(group.stacks.names.map(quote), 2, group.stacks.count);
  const lines = [
    ...new Set(examples.flatMap(({ source }) => (source ? quote(`${source.file}:${source.line}`) : []))),
  ];
  return `${isNote ? "" : `${number(count)} `}in ${names}${lines.length > 0 ? `, at ${lines.join(", ")}` : ""}`;
}

export function stripsTitle({ strips }: Summary): string {
  return strips.length > 0 && strips.every(({ cause }) => cause.code === "stripped")
    ? "Stripped"
    : "To strip";
}

export interface NextStep {
  text: string;
  command?: string | undefined;
}

const OLD_PROVIDER = "A deployment with the old provider undoes the migration.";

/** For the run as a whole. A lone stack's route says the rest. */
export function nextSteps(summary: Summary, { apply, asking }: Hints): NextStep[] {
  const { report, answers, statuses, kept, strips, notices } = summary;
  const isFleet = summary.stacks > 1 && !asking;
  const migrated = report.command === "migrate";
  const copied = report.stacks.some(({ copyOnly, status }) => copyOnly && status !== "clean");
  const written = migrated && !copied && statuses.has("migrated");
  const isStale = [...strips.map(({ cause }) => cause), ...notices].some(
    ({ code }) => CODES[code].answer === "needs-migrate",
  );
  const undone =
    statuses.has("restored") && report.stacks.every(({ status, backup }) => !backup || status === "restored");
  const steps: (NextStep | string | false)[] = [
    isFleet &&
      answers["may-be-replaced"].count + answers["needs-change"].count > 0 &&
      "First deal with the stacks that may have resources replaced or need a change of the program, which a migration does not cure.",
    migrated &&
      (report.unreached !== undefined || report.stacks.some(({ error }) => error !== undefined)) &&
      "Not every stack is done. To go on with the rest, run the same command again, without --canary.",
    migrated &&
      statuses.has("partial") &&
      "Encrypted values that could not be opened may hold more stale defaults. Before you upgrade, run again with their passphrase or key.",
    (isFleet || apply?.includes(" --plan ") === true) &&
      !migrated &&
      isStale && { text: `Migrate right before you upgrade the provider. ${OLD_PROVIDER}`, command: apply },
    copied &&
      "These are copies, and the backend is as it was. Leave out --out to migrate the stacks themselves.",
    isFleet &&
      written &&
      report.stacks.some(({ name }) => name === undefined) &&
      "Import each migrated export with `pulumi stack import --file FILE`. That erases any deployment made since the export.",
    isFleet &&
      written &&
      `Upgrade the provider, and run \`pulumi up --refresh --run-program\`. ${OLD_PROVIDER}`,
    written &&
      "Until the next `pulumi up`, `pulumi refresh --run-program` can report drift: the outputs still hold the stripped values.",
    kept.some(({ cause }) => cause.finding?.reason === "changed") &&
      "Where a default has only changed, resources keep the old value. To give them the new one, migrate with --adopt-changed, and add --allow-replace if that may replace them.",
    summary.rehearsed.size === 0 &&
      !asking &&
      summary.providers.some(({ left }) => left.count > 0) &&
      "Schemas do not show all that an upgrade does. `destale rehearse` asks the new plugin itself.",
    ...(undone ? [] : (report.runs ?? [])).map((run) => `To undo: destale rollback ${shellWord(run)}`),
  ];
  return steps
    .filter((step) => step !== false)
    .map((step) => (typeof step === "string" ? { text: step } : step));
}
