// The sentences that the text, the Markdown and the page share. Backticks mark code.

import type { Report } from "../fleet/types";
import { type Answer, ANSWERS, phraseFor } from "./answer";
import type { Concern } from "./concern";
import type { Group } from "./groups";
import { BLIND_SPOTS } from "./rehearsal/concerns";
import type { Summary } from "./summary";
import { counted, number, resourcesIn, shellWord, someOf } from "./words";

/** What the next steps depend on, beyond the report. */
export interface Hints {
  /** The command that would carry out a scan. */
  apply?: string;
  /** The states were files, which may have to be imported again. */
  exports?: boolean;
  /** A question follows, so the next step is to answer it. */
  asking?: boolean;
  /** The user asked for every entry, so no table is cut short. */
  all?: boolean;
}

export interface Headline {
  /** The worst answer of any stack. */
  answer: Answer;
  text: string;
  /** How many stacks have each of the other answers than ready. It is empty where `text` says it all. */
  breakdown: { answer: Answer; count: number; text: string }[];
}

export function headline({ report, answers, answerOf, strayProviders }: Summary): Headline {
  const { remaining = 0, missingShards = [], onlyProviders = [] } = report;
  const total = answerOf.length + remaining;
  const ready = answers.ready.count;
  const breakdown = ANSWERS.filter((answer) => answer !== "ready" && answers[answer].count > 0).map(
    (answer) => {
      const { count } = answers[answer];
      return { answer, count, text: phraseFor(answer, count) };
    },
  );
  if (remaining > 0) breakdown.push({ answer: "unjudged", count: remaining, text: "not reached" });
  const answer = breakdown[0]?.answer ?? (missingShards.length > 0 ? "unjudged" : "ready");
  const judged = onlyProviders.filter((name) => !strayProviders.includes(name));
  const upgrade = judged.length > 0 ? `upgrade ${judged.join(" and ")}` : "upgrade";
  const gap = missingShards.length > 0 ? `. The report of shard ${someOf(missingShards, 5)} is missing` : "";

  if (
    strayProviders.length > 0 &&
    judged.length === 0 &&
    report.stacks.every(({ error }) => error === undefined)
  )
    return {
      answer: "unjudged",
      text: `Nothing was judged: no stack uses ${strayProviders.join(" or ")}`,
      breakdown: [],
    };
  if (total === 0) return { answer, text: `There is no stack to judge${gap}`, breakdown };
  if (total === 1 && !remaining) {
    const verdict = { ready: "Ready", unjudged: "Not known to be ready" }[answer as string] ?? "Not ready";
    const why = breakdown[0] ? `: this stack ${breakdown[0].text}` : "";
    return { answer, text: `${verdict} to ${upgrade}${why}${gap}`, breakdown: [] };
  }
  const share =
    ready < total ? `${number(ready)} of ${number(total)}` : `${gap ? "" : "All "}${number(total)}`;
  return { answer, text: `${share} stacks ${phraseFor("ready", ready)} to ${upgrade}${gap}`, breakdown };
}

export function sizeOf({ answerOf, resources }: Summary): string {
  return `${counted(answerOf.length, "stack")}, ${counted(resources, "resource")}`;
}

export function statusCounts({ statuses, earlier, report }: Summary): string {
  // Side by side, "clean" and "not stale" would read as a riddle, so the weaker word takes both.
  const words = new Map<string, number>();
  for (const [status, count] of statuses) {
    const word = status === "clean" && statuses.has("not stale") ? "not stale" : status;
    words.set(word, (words.get(word) ?? 0) + count);
  }
  const counts = [...words].map(([word, count]) => `${number(count)} ${word}`);
  if (report.remaining) counts.push(`and ${number(report.remaining)} more not reached`);
  const asides = [
    earlier > 0 && `${number(earlier)} migrated by an earlier wave`,
    report.untouched?.length && `${number(report.untouched.length)} not read since the plan's scan`,
  ].filter(Boolean);
  return (counts.join(", ") || "nothing to do") + (asides.length > 0 ? ` (${asides.join(", ")})` : "");
}

export function schemasUsed({ schemas }: Report): string {
  const used = schemas.map(
    ({ provider, version, source, assumed }) =>
      `${provider}${version ? ` ${version}` : ""} (${assumed ? "the newest bundled" : source})`,
  );
  const choose = schemas.some(({ assumed }) => assumed) ? ". --to picks another version" : "";
  return `${used.join(", ") || "none that applies"}${choose}`;
}

