// A schema diff as a page for people, in plain text or in Markdown.

import { codeSpan, plainText } from "../../base/markdown";
import { printable } from "../../base/printable";
import { number } from "../../report/words";
import type { DefaultChange, DefaultState, SchemaDiff } from "../../schema/diff";

const SECTIONS: [change: DefaultChange["change"], title: string, meaning: string][] = [
  [
    "removed",
    "Defaults removed",
    "The old value stays in stored inputs, where it can fail a refresh. destale migrate removes it.",
  ],
  [
    "deprecated",
    "Deprecated, with a default",
    "Pulumi no longer records a default for these. destale migrate removes the stored one.",
  ],
  [
    "changed",
    "Defaults changed",
    "Existing resources keep the old value, until destale migrate --adopt-changed. New ones get the new.",
  ],
  [
    "added",
    "Defaults added",
    "Existing resources that leave these unset get the value on their next update.",
  ],
  [
    "uncertain",
    "Not known",
    "These had a default, and the new schema does not say whether they still do. destale leaves them.",
  ],
];

const WORDS = {
  func: "a function",
  bridge: "Pulumi's own",
  none: "none",
  unknown: "unknown",
  absent: "no such attribute",
};

type Quote = (text: string) => string;

function wordsFor(state: DefaultState, quote: Quote): string {
  return typeof state === "object" ? quote(JSON.stringify(state.value)) : WORDS[state];
}

function riskOf({ replaces, replacesRegardless }: DefaultChange): string {
  if (replacesRegardless) return "replaces, unless the program sets the old value";
  return { yes: "a change replaces", unknown: "a change may replace", no: "" }[replaces];
}

function sectionsOf({ changes }: SchemaDiff) {
  return SECTIONS.map(([change, title, meaning]) => {
    const rows = changes.filter((each) => each.change === change);
    return { title: `${title} (${number(rows.length)})`, meaning, rows };
  }).filter(({ rows }) => rows.length > 0);
}

function titleOf({ provider, from, to }: SchemaDiff): string {
  return `Defaults of ${provider}, from ${from ?? "the old schema"} to ${to ?? "the new schema"}`;
}

const NOTHING = "No default was removed, changed or added.";

export function asText(diff: SchemaDiff): string {
  const lines = [titleOf(diff)];
  for (const { title, meaning, rows } of sectionsOf(diff)) {
    lines.push("", title, meaning, "");
    rows.forEach((row, index) => {
      if (row.type !== rows[index - 1]?.type) lines.push(`  ${row.type}`);
      const risk = riskOf(row);
      const values = `${wordsFor(row.from, String)} -> ${wordsFor(row.to, String)}`;
      lines.push(`    ${row.attribute}: ${values}${risk && `  (${risk})`}`);
    });
  }
  if (diff.changes.length === 0) lines.push("", NOTHING);
  return lines.map(printable).join("\n");
}

export function asMarkdown(diff: SchemaDiff): string {
  const lines = [`# ${plainText(printable(titleOf(diff)))}`];
  for (const { title, meaning, rows } of sectionsOf(diff)) {
    const prose = meaning.replace(/destale migrate( --[\w-]+)?/, "`$&`");
    lines.push("", `## ${title}`, "", prose, "", "| Resource | Attribute | Was | Is | Replacement |");
    lines.push("| --- | --- | --- | --- | --- |");
    for (const row of rows) {
      const cells = [code(row.type), code(row.attribute), wordsFor(row.from, code), wordsFor(row.to, code)];
      lines.push(`| ${[...cells, riskOf(row)].join(" | ")} |`);
    }
  }
  if (diff.changes.length === 0) lines.push("", NOTHING);
  return lines.join("\n");
}

/** For a table's cell. */
function code(text: string): string {
  return codeSpan(printable(text)).replaceAll("|", "\\|");
}
