// A report stays small, and its work linear, however large the run.

import { deepEqual, equal, match, ok } from "node:assert/strict";
import { test } from "uvu";
import { jsonPieces } from "../../dist/report/json.js";
import { markdownOf } from "../../dist/report/markdown.js";
import { htmlPieces } from "../../dist/report/page/html.js";
import { summarize } from "../../dist/report/summary.js";
import { textOf } from "../../dist/report/text.js";
import { finding, hazard, report, stack, uses } from "./saved.mjs";

const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const text = (summary, hints = {}) => textOf(summary, (_, words) => words, hints);
const KINDS = ["replacement", "input-removed", "shape-changed"];

const fleet = (name) =>
  report(
    times(2000, (index) =>
      stack(`${name}${index}`, {
        findings: [finding({ path: `${name}${index}`, inSet: index % 2 === 0 })],
        hazards: index % 4 ? [] : [hazard(KINDS[index % 3], true, { path: `${name}${index}` })],
        providers: [uses(`1.${index}.0`), uses("1.0.0", 1, `other${index % 50}`)],
        notes: index % 7 ? [] : times(30, () => name),
        ...(index === 1999 && { status: "failed", error: "the last one is broken" }),
      }),
    ),
  );

test("the text for 2,000 stacks that all differ fits a few screens, and shows the one that failed", () => {
  const printed = text(summarize(fleet("s")));
  ok(printed.split("\n").length < 220, printed);
  match(printed, /failed +s1999 +the last one is broken/);
  match(printed, /and 1,970 more, which --json lists/);
});

test("--all cuts no table of findings short", () => {
  equal(text(summarize(fleet("s")), { all: true }).match(/1 in 1 stack/g).length, 2000);
});

test("Markdown fits a GitHub comment, even with very long names, and keeps the answer and the evidence", () => {
  for (const name of ["s", "€`".repeat(2000)]) {
    const markdown = markdownOf(summarize({ ...fleet(name), destale: "9.8.7" }), { apply: name });
    ok(Buffer.byteLength(markdown) <= 60_000);
    match(markdown, /^## 0 of 2,000 stacks[^]*more, in the JSON report[^]*destale `9.8.7`\n$/);
  }
});

test("twice the distinct attributes are read twice as often, not four times", () => {
  const readsFor = (count) => {
    let reads = 0;
    const counting = { get: (target, key) => (reads++, target[key]) };
    const findings = times(
      count,
      (index) => new Proxy(finding({ path: `a${index}`, inSet: true }), counting),
    );
    const summary = summarize(report([stack("a", { findings })]));
    text(summary, { all: true });
    Array.from(htmlPieces(summary, {}));
    return reads;
  };
  ok(readsFor(4000) < 2.1 * readsFor(2000));
});

test("JSON comes in pieces, even within one stack, and parses to the whole report", () => {
  const findings = times(5000, (index) => finding({ path: `a${index}` }));
  const pieces = [...jsonPieces(summarize(report([stack("a", { findings }), stack("b")])))];
  ok(pieces.length > 3 && pieces.every(({ length }) => length < 300_000));
  const { stacks } = JSON.parse(pieces.join(""));
  deepEqual([stacks[0].findings, stacks[1].findings], [findings, []]);
});

test("the page lists a bounded number of findings, counts them all, and reads each stack's only twice", () => {
  const findings = times(150, (index) => finding({ urn: `urn:${index}` }));
  let reads = 0;
  const stacks = times(2000, (index) =>
    Object.defineProperty(stack(`s${index}`), "findings", { get: () => (reads++, findings) }),
  );
  const page = [...htmlPieces(summarize(report(stacks)), {})].join("");
  match(page, /To strip: 300,000/);
  deepEqual(
    [page.match(/"urn:\d+"/g).length, page.match(/"rowsLeftOut":100/g).length, reads],
    [100_000, 2000, 4000],
  );
});

test.run();