/** What ties a report to the run that made it. A report of the first release has little of this. */
export function evidence({
  time,
  destale,
  planSha256,
  runs,
  shard,
}: Report): [label: string, value: string][] {
  return Object.entries({
    Time: time,
    destale,
    "Plan SHA-256": planSha256,
    Run: runs && someOf(runs, 10),
    Shard: shard && `${shard.index} of ${shard.count}`,
  }).flatMap(([label, value]) => (value === undefined ? [] : [[label, value]]));
}

/** The sentences that open a chapter. */
export function leadOf(chapter: string, { rehearsed }: Summary): string[] {
  if (chapter !== "Rehearsal" || rehearsed.size === 0) return [];
  const total = [...rehearsed.values()].reduce((sum, count) => sum + count, 0);
  const counts = [...rehearsed]
    .filter(([, count]) => count > 0)
    .map(([outcome, count]) => `${number(count)} ${outcome}`);
  const outcomes =
    total > 0 ? `. Without their stale defaults, and before any repair: ${counts.join(", ")}` : "";
  return [`Rehearsed ${counted(total, "resource")}${outcomes}.`, BLIND_SPOTS];
}

/** Where a group's concerns are: in which stacks or, in a report of one stack, at which resources. */
export function whereabouts(
  { count, stacks, urns }: Group<Concern>,
  { answerOf }: Summary,
  quote = (name: string): string => name,
): string {
  if (answerOf.length === 1) return resourcesIn(urns, quote);
  return `${number(count)} in ${someOf(stacks.names.map(quote), 2, stacks.count)}`;
}

export function doubtSentences({ doubts, answerOf }: Summary): string[] {
  return doubts.map((doubt) => {
    const where = answerOf.length > 1 ? `In ${counted(doubt.stacks, "stack")}: ` : "";
    return where + doubt.kind.explain(doubt);
  });
}

export function stripsTitle({ report }: Summary): string {
  return report.command === "migrate" ? "Stripped" : "To strip";
}

export interface NextStep {
  text: string;
  command?: string;
}

const OLD_PROVIDER = "A deployment with an older provider stores that version's defaults again.";

export function nextSteps(summary: Summary, { apply, exports, asking }: Hints): NextStep[] {
  const { report, answers, statuses, gates, kept, strips } = summary;
  const migrated = report.command === "migrate";
  const copied = gates.stale.count > 0 && report.stacks.some(({ copyOnly }) => copyOnly);
  const stripped = migrated && !copied && strips.length > 0;
  const written = stripped || (migrated && !copied && statuses.has("migrated"));
  const undone =
    statuses.has("restored") && report.stacks.every(({ status, backup }) => !backup || status === "restored");
  const aws7 = report.schemas.some(
    ({ provider, version }) => provider === "aws" && version?.startsWith("7."),
  );
  const steps: (NextStep | string | false)[] = [
    answers["may-be-replaced"].count + answers["needs-change"].count > 0 &&
      "Before you upgrade, deal with what may be replaced or needs a change: a migration does not cure that.",
    migrated &&
      (report.remaining !== undefined || report.stacks.some(({ error }) => error !== undefined)) &&
      "Not every stack is done. The same command, without --canary if it had that, goes on with the rest.",
    migrated &&
      statuses.has("partial") &&
      "Sealed blocks may hold more. Run again with them opened, before you upgrade.",
    !migrated &&
      (gates.stale.count > 0 || summary.notices.some(({ topic }) => topic.answer === "needs-migrate")) &&
      !asking && { text: `Migrate right before you upgrade the provider. ${OLD_PROVIDER}`, command: apply },
    copied &&
      "These are copies, and the backend is as it was. Leave out --out to migrate the stacks themselves.",
    written && exports === true && "Bring each migrated export back with `pulumi stack import --file FILE`.",
    written && `Upgrade the provider and run \`pulumi preview\`. ${OLD_PROVIDER}`,
    stripped &&
      "Until the next `pulumi up`, `pulumi refresh --run-program` can report drift: the outputs still hold the stripped values.",
    kept.some(({ first }) => first.reason === "changed") &&
      "Changed defaults keep their old value. --adopt-changed strips them too, and needs --allow-replace where that may replace.",
    aws7 && strips.length > 0 && "AWS v7 needs one `pulumi up --refresh --run-program`.",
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
