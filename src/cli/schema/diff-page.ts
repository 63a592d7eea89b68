// A schema diff as a page for people, in plain text or in Markdown.

import { codeSpan, plainText, table } from "../../base/markdown";
import { printable } from "../../base/printable";
import { counted, number } from "../../report/words";
import type { DefaultChange, DefaultState, SchemaDiff } from "../../schema/diff";
import type { Break } from "../../schema/diff-breaks";

type DiffRow = DefaultChange | Break;

const SECTIONS: [change: DiffRow["change"], title: string, meaning: string][] = [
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
  ["type-removed", "Types removed", "Programs that use these have to change."],
  ["input-removed", "Inputs removed", "Programs that set these have to change."],
  [
    "shape-changed",
    "Shapes changed",
    "Stored values no longer fit, unless the bridge or a state upgrader converts them.",
  ],
  ["max-items-lowered", "Limits lowered", "Programs that give more items are refused."],
  ["renamed", "Renamed by the provider", "It upgrades stored state, and still accepts the old names."],
  ["converted", "Converted by the provider", "Its own code upgrades these in stored state."],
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

function detailOf({ from, to, successor, output, undeclared }: Break, quote: Quote): string {
  const change = to === undefined ? "" : `${from ?? "no limit"} -> ${to}`;
  return [
    change,
    successor && `use ${quote(successor)}`,
    output && "(an output)",
    undeclared && "(only from the SDK: the provider takes it)",
  ]
    .filter(Boolean)
    .join(" ");
}

const UNJUDGED_SHOWN = 5;

function doubtOf({ unjudged }: SchemaDiff, quote: Quote): string[] {
  if (unjudged.length === 0) return [];
  const shown = unjudged.slice(0, UNJUDGED_SHOWN).map(quote).join(", ");
  const rest = unjudged.length > UNJUDGED_SHOWN ? ", and more that --json lists" : "";
  const types = counted(unjudged.length, "type");
  return [
    "",
    `For ${types}, the new schema does not say whether the type or some of its inputs are gone: ${shown}${rest}.`,
  ];
}

function titleOf({ provider, from, to }: SchemaDiff): string {
  return `Defaults of ${provider}, from ${from ?? "the old schema"} to ${to ?? "the new schema"}`;
}

/** All below the title. `section` gives the lines of one section. */
function bodyOf(
  diff: SchemaDiff,
  quote: Quote,
  section: (title: string, meaning: string, rows: DiffRow[]) => string[],
) {
  const sections = SECTIONS.flatMap(([change, title, meaning]) => {
    const rows = [...diff.changes, ...diff.breaks].filter((row) => row.change === change);
    return rows.length > 0 ? ["", ...section(`${title} (${number(rows.length)})`, meaning, rows)] : [];
  });
  const nothing = diff.changes.length === 0 ? ["", "No default was removed, changed or added."] : [];
  return [...nothing, ...sections, ...doubtOf(diff, quote)];
}

export function asText(diff: SchemaDiff): string {
  const body = bodyOf(diff, String, (title, meaning, rows) => [
    title,
    meaning,
    "",
    ...rows.flatMap((row, index) => linesOf(row, rows[index - 1])),
  ]);
  return [titleOf(diff), ...body].map(printable).join("\n");
}

function linesOf(row: DiffRow, previous: DiffRow | undefined): string[] {
  const heading = row.attribute && row.type !== previous?.type ? [`  ${row.type}`] : [];
  const subject = row.attribute ? `    ${row.attribute}` : `  ${row.type}`;
  if (!("replaces" in row)) return [...heading, [subject, detailOf(row, String)].filter(Boolean).join(": ")];
  const risk = riskOf(row);
  const line = `${subject}: ${wordsFor(row.from, String)} -> ${wordsFor(row.to, String)}${risk && `  (${risk})`}`;
  return [...heading, line, ...(row.advice ? [`      ${row.advice}`] : [])];
}

export function asMarkdown(diff: SchemaDiff): string {
  const body = bodyOf(diff, code, (title, meaning, rows) => {
    const columns = rows.some((row) => "replaces" in row) ? ["Was", "Is", "Replacement"] : ["Change"];
    const lines = table(["Resource", "Attribute", ...columns], rows.map(cellsOf));
    return [`## ${title}`, "", meaning.replace(/destale migrate( --[\w-]+)?/, "`$&`"), "", ...lines];
  });
  return [`# ${plainText(printable(titleOf(diff)))}`, ...body].join("\n");
}

function cellsOf(row: DiffRow): string[] {
  const place = [code(row.type), row.attribute && code(row.attribute)];
  if (!("replaces" in row)) return [...place, detailOf(row, code)];
  return [...place, wordsFor(row.from, code), wordsFor(row.to, code), riskOf(row)];
}

/** For a table's cell. */
function code(text: string): string {
  return codeSpan(printable(text)).replaceAll("|", "\\|");
}
