// A report stays small, and its work linear, however large the run.

import { deepEqual, equal, match, ok } from "node:assert/strict";
import { test } from "uvu";
import { inPieces } from "../../dist/base/pieces.js";
import { readStack } from "../../dist/formats/read.js";
import { jsonParts } from "../../dist/report/json.js";
import { htmlParts } from "../../dist/report/page/html.js";
import { ProgressBar } from "../../dist/report/progress.js";
import { summarize } from "../../dist/report/summary.js";
import { textOf } from "../../dist/report/text.js";
import { defaults, exported, Workspace } from "../support/stacks.mjs";
import { finding, hazard, report, shown, stack, uses } from "./saved.mjs";

const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const withFindings = (source, findings) => readStack(stack(source, { findings }), []);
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

test("the text for 2,000 stacks that all differ fits a few screens, and shows the one that failed", async () => {
  const { stdout } = await shown(fleet("s"));
  ok(stdout.split("\n").length < 220, stdout);
  match(stdout, /failed +s1999 +the last one is broken/);
  match(stdout, /and 1,970 more, which --json lists/);
});

test("--all cuts no table of findings short", async () => {
  const inputs = defaults(Object.fromEntries(times(2000, (index) => [`gone${index}`, 1])));
  const { stdout } = await new Workspace({ "a.json": exported(inputs) }).run(["scan", "a.json", "--all"]);
  equal(stdout.match(/1 in 1 stack/g).length, 2000);
});

test("Markdown fits a GitHub comment, even with very long names, and keeps the answer and the evidence", async () => {
  for (const [name, count] of [
    ["s", 2000],
    ["€`".repeat(2000), 200],
  ]) {
    const saved = fleet(name);
    const { stdout } = await shown(
      { ...saved, stacks: saved.stacks.slice(0, count), destale: "9.8.7" },
      "--markdown",
    );
    ok(Buffer.byteLength(stdout) <= 60_000);
    match(stdout, /^## 0 of 2,?00+ stacks[^]*more, in the JSON report[^]*destale `9.8.7`\n$/);
  }
});

test("twice the distinct attributes are read twice as often, not four times", () => {
  const readsFor = (count) => {
    let reads = 0;
    const counting = { get: (target, key) => (reads++, target[key]) };
    const read = withFindings(
      "a",
      times(count, (index) => finding({ path: `a${index}`, inSet: true })),
    );
    for (const issue of read.issues) issue.cause = new Proxy(issue.cause, counting);
    const summary = summarize(report([read]));
    textOf(summary, (_, words) => words, { all: true });
    Array.from(htmlParts(summary, {}));
    return reads;
  };
  ok(readsFor(4000) < 2.1 * readsFor(2000));
});

test("JSON comes in pieces, even within one stack, and parses to the whole report", () => {
  const findings = times(5000, (index) => finding({ path: `a${index}` }));
  const pieces = [
    ...inPieces(jsonParts(summarize(report([withFindings("a", findings), withFindings("b", [])])))),
  ];
  ok(pieces.length > 3 && pieces.every(({ length }) => length < 300_000));
  const { stacks } = JSON.parse(pieces.join(""));
  deepEqual([stacks[0].findings, stacks[1].findings], [findings, []]);
});

test("the page lists a bounded number of findings, and counts them all", () => {
  const read = withFindings(
    "s",
    times(150, (index) => finding({ urn: `urn:${index}` })),
  );
  const stacks = times(2000, (index) => ({ ...read, source: `s${index}` }));
  const page = [...htmlParts(summarize(report(stacks)), {})].join("");
  match(page, /To strip: 300,000/);
  deepEqual([page.match(/"urn:\d+"/g).length, page.match(/"rowsLeftOut":100/g).length], [100_000, 2000]);
});

test("progress shows the rate and the time left: a bar on a terminal, and plain lines elsewhere", () => {
  process.env.TERM = "xterm";
  const shown = (isTTY) => {
    let text = "";
    const progress = new ProgressBar(2000, { isTTY, write: (more) => (text += more) });
    for (let done = 0; done < 500; done++) progress.advance(done === 0);
    progress.show(progress.started + 25_000);
    progress.stop();
    return text;
  };
  const facts = "500 of 2,000 stacks, 20/s, 1 min 15 s left, 1 failed";
  equal(shown(false), `destale: ${facts}\n`);
  equal(shown(true), `\r\x1b[K${"█".repeat(6)}${"░".repeat(18)} ${facts}\r\x1b[K`);
});

test.run();
