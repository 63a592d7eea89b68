// The list of stacks, as the data that the page's script lays out.

import { printable } from "../../base/printable";
import { remembered } from "../../base/remembered";
import type { Report } from "../../fleet/types";
import { assess, everyStack } from "../assess";
import { explain } from "../groups";
import { briefOf, subjectOf } from "../todo";
import { counted } from "../words";
import type { PageRow, PageStack } from "./script";

/** A page with more rows than this would be slow to open. Each stack gets an equal share. */
const MOST_ROWS = 100_000;
const FEWEST_ROWS_OF_A_STACK = 10;

const inScript = (value: unknown): string => JSON.stringify(value).replaceAll("<", "\\u003c");

/** A `PageData` as JSON, a stack at a time. */
export function* dataPieces(report: Report): Generator<string> {
  // Sentences repeat across stacks, so each stands once and is referred to by its index.
  const texts = new Map<string, number>();
  const indexOf = (text: string): number => remembered(texts, text, () => texts.size);
  const stacks = everyStack(report);
  const share = Math.max(FEWEST_ROWS_OF_A_STACK, Math.floor(MOST_ROWS / stacks.length));

  yield '{"stacks":[';
  for (const [index, stack] of stacks.entries()) {
    const assessment = assess(stack, report);
    const { source, answer, status, facts, remarks, backup, todo } = briefOf(assessment);
    const { concerns, findings } = assessment;
    const said = [
      ...concerns.slice(0, share).map((concern) => ({ about: concern, says: concern.topic.title })),
      ...findings
        .slice(0, share)
        .map((finding) => ({ about: finding, says: `${finding.verdict}: ${explain(finding)}` })),
    ].slice(0, share);
    const rows = said.map(({ about, says }): PageRow => [
      printable(about.urn),
      printable(about.path),
      indexOf(subjectOf(about)),
      indexOf(says),
    ]);
    const versions = (stack.providers ?? []).map(({ name, version }) =>
      version === null ? name : `${name}@${version}`,
    );
    const described: PageStack = {
      source: printable(source),
      answer,
      status,
      facts: printable([...facts, ...(stack.error ? [] : [counted(stack.resources, "resource")])].join(", ")),
      remarks: [...remarks.slice(0, share), ...(backup ? [`Backup: ${backup}`] : [])].map(printable),
      versions: versions.map(indexOf),
      todo: todo.map((step) => [
        step.answer,
        indexOf(step.text),
        indexOf(step.subject ?? ""),
        printable(step.resources ?? ""),
      ]),
      rows,
      rowsLeftOut: concerns.length + findings.length - rows.length,
      subjects: [...new Set([...concerns, ...findings].map(subjectOf))].slice(0, 10 * share).map(indexOf),
    };
    yield `${index > 0 ? "," : ""}${inScript(described)}`;
  }
  yield `],"texts":${inScript([...texts.keys()].map(printable))}}`;
}
