import { deepEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { test } from "uvu";
import { hazardConcern } from "../../dist/report/hazards.js";
import { jsonPieces } from "../../dist/report/json.js";
import { markdownOf } from "../../dist/report/markdown.js";
import { htmlPieces } from "../../dist/report/page/html.js";
import { summarize } from "../../dist/report/summary.js";
import { textOf } from "../../dist/report/text.js";
import { finding, hazard, report, shown, stack, uses } from "./saved.mjs";

const text = (saved, hints = {}) => textOf(summarize(saved), (_, words) => words, hints);
const json = (saved) => JSON.parse([...jsonPieces(summarize(saved))].join(""));
const forms = (saved) => [
  text(saved),
  markdownOf(summarize(saved), {}),
  [...htmlPieces(summarize(saved), {})].join(""),
];
const kept = (marks) => finding({ verdict: "keep", ...marks });

/** What a stack has, its answer, and the conditions of --fail-on that it fails. */
const CASES = {
  nothing: [{}, "ready", ""],
  "a changed default": [{ findings: [kept({ reason: "changed", replaceRisk: true })] }, "ready", ""],
  "a strip that was made": [{ findings: [finding()], status: "migrated", backup: "b" }, "ready", ""],
  "an older major version": [{ providers: [uses("1.9.0"), uses(null)] }, "ready", "outdated"],
  "a strip": [{ findings: [finding({ inSet: true })] }, "needs-migrate", "stale"],
  "a strip and an uncovered provider": [
    { findings: [finding()], unjudged: ["tls"] },
    "unjudged",
    "stale unjudged",
  ],
  "an uncovered type": [{ uncoveredTypes: ["demo:index:Old"] }, "unjudged", "unjudged"],
  "an unconfirmed strip": [{ findings: [kept({ unverified: true })] }, "unjudged", "unjudged"],
  "an excluded finding": [{ excluded: 1 }, "unjudged", ""],
  "an unknown entry": [{ unknown: 1 }, "unjudged", "unjudged"],
  "a sealed block": [{ sealedBlocks: 1, status: "partial" }, "unjudged", ""],
  "a resource left alone": [{ notes: ["newer than the schema"] }, "unjudged", "unjudged"],
  "pending operations": [{ warnings: ["pending operations"] }, "unjudged", ""],
  "an error": [{ status: "failed", error: "broken", hazards: undefined }, "unjudged", ""],
  "no record of hazards": [{ hazards: undefined }, "unjudged", "hazard possible-hazard unjudged outdated"],
  "an output of another shape": [
    { hazards: [hazard("shape-changed", false)] },
    "unjudged",
    "possible-hazard",
  ],
  "an input of another shape": [
    { hazards: [hazard("shape-changed", false, { inInputs: true })] },
    "needs-change",
    "possible-hazard",
  ],
  "an ignored default": [{ hazards: [hazard("ignored-default", false)] }, "needs-change", "possible-hazard"],
  "a removed type": [{ hazards: [hazard("type-removed", true)] }, "needs-change", "hazard possible-hazard"],
  "a removed input": [{ hazards: [hazard("input-removed", true)] }, "needs-change", "hazard possible-hazard"],
  "a newer state": [{ hazards: [hazard("newer-state", true)] }, "needs-change", "hazard possible-hazard"],
  "a type that may be new": [{ hazards: [hazard("type-removed", false)] }, "unjudged", "possible-hazard"],
  "a state that may be new": [{ hazards: [hazard("newer-state", false)] }, "unjudged", "possible-hazard"],
  "a strip that changes behaviour": [{ findings: [finding({ advice: "Set it." })] }, "needs-change", "stale"],
  "a possible replacement": [
    { hazards: [hazard("replacement", false)] },
    "may-be-replaced",
    "possible-hazard",
  ],
  "a withheld strip": [{ findings: [kept({ needsAllowReplace: true })] }, "may-be-replaced", "stale"],
  "a replacement among other things": [
    { hazards: [hazard("input-removed", true), hazard("replacement", true)], unknown: 1 },
    "may-be-replaced",
    "hazard possible-hazard unjudged",
  ],
};

for (const [name, [fields, answer, gates]] of Object.entries(CASES)) {
  test(`a stack with ${name} is ${answer}, and only a ready one is called clean`, () => {
    const saved = report([stack("a.json", fields)]);
    const [{ answer: given, status }] = json(saved).stacks;
    deepEqual([given, status], [answer, saved.stacks[0].status]);
    const failed = Object.entries(summarize(saved).gates).filter(([, { count }]) => count > 0);
    equal(failed.map(([gate]) => gate).join(" "), gates);
    for (const form of forms(saved)) {
      equal(/\bclean\b/.test(form), answer === "ready" && status === "clean");
      equal(form.includes("Ready to upgrade"), answer === "ready");
    }
  });
}

const ALL = report(Object.entries(CASES).map(([name, [fields]]) => stack(name, fields)));

test("every form leads with how many stacks have each answer", () => {
  const counts = { "may-be-replaced": 3, "needs-change": 6, unjudged: 13, "needs-migrate": 1, ready: 4 };
  deepEqual(json(ALL).summary.answers, counts);
  const [terminal, markdown, page] = forms(ALL);
  deepEqual(terminal.split("\n").slice(0, 5), [
    "4 of 27 stacks are ready to upgrade",
    "   3 may have resources replaced",
    "   6 need a change of the program",
    "  13 could not be judged",
    "   1 needs only `destale migrate`",
  ]);
  match(markdown, /^## 4 of 27 stacks are ready to upgrade\n\n- \*\*3\*\* may have resources replaced\n/);
  match(page, /<h1.*>4 of 27 stacks are ready to upgrade<\/h1>/);
});

test("the answer owns up to what a run left out", () => {
  const lead = (more) => text(report([stack("a"), stack("b")], more)).split(/\n2 stacks,/)[0];
  equal(lead({}), "All 2 stacks are ready to upgrade");
  equal(lead({ remaining: 3 }), "2 of 5 stacks are ready to upgrade\n  3 not reached");
  equal(lead({ onlyProviders: ["demo"] }), "All 2 stacks are ready to upgrade demo");
  equal(lead({ onlyProviders: ["dmeo"] }), "Nothing was judged: no stack uses dmeo");
  deepEqual(summarize(report([stack("a")], { onlyProviders: ["dmeo"] })).gates.unjudged.names, [
    "--provider dmeo",
  ]);
  match(lead({ missingShards: ["2/4"] }), /^2 stacks are ready.*shard 2\/4 is missing$/);
});

test("a strip that the plugin could not confirm is named in the headline and in the advice", () => {
  const printed = text(report([stack("a", CASES["an unconfirmed strip"][0])]));
  match(printed, /^Not known to be ready[^]*could not confirm 1 strip, so .* is still there/);
});

test("a replacement that is both a hazard and a finding is said once", () => {
  const findings = [finding({ path: "zone", replaceRisk: true, replacesRegardless: true })];
  for (const hazards of [[hazard("replacement", true)], undefined])
    equal(text(report([stack("a", { findings, hazards })])).match(/stripped or not/g).length, 1);
});

test("a rehearsal settles what the schemas doubt, but not what they know, and its own outcomes count", () => {
  const counts = { same: 1, update: 0, replace: 0, error: 0, unknown: 0 };
  const rehearsed = (fields, more) =>
    report([stack("a", { ...fields, rehearsal: { counts, resources: [], providers: ["demo"], ...more } })]);
  const answer = (...args) => json(rehearsed(...args)).stacks[0].answer;
  const doubtful = {
    hazards: [hazard("shape-changed", false), hazard("replacement", false)],
    ...{ unknown: 2, unjudged: ["demo:index:Old"] },
  };
  equal(answer(doubtful), "ready");
  for (const form of forms(rehearsed(doubtful))) {
    match(form, /Rehearsed 1 resource.*1 same[^]*not the cloud/);
    doesNotMatch(form, /\bclean\b/);
  }
  equal(answer(doubtful, { providers: ["other"] }), "may-be-replaced");
  equal(answer({ findings: [finding({ replaceRisk: true })] }), "needs-migrate");
  equal(answer({ unjudged: ["tls"] }), "unjudged");
  equal(answer(CASES["a removed input"][0]), "needs-change");
  equal(answer(CASES["an input of another shape"][0]), "needs-change");
  const { urn, type } = finding();
  const refused = { resources: [{ urn, type, stored: "error", migrated: "error" }] };
  match(text(rehearsed(CASES["an ignored default"][0], refused)), /ignoreChanges.*\n.*\n +Set `zone`/);
  equal(
    answer({}, { resources: [{ urn, type, stored: "replace", migrated: "replace" }] }),
    "may-be-replaced",
  );
});

test("a rehearsal cannot tell whether an input that the SDK lacks still compiles", () => {
  const answerFor = (more) => hazardConcern(hazard("input-removed", false, more), true).topic.answer;
  deepEqual([answerFor({}), answerFor({ inInputs: true })], ["ready", "unjudged"]);
});

test("a type that is gone is no doubt, and advice that a notice's entries share is given once", () => {
  const gone = (type) =>
    hazard("type-removed", true, { type, path: "", advice: `Use new ${type}. It is an alias.` });
  const types = ["demo:index:A", "demo:index:B"];
  const printed = text(report([stack("a", { hazards: types.map(gone), uncoveredTypes: types })]));
  match(
    printed,
    /demo:index:A: db\n +Use new demo:index:A.\n.*\n +Use new demo:index:B.\n +It is an alias.\n/,
  );
  doesNotMatch(printed, /Not judged/);
});

test("a stack that was rolled back is not ready, and an earlier wave's work is shown as such", () => {
  const stacks = [stack("a", { status: "restored" }), stack("b", { status: "migrated", earlier: true })];
  const saved = report(stacks, { command: "migrate" });
  deepEqual(
    json(saved).stacks.map(({ answer }) => answer),
    ["unjudged", "ready"],
  );
  for (const form of forms(saved)) match(form, /1 migrated, 1 restored \(1 migrated by an earlier wave\)/);
});

test("a type that was not judged gets its true cause, and the cure", () => {
  const unjudgedCauses = { "demo:a:A": ["sealed", "unknown-value"], "demo:b:B": ["newer-provider"] };
  const printed = text(report([stack("a", { unjudged: Object.keys(unjudgedCauses), unjudgedCauses })]));
  match(
    printed,
    /Encrypted values of demo:a:A .*PASSPHRASE.*\n.*values of demo:a:A .*pulumi refresh.*\n.*manages demo:b:B.*--to/,
  );
  doesNotMatch(printed, /not covered|say enough/);
});

test("advice that holds only for some resources is shown, and does not call for a change", () => {
  const printed = text(
    report([stack("a", { findings: [finding({ advice: "If it has a token, set it." })] })]),
  );
  match(printed, /needs only `destale migrate`[^]*If it has a token/);
});

test("versions in use: a stack on two counts under both, and those left are named", () => {
  const saved = report([
    stack("a", { providers: [uses("1.9.0", 2), uses("1.10.0", 3), uses("2.0.0", 1)] }),
    stack("b", { providers: [uses("1.9.0", 4), uses(null, 1, "tls")] }),
    stack("c"),
  ]);
  const { summary, stacks } = json(saved);
  deepEqual(summary.providers.map(Object.values), [
    ["demo", "1.9.0", 2, 6, true],
    ["demo", "1.10.0", 1, 3, true],
    ["demo", "2.0.0", 2, 2, false],
    ["tls", null, 1, 1, false],
  ]);
  deepEqual(
    stacks.map(({ outdated }) => outdated),
    [["demo"], ["demo"], []],
  );
  match(
    text(saved),
    /demo 1.9.0 to 1.10.0 +2 stacks, 9 resources +left to upgrade: a, b\n +demo 2.0.0 +2 stacks, 2 resources\n/,
  );
});

test("a bundle that is older than a version in use is pointed out, and a user's own schema is not", () => {
  const saved = (version, more) => report([stack("a", { providers: [uses(version)] })], more);
  for (const form of forms(saved("2.10.0")))
    match(form, /describes demo 2.0.0, and 2.10.0 is in use.*--to demo@2.10.0/);
  equal(json(saved("2.10.0")).summary.notes.length, 1);
  deepEqual(json(saved("2.0.0")).summary.notes, []);
  const schemas = [{ provider: "demo", version: "2.0.0", source: "demo.json" }];
  deepEqual(json(saved("2.10.0", { schemas })).summary.notes, []);
});

test("every form has the time, destale's version and the plan's hash", () => {
  const evidence = { time: "2026-03-02T09:14:07.000Z", destale: "9.8.7", planSha256: "ab".repeat(32) };
  const saved = report([stack("a")], evidence);
  for (const form of [...forms(saved), JSON.stringify(json(saved))])
    for (const value of Object.values(evidence)) ok(form.includes(value), value);
});

test("--fail-on exits with 2 and names the stacks, and an error still gives 1", async () => {
  const stacks = [
    stack("a", { hazards: [hazard("shape-changed", false)] }),
    stack("b", { status: "partial" }),
  ];
  const run = (more, ...flags) => shown(report([...stacks, ...more]), ...flags);
  equal((await run([], "--fail-on", "hazard,stale")).status, 3);
  const { status, stderr } = await run([], "--fail-on", "stale", "--fail-on", "possible-hazard");
  deepEqual([status, stderr], [2, "destale: --fail-on possible-hazard: a\n"]);
  equal(
    (await run([stack("c", { status: "failed", error: "x" })], "--fail-on", "possible-hazard")).status,
    1,
  );
  match(await run([], "--fail-on", "hazzard").catch(String), /"hazzard" is not one of stale, hazard/);
});

test("a saved answer is worked out again, not believed", async () => {
  const saved = report([stack("a", { answer: "ready", hazards: [hazard("replacement", true)] })], {
    summary: {},
  });
  const { summary, stacks } = JSON.parse((await shown(saved, "--json")).stdout);
  deepEqual([stacks[0].answer, summary.answers["may-be-replaced"]], ["may-be-replaced", 1]);
  doesNotMatch((await shown(saved)).stdout, /^Ready/);
});

test.run();
