// The report for a terminal. It stays short for a fleet of any size: --json and --html have the rest.

import { printable } from "../base/printable";
import { everyStack, type Report, type StackReport, STATUSES } from "../formats/report";
import { type Answer, ANSWERS, CODES } from "../judge/codes";
import { briefOf } from "./brief";
import { detailOf, explain, type Group, largest, type ReportNotice, subjectOf, totalOf } from "./groups";
import { routeOf } from "./route";
import * as say from "./sentences";
import type { Color, Paint } from "./style";
import { STACKS_DESCRIBED, type Summary, totalsOf } from "./summary";
import { counted, number, someOf } from "./words";

const MOST = { concerns: 6, findings: 30, versions: 12, stacksOfAnAnswer: 5, remarks: 5, backups: 3 };

const WHERE_STEPS_ARE =
  "--markdown, --html and --json give each stack's own steps, and so does a scan of that stack alone.";

const COLORS: Record<Answer, Color> = {
  "may-be-replaced": "red",
  "needs-change": "red",
  unjudged: "yellow",
  "needs-migrate": "yellow",
  ready: "green",
  unaffected: "green",
};

export function textOf(summary: Summary, colored: Paint, hints: say.Hints): string {
  // Every name from a state or a schema reaches the terminal through `paint` or `printable`.
  const paint: Paint = (color, text) => colored(color, printable(text));
  const { report, strips, kept } = summary;
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", paint("bold", title), ...lines.map((line) => `  ${line}`)] : [];
  const rows = hints.all ? Infinity : MOST.findings;
  const next = say
    .nextSteps(summary, hints)
    .flatMap(({ text, command }) => (command ? [text, `  ${command}`] : text));
  const evidence = say.evidence(report).map((pair) => pair.join(" "));
  const hasRoutes = !hints.asking && summary.answers.unaffected.count < summary.stacks;
  const lines = [
    ...heading(summary, paint),
    ...say
      .chaptersOf(summary)
      .flatMap(({ title, lead, notices }) =>
        section(title, [...lead.map(printable), ...notices.flatMap((each) => notice(each, summary, paint))]),
      ),
    ...section(
      `${say.stripsTitle(summary)}: ${counted(totalOf(strips), "stale default")}`,
      findingTable(strips, rows, paint),
    ),
    ...section(`Kept: ${number(totalOf(kept))}`, findingTable(kept, rows, paint)),
    ...section("Versions in use", versionTable(summary).map(printable)),
    ...section("Stacks", stackList(summary, paint)),
    ...section("Steps", summary.stacks === 1 && !hints.asking ? route(report).map(printable) : []),
    ...section("Next", [
      ...next.map(printable),
      ...(summary.stacks > 1 && hasRoutes ? [WHERE_STEPS_ARE] : []),
    ]),
    ...(evidence.length > 0 ? ["", paint("dim", evidence.join(", "))] : []),
  ];
  return `${lines.join("\n")}\n`;
}

export function formatRollback(report: Report, paint: Paint): string {
  const stacks = STATUSES.flatMap((status) => report.stacks.filter((stack) => stack.status === status));
  const listed = stacks.filter(({ error }, index) => error !== undefined || index < STACKS_DESCRIBED);
  const statusWidth = widest(listed.map(({ status }) => status));
  const sourceWidth = widest(listed.map(({ source }) => printable(source)));
  const lines = listed.map(({ status, source, error = "" }) =>
    `${statusCell(status, statusWidth, paint)}  ${printable(source).padEnd(sourceWidth)}  ${printable(error)}`.trimEnd(),
  );
  const total = `${paint("bold", counted(stacks.length, "stack"))}: ${say.statusCounts(totalsOf(report))}`;
  return `${[total, ...lines, ...more(stacks.length - listed.length)].join("\n  ")}\n`;
}

function heading(summary: Summary, paint: Paint): string[] {
  const { answer, text, breakdown } = say.headline(summary);
  const width = widest(breakdown.map(({ count }) => number(count)));
  return [
    paint(COLORS[answer], text),
    ...breakdown.map(
      ({ answer, count, text }) => `  ${paint(COLORS[answer], number(count).padStart(width))} ${text}`,
    ),
    `${say.sizeOf(summary)}: ${say.statusCounts(summary)}`,
    paint("dim", `Schemas: ${say.schemasUsed(summary.report)}`),
    ...summary.bundlesBehind.map((note) => paint("yellow", note)),
  ];
}

