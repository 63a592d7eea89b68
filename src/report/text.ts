// The report for people. Every name from a state or a schema goes through `printable`.

import { printable } from "../base/printable";
import { countStrips } from "../engine/findings";
import { type Report, type StackReport, type Status, STATUSES } from "../fleet/types";
import type { Color, Paint } from "./style";
import { explain, type Group, notFixed, provenance, sum, summarize, type Summary } from "./summary";
import { counted, number, shellWord, someOf } from "./words";

/** Past this many stacks, those that need no attention are counted and not listed. */
const LISTED_STACKS = 20;
const LISTED_BACKUPS = 3;

const COLORS: Record<Status, Color> = {
  failed: "red",
  skipped: "yellow",
  partial: "yellow",
  stale: "yellow",
  migrated: "green",
  restored: "green",
  clean: "green",
  unchanged: "green",
};

/** What the next steps depend on, beyond the report. */
export interface Hints {
  /** The command that would carry out a scan. */
  apply?: string;
  /** The states were files, which may have to be imported again. */
  exports?: boolean;
  /** A question follows, so the next step is to answer it. */
  asking?: boolean;
}

export function formatText(report: Report, paint: Paint, hints: Hints): string {
  const summary = summarize(report);
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", paint("bold", title), ...lines.map((line) => `  ${line}`)] : [];
  const strips = counted(
    sum(summary.strips, ({ count }) => count),
    "stale default",
  );
  const kept = summary.kept.length > 0 ? number(sum(summary.kept, ({ count }) => count)) : "";
  const lines = [
    ...heading(report, summary, paint),
    ...section("Risks", risks(summary, paint)),
    ...section(
      `${report.command === "scan" ? "To strip" : "Stripped"}: ${strips}`,
      table(summary.strips, paint),
    ),
    ...section(`Kept: ${kept}`, table(summary.kept, paint)),
    ...section("Not judged, and left as it is", summary.gaps.map(printable)),
    ...section("Stacks", stackList(report, paint)),
    ...section("Next", nextSteps(report, summary, hints).map(printable)),
  ];
  return `${lines.join("\n")}\n`;
}

export function formatRollback(report: Report, paint: Paint): string {
  const total = `${paint("bold", counted(report.stacks.length, "stack"))}: ${statusCounts(report, summarize(report), paint)}`;
  return `${[total, ...stackList(report, paint)].join("\n  ")}\n`;
}

function statusCounts({ remaining }: Report, { statuses }: Summary, paint: Paint): string {
  const counts = statuses.map(([status, count]) => paint(COLORS[status], `${number(count)} ${status}`));
  if (remaining) counts.push(`and ${number(remaining)} more not reached`);
  return counts.join(", ") || "nothing to do";
}

function heading(report: Report, summary: Summary, paint: Paint): string[] {
  const size = `${counted(report.stacks.length, "stack")}, ${counted(summary.resources, "resource")}`;
  return [
    `${paint("bold", size)}: ${statusCounts(report, summary, paint)}`,
    paint("dim", printable(provenance(report))),
  ];
}

function risks(summary: Summary, paint: Paint): string[] {
  return summary.risks.flatMap(({ risk, groups }) => [
    paint(risk.severe ? "red" : "yellow", `! ${risk.title}`),
    ...groups.map(({ sample, count, stacks }) =>
      printable(`    ${sample.type} ${sample.attribute}: ${number(count)} in ${someOf(stacks, 2)}`),
    ),
    `  ${risk.advice}`,
  ]);
}

function table(groups: readonly Group[], paint: Paint): string[] {
  const rows = groups.map(({ sample, count, stacks }) => ({
    type: printable(sample.type),
    attribute: printable(sample.attribute),
    count: `${number(count)} in ${counted(stacks.length, "stack")}`,
    why: printable(explain(sample)),
  }));
  const attributeWidth = widest(rows.map(({ attribute }) => attribute));
  const countWidth = widest(rows.map(({ count }) => count));
  return rows.flatMap(({ type, attribute, count, why }, index) => [
    ...(type === rows[index - 1]?.type ? [] : [type]),
    `  ${attribute.padEnd(attributeWidth)}  ${count.padStart(countWidth)}  ${paint("dim", why)}`,
  ]);
}

function stackList({ stacks, command }: Report, paint: Paint): string[] {
  const needsAttention = (stack: StackReport): boolean =>
    stack.error !== undefined || stack.sealedBlocks + stack.notes.length + stack.warnings.length > 0;
  let room = LISTED_STACKS;
  const listed = STATUSES.flatMap((status) => stacks.filter((stack) => stack.status === status)).filter(
    (stack) =>
      needsAttention(stack) || (room-- > 0 && (stack.status !== "clean" || stacks.length <= LISTED_STACKS)),
  );
  const width = widest(listed.map(({ source }) => printable(source)));
  const lines = listed.flatMap((stack) => [
    `${paint(COLORS[stack.status], stack.status.padEnd(8))}  ${printable(stack.source).padEnd(width)}  ${printable(detail(stack, command, stacks.length))}`.trimEnd(),
    ...[...stack.warnings, ...stack.notes].map((note) => `${" ".repeat(10)}${paint("dim", printable(note))}`),
  ]);
  const rest = stacks.length - listed.length;
  return rest > 0 ? [...lines, `and ${number(rest)} more, which --json lists`] : lines;
}

function detail(stack: StackReport, command: Report["command"], stacks: number): string {
  const strips = countStrips(stack.findings);
  const parts = [
    stack.error,
    strips > 0 && `${number(strips)} ${command === "scan" ? "to strip" : "stripped"}`,
    stack.sealedBlocks > 0 && `${counted(stack.sealedBlocks, "block")} sealed`,
    stack.uncovered.length > 0 && `${someOf(stack.uncovered, 3)} not judged`,
    stack.out !== undefined && stack.out !== "-" && `written to ${stack.out}`,
    stack.backup && stacks <= LISTED_BACKUPS && `backup in ${stack.backup}`,
  ];
  return parts.filter(Boolean).join(", ");
}

function nextSteps(report: Report, summary: Summary, { apply, exports, asking }: Hints): string[] {
  const steps: string[] = [];
  const stale = summary.strips.length > 0;
  if (report.command === "scan") {
    if (stale && !asking) {
      steps.push(
        "Migrate right before you upgrade the provider: a deployment with the old one puts the defaults back.",
      );
      if (apply) steps.push(`  ${apply}`);
    }
  } else {
    if (report.remaining ?? report.stacks.some(({ error }) => error)) {
      steps.push("Not every stack is done. The same command goes on with the rest.");
    }
    if (report.stacks.some(({ status }) => status === "partial"))
      steps.push("Sealed blocks may hold more. Run again with them opened, before you upgrade.");
    if (stale && exports)
      steps.push("Bring each migrated export back with `pulumi stack import --file FILE`.");
    if (stale)
      steps.push(
        "Upgrade the provider and run `pulumi preview`. A deployment with the old one puts the defaults back.",
      );
    for (const run of report.runs ?? []) steps.push(`To undo: destale rollback ${shellWord(run)}`);
  }
  if (summary.kept.some(({ sample }) => sample.reason === "changed")) {
    steps.push(
      "Changed defaults keep their old value. --adopt-changed strips them too, and needs --allow-replace where that may replace.",
    );
  }
  if (stale) steps.push(notFixed(report));
  return steps;
}

/** One very long name does not push every column out. */
function widest(texts: readonly string[]): number {
  return texts.reduce((width, { length }) => (length > 80 ? width : Math.max(width, length)), 0);
}
