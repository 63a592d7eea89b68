// The list of stacks, as the data that the page's script lays out.

import { printable } from "../../base/printable";
import { remembered } from "../../base/remembered";
import { everyStack, type Report } from "../../formats/report";
import { CODES } from "../../judge/codes";
import { briefOf } from "../brief";
import { explain, subjectOf } from "../groups";
import { routeOf } from "../route";
import { counted } from "../words";
import type { PageRow, PageStack } from "./script";

/** A page with more rows than this would be slow to open. Each stack gets an equal share. */
const MOST_ROWS = 100_000;
const FEWEST_ROWS_OF_A_STACK = 10;

const inScript = (value: unknown): string => JSON.stringify(value).replaceAll("<", "\\u003c");

/** A `PageData` as JSON, a stack at a time. */
export function* dataParts(report: Report): Generator<string> {
  // Sentences repeat across stacks, so each stands once and is referred to by its index.
  const texts = new Map<string, number>();
  const indexOf = (text: string): number => remembered(texts, text, () => texts.size);
  const stacks = everyStack(report);
  const share = Math.max(FEWEST_ROWS_OF_A_STACK, Math.floor(MOST_ROWS / stacks.length));

  yield '{"stacks":[';
  for (const [index, stack] of stacks.entries()) {
    const { source, warnings, backup } = stack;
    const { answer, status, facts } = briefOf(stack);
    const issues = stack.issues.filter(({ urn }) => urn);
    const rows = issues
      .slice(0, share)
      .map(({ urn, cause, source: at, owner }): PageRow => [
        printable(urn),
        printable(cause.path),
        indexOf(subjectOf(cause)),
        indexOf(cause.finding ? `${cause.finding.verdict}: ${explain(cause)}` : CODES[cause.code].title),
        indexOf(at ? `${at.file}:${at.line}` : owner ? `made by ${owner}` : ""),
      ]);
    const versions = stack.providers.map(({ name, version }) =>
      version === null ? name : `${name}@${version}`,
    );
    const described: PageStack = {
      source: printable(source),
      answer,
      status,
      facts: printable([...facts, ...(stack.error ? [] : [counted(stack.resources, "resource")])].join(", ")),
      remarks: [...warnings.slice(0, share), ...(backup ? [`Backup: ${backup}`] : [])].map(printable),
      versions: versions.map(indexOf),
      steps: routeOf(stack, report).map((step) => [
        step.answer,
        indexOf(step.text),
        printable(step.command ?? ""),
      ]),
      rows,
      rowsLeftOut: issues.length - rows.length,
      subjects: [...new Set(stack.issues.map(({ cause }) => subjectOf(cause)))]
        .slice(0, 10 * share)
        .map(indexOf),
    };
    yield `${index > 0 ? "," : ""}${inScript(described)}`;
  }
  yield `],"texts":${inScript([...texts.keys()].map(printable))}}`;
}
