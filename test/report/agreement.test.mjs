// Generated states against a table of what each kind of resource calls for, which shares no code with the product.

import { deepEqual, equal, ok } from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { createEngine } from "destale";
import { test } from "uvu";
import { cache, Stage, STALE, stateOf, urnOf } from "../rehearsal/stage.mjs";
import { seeded } from "../support/random.mjs";
import { CACHE_TYPE, SCHEMA as DEMO } from "../support/stacks.mjs";
import { sealed } from "../support/values.mjs";

const WORST_FIRST = ["may-be-replaced", "needs-change", "unjudged", "needs-migrate", "ready", "unaffected"];
const PHRASES = [
  "may have resources replaced",
  "needs? a change",
  "could not be judged",
  "needs? only",
  undefined,
  "(?:is|are) unaffected",
];

const loose = { type: "list", maxItems: 1, attributes: { host: { type: "string" } } };
const SCHEMA = {
  ...DEMO,
  resources: { [CACHE_TYPE]: { attributes: { ...DEMO.resources[CACHE_TYPE].attributes, loose } } },
};

const made = (values, outputs, more) => (name) =>
  cache(name, values, { outputs: { sku: "standard", port: 6379, ...outputs }, ...more });
const ofType = (type, more) => (name) => ({ ...cache(name), urn: urnOf(name, type), type, ...more });

/** A resource, and what it calls for by the schema alone and in a rehearsal. A `?` marks one that nothing examined. */
const KINDS = [
  [made(), "ready", "ready"],
  [made({}, {}, { external: true }), "ready", "ready"],
  [made({}, {}, { pendingReplacement: true }), "ready", "ready"],
  [made(STALE), "needs-migrate", "needs-migrate"],
  [made({ gone: 1 }), "needs-change", "needs-change"],
  [made({ __defaults: ["port", "zone"], zone: "a" }, { zone: "a" }), "may-be-replaced", "may-be-replaced"],
  [made({}, { loose: [{ host: "h" }] }), "unjudged", "ready"],
  [made({ rules: sealed() }), "unjudged?", "unjudged?"],
  [made({}, { trouble: "crashes" }), "ready", "unjudged?"],
  [made({}, { trouble: "recalls" }), "ready", "needs-change"],
  [made({}, { compares: ["port"], port: 1 }), "ready", "may-be-replaced"],
  [made({}, {}, { parent: urnOf("absent") }), "unjudged", "unjudged"],
  [made({}, {}, { propertyDependencies: { sku: [], port: [urnOf("absent")] } }), "unjudged", "unjudged"],
  [ofType("demo:index:Unlisted"), "unjudged?", "ready"],
  [ofType("other:index:Thing", { provider: undefined }), "unaffected", "unaffected"],
  [
    ofType("shop:index:Site", { provider: undefined, id: undefined, custom: false }),
    "unaffected",
    "unaffected",
  ],
];

const RUNS = {
  "a scan": { args: ["scan"], column: 1, options: {} },
  "a scan that leaves findings out": {
    args: ["scan", "--exclude", "strategy"],
    column: 1,
    options: { exclude: ["strategy"] },
  },
  "a rehearsal whose plugin crashes and refuses": { args: ["rehearse", "--to", "demo@2"], column: 2 },
};

function fleetOf(random) {
  return random.list(40, 40, (index) => {
    const kinds = index < KINDS.length ? [KINDS[index]] : random.list(0, 3, () => random.pick(KINDS));
    const isPending = index >= KINDS.length && random.chance(0.1);
    const resources = kinds.map(([make], at) => make(`r${index}-${at}`));
    const state = stateOf(resources, isPending ? { pending_operations: [{ type: "creating" }] } : {});
    return { source: `${100 + index}.json`, kinds, isPending, state };
  });
}

/** How many stacks a gate names on standard error. */
function countFor(gate, stderr) {
  const [, list = "", more = 0] =
    new RegExp(`--fail-on ${gate}: (.*?)(?: and (\\d+) more)?$`, "m").exec(stderr) ?? [];
  return list.split(", ").filter(Boolean).length + Number(more);
}