function notice({ code, advice, groups }: ReportNotice, summary: Summary, paint: Paint): string[] {
  const { answer, title } = CODES[code];
  const shown = largest(groups, MOST.concerns);
  const color = COLORS[answer] === "red" ? "red" : "yellow";
  return [
    paint(color, `${color === "red" ? "!" : "-"} ${title}`),
    ...shown.flatMap((group, index) => {
      const [detail, next] = [detailOf(group), shown[index + 1]];
      const line = [subjectOf(group.cause), say.whereabouts(group, summary)].filter(Boolean).join(": ");
      // Neighbours with the same advice have it once, after the last of them.
      const isLast = detail && detail !== (next && detailOf(next));
      return [
        ...(line ? [printable(`    ${line}`)] : []),
        ...(isLast ? [`      ${paint("dim", detail)}`] : []),
      ];
    }),
    ...more(groups.length - shown.length).map((line) => `    ${line}`),
    ...(advice ? [`  ${advice}`] : []),
  ];
}

/** The sections above have given the advice, so a step that has a short form is not spelt out again. */
function route(report: Report): string[] {
  const steps = everyStack(report)
    .flatMap((stack) => routeOf(stack, report))
    .filter(
      ({ short }, index, all) => short === undefined || (short !== "" && short !== all[index - 1]?.short),
    );
  return steps.flatMap(({ text, short = text, command }, index) => {
    const label = `${index + 1}. `;
    return [label + short, ...(command ? [" ".repeat(label.length + 2) + command] : [])];
  });
}

function findingTable(groups: readonly Group[], most: number, paint: Paint): string[] {
  const rows = largest(groups, most).map(({ cause, count, stacks }) => ({
    type: printable(cause.type),
    attribute: printable(cause.attribute),
    count: `${number(count)} in ${counted(stacks.count, "stack")}`,
    why: explain(cause),
  }));
  const attributeWidth = widest(rows.map(({ attribute }) => attribute));
  const countWidth = widest(rows.map(({ count }) => count));
  const lines = rows.flatMap(({ type, attribute, count, why }, index) => [
    ...(type === rows[index - 1]?.type ? [] : [type]),
    `  ${attribute.padEnd(attributeWidth)}  ${count.padStart(countWidth)}  ${paint("dim", why)}`,
  ]);
  return [...lines, ...more(groups.length - rows.length)];
}

function versionTable({ providers, stacks: total }: Summary): string[] {
  const fleet = total > 1;
  const rows = providers.flatMap(({ name, majors }) =>
    majors.map(({ version, stacks, resources, outdated }) => [
      `${name} ${version ?? "(version not recorded)"}`,
      `${fleet ? `${counted(stacks.count, "stack")}, ` : ""}${counted(resources, "resource")}`,
      outdated ? `left to upgrade${fleet ? `: ${someOf(stacks.names, 2, stacks.count)}` : ""}` : "",
    ]),
  );
  return [...aligned(rows.slice(0, MOST.versions)), ...more(rows.length - MOST.versions)];
}

/** By answer. In a fleet, the stacks that are ready and were not touched are only counted. */
function stackList({ answers, stacks: total }: Summary, paint: Paint): string[] {
  const listedOf = (answer: Answer): StackReport[] => {
    const { described } = answers[answer];
    if (total <= STACKS_DESCRIBED) return described;
    return described.filter((stack) => briefOf(stack).status !== "clean").slice(0, MOST.stacksOfAnAnswer);
  };
  const all = ANSWERS.flatMap(listedOf);
  const statusWidth = widest(all.map((stack) => briefOf(stack).status));
  const sourceWidth = widest(all.map(({ source }) => printable(source)));
  const linesOf = (stack: StackReport): string[] => {
    const { source, warnings, backup } = stack;
    const { status, facts } = briefOf(stack);
    const said = backup && total <= MOST.backups ? [...facts, `backup in ${backup}`] : facts;
    const notes = [...warnings.slice(0, MOST.remarks), ...more(warnings.length - MOST.remarks)];
    return [
      `${statusCell(status, statusWidth, paint)}  ${printable(source).padEnd(sourceWidth)}  ${printable(said.join(", "))}`.trimEnd(),
      ...notes.map((note) => `${" ".repeat(statusWidth + 2)}${paint("dim", note)}`),
    ];
  };
  if (total === 1) return all.flatMap(linesOf);
  return ANSWERS.flatMap((answer) => {
    const [listed, { count }] = [listedOf(answer), answers[answer]];
    if (listed.length === 0) return [];
    const lines = [...listed.flatMap(linesOf), ...more(count - listed.length)];
    return [
      paint(COLORS[answer], `${number(count)} ${say.phraseFor(answer, count)}`),
      ...lines.map((line) => `  ${line}`),
    ];
  });
}

function statusCell(status: string, width: number, paint: Paint): string {
  return status === "failed" ? paint("red", status.padEnd(width)) : status.padEnd(width);
}

function more(count: number): string[] {
  return count > 0 ? [`and ${number(count)} more, which --json lists`] : [];
}

function aligned(rows: readonly string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => widest(rows.map((row) => row[column] ?? "")));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

/** One very long name does not push every column out. */
function widest(texts: readonly string[]): number {
  return texts.reduce((width, { length }) => (length > 80 ? width : Math.max(width, length)), 0);
}
