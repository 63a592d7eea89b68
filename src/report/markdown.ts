// The report for a pull request or a ticket. A name from a state or a schema stands only in a code span,
// where Markdown, mentions, issue numbers, emoji and bare links all stay text. That rules out tables
// for names, since a `|` ends a cell even inside a code span.

import { codeSpan } from "../base/markdown";
import { printable } from "../base/printable";
import type { Report, StackReport } from "../formats/report";
import { ANSWERS, CODES } from "../judge/codes";
import { briefOf } from "./brief";
import { detailOf, explain, type Group, largest, type ReportNotice, subjectOf, totalOf } from "./groups";
import { routeOf } from "./route";
import * as say from "./sentences";
import type { Summary } from "./summary";
import { counted, number, someOf } from "./words";

/** GitHub takes 65,536 characters in a comment. This leaves room for a few words around the report. */
const MOST_BYTES = 60_000;
const LONGEST_NAME = 200;
const LONGEST_SENTENCE = 1000;

/** Every list is cut to the first of these lengths at which the whole report fits. */
const LIST_LENGTHS = [20, 10, 5, 2, 1, 0];

export function markdownOf(summary: Summary, hints: say.Hints): string {
  let text = "";
  for (const most of LIST_LENGTHS) {
    text = `${blocks(summary, hints, most).join("\n\n")}\n`;
    if (Buffer.byteLength(text) <= MOST_BYTES) break;
  }
  return text;
}

function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

function code(name: string): string {
  return codeSpan(printable(clip(name, LONGEST_NAME)) || " ");
}

/** A sentence that may quote anything. Each word that is not plainly a word or a number becomes code. */
function prose(sentence: string): string {
  const words = printable(clip(sentence, LONGEST_SENTENCE)).match(/(?:`[^`]+`|\S)+/g) ?? [];
  return words
    .map((word) => {
      const [, before = "", core = "", after = ""] = /^([("]*)(.*?)([)".,:;!]*)$/.exec(word) ?? [];
      if (/^([a-z]+([-'][a-z]+)*|\d{1,3}(,\d{3})*|v?\d{1,4}(\.\d{1,4})*)?$/i.test(core)) return word;
      return before + codeSpan(/^`([^`]+)`$/.exec(core)?.[1] ?? core) + after;
    })
    .join(" ");
}

function list(items: readonly string[], total = items.length, indent = ""): string {
  const rest = total > items.length ? [`and ${number(total - items.length)} more, in the JSON report`] : [];
  return [...items, ...rest].map((item) => `${indent}- ${item}`).join("\n");
}

function blocks(summary: Summary, hints: say.Hints, most: number): string[] {
  const { report, strips, kept, providers } = summary;
  const { text, breakdown } = say.headline(summary);
  const section = (title: string, ...parts: string[]): string[] =>
    parts.some(Boolean) ? [`### ${title}`, ...parts] : [];
  const sentences = (all: readonly string[]): string => list(all.slice(0, most).map(prose), all.length);
  const steps = say.nextSteps(summary, hints);
  const next = steps.slice(0, most).map(step);
  const versions = providers.flatMap(({ name, majors }) => majors.map((use) => ({ name, ...use })));
  const versionItems = versions.slice(0, most).map(({ name, version, stacks, resources, outdated }) => {
    const left = outdated ? `. Left to upgrade: ${someOf(stacks.names.map(code), 3, stacks.count)}` : "";
    const size = `${counted(stacks.count, "stack")}, ${counted(resources, "resource")}`;
    return `${code(`${name} ${version ?? "(version not recorded)"}`)}: ${size}${left}`;
  });
  const evidence = say.evidence(report).map(([label, value]) => `${label} ${code(value)}`);
  return [
    `## ${prose(text)}`,
    list(breakdown.map(({ count, text }) => `**${number(count)}** ${text}`)),
    `${say.sizeOf(summary)}: ${say.statusCounts(summary)}. Schemas: ${prose(say.schemasUsed(report))}.`,
    sentences(summary.bundlesBehind),
    ...say
      .chaptersOf(summary)
      .flatMap(({ title, lead, notices }) =>
        section(title, ...lead.map(prose), ...notices.flatMap((each) => notice(each, summary, most))),
      ),
    ...section(
      `${say.stripsTitle(summary)}: ${counted(totalOf(strips), "stale default")}`,
      findings(strips, most),
    ),
    ...section(`Kept: ${number(totalOf(kept))}`, findings(kept, most)),
    ...section("Versions in use", list(versionItems, versions.length)),
    ...section("Steps, by stack", ...stacks(summary, most)),
    ...section("Next", list(next, steps.length)),
    evidence.join(", "),
  ].filter(Boolean);
}

function step({ text, command }: say.NextStep): string {
  return prose(text) + (command ? ` ${codeSpan(printable(clip(command, 4000)))}` : "");
}

function notice({ code: name, advice = "", groups }: ReportNotice, summary: Summary, most: number): string[] {
  const items = largest(groups, most).map((group) => {
    const subject = subjectOf(group.cause);
    const line = [subject && code(subject), say.whereabouts(group, summary, code)].filter(Boolean).join(": ");
    return [line, prose(detailOf(group) ?? "")].filter(Boolean).join(". ");
  });
  const said = items.filter(Boolean);
  return [
    `#### ${prose(CODES[name].title)}`,
    list(said, groups.length - items.length + said.length),
    prose(advice),
  ];
}

function findings(groups: readonly Group[], most: number): string {
  const items = largest(groups, most).map(({ cause, count, stacks }) => {
    const why = prose(explain(cause, (json) => `\`${json}\``));
    return `${code(subjectOf(cause))}: ${number(count)} in ${counted(stacks.count, "stack")}, ${why}`;
  });
  return list(items, groups.length);
}

/** Folded, so that a long list does not bury the discussion around it. */
function stacks({ answers, stacks: total, report }: Summary, most: number): string[] {
  return ANSWERS.flatMap((answer) => {
    const { count, described } = answers[answer];
    if (count === 0) return [];
    const briefs = described.slice(0, most).map((each) => stack(each, report, most));
    const items = list(briefs, count);
    if (total === 1) return items;
    const title = `${counted(count, "stack")} ${say.phraseFor(answer, count).replaceAll("`", "")}`;
    return [`<details><summary>${title}</summary>`, items, "</details>"];
  });
}

function stack(stack: StackReport, report: Report, most: number): string {
  const { status, facts } = briefOf(stack);
  const items = [...stack.warnings.map(prose), ...routeOf(stack, report).map((each) => `[ ] ${step(each)}`)];
  const head = `${code(stack.source)}: ${prose([status, ...facts].join(", "))}`;
  return [head, list(items.slice(0, most), items.length, "  ")].filter(Boolean).join("\n");
}