Object.entries(RUNS).forEach(([name, { args, column, options }], seed) => {
  test(`in ${name}, nothing unexamined is ready, and the gates, the library and all four reports agree`, async () => {
    const fleet = fleetOf(seeded(seed));
    const calls = ({ kinds }) =>
      kinds.map((kind) => (options?.exclude && kind[column] === "needs-migrate" ? "unjudged" : kind[column]));
    const expected = fleet.map((each) => {
      // Its provider is in scope, and below the target, even where it has no resources.
      const all = [...calls(each), each.isPending ? "unjudged" : "ready"].map((call) =>
        call.replace("?", ""),
      );
      return WORST_FIRST.find((answer) => all.includes(answer));
    });
    const stage = new Stage(Object.fromEntries(fleet.map(({ source, state }) => [`in/${source}`, state])));
    writeFileSync(stage.schema, JSON.stringify(SCHEMA));
    const schema = args[0] === "rehearse" ? ["--schema", stage.schema] : [];
    const run = await stage.json([...args, ...schema, "in", "--html", "page.html", "--fail-on", "not-ready"]);
    const { stacks } = run.report;
    deepEqual(
      stacks.map(({ answer }) => answer),
      expected,
    );
    stacks.forEach(({ examined, resources, answer, source }, index) => {
      equal(
        Object.values(examined).reduce((a, b) => a + b),
        resources,
        source,
      );
      ok(examined.none >= calls(fleet[index]).filter((call) => call.endsWith("?")).length, source);
      if (answer === "ready") equal(examined.none + (column === 2 ? examined.schema : 0), 0, source);
    });
    const notReady = stacks.filter(({ answer }) => answer !== "ready" && answer !== "unaffected");
    deepEqual([run.status, countFor("not-ready", run.stderr)], [2, notReady.length]);

    if (options) {
      const engine = createEngine(SCHEMA);
      const answerOf = ({ state }) =>
        engine.scan(Buffer.from(state), { ...options, hazards: true, providers: ["demo"] }).answer;
      deepEqual(fleet.map(answerOf), expected);
    }

    const page = JSON.parse(/<script id="data".*?>(.*?)<\/script>/s.exec(stage.read("page.html"))[1]);
    deepEqual(
      page.stacks.map(({ answer }) => answer),
      expected,
    );
    deepEqual(
      page.stacks.map(({ steps }) => steps.map(([, text, command]) => [page.texts[text], command])),
      stacks.map(({ steps }) => steps.map(({ text, command = "" }) => [text, command])),
    );
    stage.write("saved.json", run.stdout);
    const [again, text, markdown] = await Promise.all(
      [["--json"], [], ["--markdown"]].map((form) => stage.run(["report", "saved.json", ...form])),
    );
    deepEqual(JSON.parse(again.stdout).stacks, stacks);
    for (const { stdout } of [text, markdown]) {
      WORST_FIRST.forEach((answer, index) => {
        const pattern = PHRASES[index] ? `(\\d+)\\** ${PHRASES[index]}` : "(\\d+) of \\d+";
        equal(
          Number(new RegExp(pattern).exec(stdout)?.[1] ?? 0),
          expected.filter((each) => each === answer).length,
          answer,
        );
      });
    }

    // One stack for each mix of issues, so that no other can fail a gate in its place.
    const mixOf = ({ answer, hazards, unjudged }) => `${answer} ${hazards[0]?.code} ${unjudged[0]?.code}`;
    const samples = [
      ...new Map(stacks.slice(0, KINDS.length).map((stack) => [mixOf(stack), stack])).values(),
    ];
    for (const stack of options?.exclude ? samples.filter(({ excluded }) => excluded) : samples) {
      stage.write("one.json", JSON.stringify({ ...run.report, stacks: [stack] }));
      const { status, stderr } = await stage.run([
        "report",
        "one.json",
        "--fail-on",
        "stale,hazard,unjudged",
      ]);
      const fails = notReady.includes(stack);
      deepEqual([status, stderr.includes("--fail-on")], [fails ? 2 : 0, fails], stack.source);
    }
  });
});

test.run();
