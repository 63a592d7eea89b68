import { deepStrictEqual, equal, match, rejects } from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { rehearse } from "destale";
import { test } from "uvu";
import { CACHE_TYPE, filesIn } from "../support/stacks.mjs";
import {
  both,
  cache,
  callsOf,
  provider,
  shown,
  Stage,
  STALE,
  stateOf,
  TARGET_SCHEMA,
  urnOf,
} from "./stage.mjs";
import { SIGNATURE_KEY } from "../support/wire.mjs";

test("each resource is asked about as the engine would, and a second time only if a migration changes it", async () => {
  const asset = { [SIGNATURE_KEY]: "c44067f5952c0a294b673a41bacd8c17", hash: "abc" };
  const stage = new Stage({
    "a.json": stateOf([
      cache("plain", { code: { ...asset, path: "/not/here" } }),
      cache("stale", STALE),
      cache("ignored", { __defaults: ["port", "tier"], tier: "standard" }, { ignoreChanges: ["tier"] }),
      cache("moved", { moves: "rule[0].port" }),
      cache("strict", { moves: "rule[0].port" }, { replaceOnChanges: ["rule[*]"] }),
      cache("invalid", { invalid: true }),
      cache("component", STALE, { custom: false }),
      cache("other", STALE, { provider: `${provider({}, "other").urn}::1` }),
    ]),
  });
  const before = filesIn(stage.folder);
  const { status, rehearsal, resources, report } = await stage.rehearse(["a.json"]);
  deepStrictEqual(resources, {
    stale: { stored: "error", migrated: "same", message: '"strategy": "token" must be specified' },
    moved: both("update", { paths: ["rule[0].port"] }),
    strict: both("replace", { paths: ["rule[0].port"] }),
    invalid: both("error", { message: "invalid: is not an input" }),
  });
  deepStrictEqual(rehearsal.counts, { same: 3, update: 1, replace: 1, error: 1, unknown: 0 });
  deepStrictEqual([status, report.command, filesIn(stage.folder)], [2, "rehearse", before]);

  const calls = stage.takeCalls();
  deepStrictEqual([...new Set(calls.map(({ method }) => method))].sort(), [
    "Check",
    "CheckConfig",
    "Diff",
    "DiffConfig",
    "start",
  ]);
  deepStrictEqual(
    ["plain", "stale"].map((name) => callsOf(calls, "Check", name).length),
    [1, 2],
  );
  const [check] = callsOf(calls, "Check", "plain");
  deepStrictEqual(
    [check.news, check.olds],
    [{ code: asset }, { __defaults: ["port"], port: 6379, code: asset }],
  );
  deepStrictEqual(callsOf(calls, "Check", "ignored")[0].news, { tier: "standard" });
  const [diff] = callsOf(calls, "Diff", "ignored");
  deepStrictEqual([diff.id, diff.ignoreChanges, diff.oldInputs], ["id", ["tier"], diff.news]);
});

const GONE = { type: "demo:index:Gone", urn: urnOf("gone", "demo:index:Gone") };

test("a resource that is only read, deleted or pending replacement is asked about as the engine would", async () => {
  const misshapen = { outputs: { port: 6379, serial: 1 } };
  const marked = ["delete", "external", "pendingReplacement"].flatMap((mark) => [
    cache(`sound ${mark}`, { frozen: {} }, { [mark]: true }),
    cache(`misshapen ${mark}`, {}, { [mark]: true, ...misshapen }),
    cache("", {}, { [mark]: true, ...GONE, urn: urnOf(`gone ${mark}`, GONE.type) }),
  ]);
  const stage = new Stage({
    "a.json": stateOf([
      ...marked,
      cache("unchecked", { invalid: true }, { delete: true }),
      cache("needs its outputs", {}, { external: true, outputs: { host: "a" } }),
      cache("needs more", {}, { external: true }),
    ]),
  });
  const { rehearsal, resources } = await stage.rehearse(["a.json"]);
  deepStrictEqual(
    Object.entries(resources).map(([name, { migrated, cause }]) => [name, migrated, cause]),
    [
      ...["delete", "external", "pendingReplacement"].flatMap((mark) => [
        [`misshapen ${mark}`, "error", undefined],
        [`gone ${mark}`, "error", "type-removed"],
      ]),
      ["needs more", "unknown", undefined],
    ],
  );
  equal(rehearsal.counts.same, 5);
  const methods = new Set(stage.takeCalls().map(({ method }) => method));
  deepStrictEqual(
    ["Read", "Delete", "Create", "Update"].filter((name) => methods.has(name)),
    [],
  );
});

test("a refresh's diff only counts if it fails, a taint is checked afresh, and protection forbids a replacement", async () => {
  const stage = new Stage({
    "a.json": stateOf([
      // Check drops this default, so only a refresh sends it.
      cache(
        "refreshed",
        { __defaults: ["port", "old"], old: true },
        { outputs: { port: 6379, compares: ["old"], old: false } },
      ),
      cache("kept", { legacy: true }),
      cache(
        "tainted",
        { __defaults: ["port", "tier"], tier: "standard" },
        { taint: true, ignoreChanges: ["tier"] },
      ),
      cache("tainted legacy", { legacy: true }, { taint: true }),
      cache("protected", { frozen: {} }, { protect: true }),
      cache("protected update", { moves: "size" }, { protect: true }),
    ]),
  });
  const { refreshed, ...resources } = (await stage.rehearse(["a.json"])).resources;
  equal(refreshed, undefined);
  deepStrictEqual(resources, {
    tainted: both("replace", { cause: "tainted" }),
    "tainted legacy": both("error", { message: "invalid: is not an input" }),
    protected: both("error", {
      paths: ["frozen"],
      message: "it would be replaced, which Pulumi refuses since it is protected",
      cause: "protected",
    }),
    "protected update": both("update", { paths: ["size"] }),
  });
  const [{ olds, news }] = callsOf(stage.takeCalls(), "Check", "tainted");
  deepStrictEqual([olds, news], [{}, {}]);
});

test("a type that is gone is rehearsed as its successor, unless no program registers the resource", async () => {
  const stage = new Stage({
    "a.json": stateOf([
      cache("", {}, GONE),
      cache("", { frozen: {} }, { ...GONE, urn: urnOf("frozen", GONE.type) }),
      cache("", {}, { ...GONE, urn: urnOf("deleted", GONE.type), delete: true }),
    ]),
  }).describe(
    { [CACHE_TYPE]: { inputs: {}, outputs: {} } },
    { exhaustive: true, aliases: { [GONE.type]: CACHE_TYPE } },
  );
  const { deleted, ...resources } = (await stage.rehearse(["a.json"])).resources;
  deepStrictEqual(resources, {
    gone: both("same", { successor: CACHE_TYPE }),
    frozen: both("replace", { paths: ["frozen"], successor: CACHE_TYPE }),
  });
  deepStrictEqual([deleted.migrated, deleted.cause], ["error", "type-removed"]);
  equal(callsOf(stage.takeCalls(), "Check", "gone")[0].urn, urnOf("gone"));
});

test("what the official plugin's state hooks mend is no alarm on a build without them", async () => {
  const output = (name, outputs) => cache(name, {}, { outputs: { port: 6379, ...outputs } });
  const mends = [
    { does: "fill", path: "wasOn", value: false },
    { does: "fill", path: "guessed" },
    { does: "convert", path: "listener" },
    { does: "respell", path: "label" },
    { does: "fill", path: "later", value: false, since: "2.1.0" },
  ];
  const type = {
    inputs: {},
    outputs: { listener: { object: "L" } },
    objects: { L: { host: "string" } },
    allowedValues: { label: { oneOf: ["Basic"] } },
    mends,
  };
  const stage = new Stage({
    "a.json": stateOf([
      output("filled", { compares: ["wasOn"] }),
      output("converted", { listener: [{ host: "a" }] }),
      cache("respelt", { label: "Basic" }, { outputs: { port: 6379, label: "BASIC" } }),
      cache("other word", { label: "Basic" }, { outputs: { port: 6379, label: "Plain" } }),
      output("computed", { compares: ["guessed"] }),
      output("not yet", { compares: ["guessed", "later"] }),
    ]),
  }).describe({ [CACHE_TYPE]: type });
  deepStrictEqual((await stage.rehearse(["a.json"])).resources, {
    "other word": both("update", { paths: ["label"] }),
    computed: both("update", { paths: ["guessed"] }),
    "not yet": both("replace", { paths: ["guessed", "later"] }),
  });
});

test("several resources are in flight at once", async () => {
  // None of these is answered until four are waiting.
  const stage = new Stage({
    "a.json": stateOf(["a", "b", "c", "d"].map((name) => cache(name, { trouble: "gathers" }))),
  });
  equal((await stage.rehearse(["a.json"])).rehearsal.counts.same, 4);
});

test("with no schema, the strips are those that the plugin's Check shows", async () => {
  const stage = new Stage({ "a.json": stateOf([cache("stale", STALE)]) });
  const [{ rehearsal }] = (
    await stage.json(["rehearse", "-", "--to", "demo@2"], { input: stage.read("a.json") })
  ).report.stacks;
  deepStrictEqual(
    [rehearsal.resources[0].stored, rehearsal.counts.same, rehearsal.withoutSchema],
    ["error", 1, ["demo"]],
  );
});

test("where a schema misses a dropped default, only that resource is left to `destale exec`", async () => {
  const stage = new Stage({
    "a.json": stateOf([cache("missed", STALE), cache("invalid", { ...STALE, invalid: true })]),
  });
  writeFileSync(
    stage.schema,
    JSON.stringify({ format: 1, provider: "demo", resources: { [CACHE_TYPE]: { attributes: {} } } }),
  );
  const causes = ({ resources }) => Object.values(resources).map(({ migrated, cause }) => [migrated, cause]);
  deepStrictEqual(causes(await stage.rehearse(["a.json"])), [
    ["error", "dropped-default"],
    ["error", undefined],
  ]);
  const { stdout } = await stage.run(["rehearse", "a.json", "--to", "demo@2", "--schema", stage.schema]);
  match(stdout, /destale exec/);
  equal((await stage.rehearse(["a.json", "--repair"])).resources.missed.cause, undefined);
});

test("a stack is ready only if each resource that is read, deleted or pending replacement passed", async () => {
  const marks = ["external", "delete", "pendingReplacement"];
  const stack = (mark, outputs) =>
    stateOf([cache("a", {}, { [mark]: true, outputs: { port: 6379, ...outputs } })]);
  const stage = new Stage(
    Object.fromEntries(
      marks.flatMap((mark, at) => [
        [`${at}-a.json`, stack(mark)],
        [`${at}-b.json`, stack(mark, { trouble: "calls" })],
      ]),
    ),
  );
  const { report } = await stage.rehearse(["."]);
  deepStrictEqual(
    report.stacks.map(({ answer }) => answer),
    marks.flatMap(() => ["ready", "unjudged"]),
  );
});

test("the report is grouped by cause, worst first, and shards merge into the whole", async () => {
  const state = stateOf([
    cache("moved", { moves: "region" }),
    cache("stale", STALE),
    cache("invalid", { invalid: true }),
    cache("frozen", { frozen: {} }),
    cache("shaped", {}, { outputs: { port: 6379, serial: 1 } }),
    cache("sealed", { password: { ...shown(1), plaintext: undefined, ciphertext: "v1:a:b" } }),
  ]);
  const stage = new Stage(
    Object.fromEntries(["a", "b", "c", "d"].map((name) => [`states/${name}.json`, state])),
  );
  for (const shard of [1, 2])
    stage.write(`${shard}.json`, (await stage.rehearse(["states", "--shard", `${shard}/2`])).stdout);
  const { status, stdout } = await stage.run(["report", "1.json", "2.json"]);
  equal(status, 2);
  match(stdout, /Rehearsed 24 resources/);
  match(
    stdout,
    /would replace[^]*refuses these resources, migrated or not[^]*until their outputs are repaired[^]*could not be rehearsed/,
  );
  match(stdout, /a migration cures that/);
  match(stdout, /would update.*\n.*region: 4 in /);
  match(stdout.replace(/\s+/g, " "), /sees the state, and not the cloud/);
});

test("a missing plugin, and bad settings, are errors that say what to do", async () => {
  const stage = new Stage({
    "a.json": stateOf([cache("a")]),
    "list.json": "[]",
    "flat.json": '{"region":"x"}',
    "status.json": '{"__replies":{"GET /user":{"status":"ok"}}}',
    "path.json": '{"__replies":{"/user":{}}}',
  });
  stage.install("demo", "3.0.0");
  stage.install("other", "1.0.0");
  for (const [args, message] of [
    [[], /name the installed plugin to ask with --to/],
    [["--to", "demo@4.0.0"], /pulumi plugin install resource demo 4\.0\.0/],
    [["--to", "demo@2", "--pin", "demo@3.0.0"], /a second version of demo/],
    [["--pin", "demo"], /lacks the version/],
    [["--to", "demo@2", "--config", "list.json"], /list\.json: expected an object/],
    [
      ["--to", "demo@2", "--config", "status.json"],
      /__replies\["GET \/user"]\.status: expected an HTTP status/,
    ],
    [["--to", "demo@2", "--config", "path.json"], /__replies\["\/user"]: expected a method and a path/],
    [["--to", "demo@2", "--to", "other@1", "--config", "flat.json"], /"region" is not one of them/],
  ]) {
    const { status, stderr } = await stage.run(["rehearse", "a.json", ...args]);
    match(stderr, message);
    equal(status, 1);
  }
});

test("the library rehearses one state or several, with one plugin", async () => {
  const stage = new Stage();
  process.env.PULUMI_HOME = stage.env.PULUMI_HOME;
  const state = Buffer.from(stateOf([cache("stale", STALE)]));
  const options = { to: ["demo@2"], schemas: [TARGET_SCHEMA] };
  const one = await rehearse(state, options);
  deepStrictEqual([one.findings.length, one.rehearsal.resources[0].urn], [1, urnOf("stale")]);
  stage.takeCalls();
  deepStrictEqual(await rehearse([state, state], options), [one, one]);
  equal(callsOf(stage.takeCalls(), "start").length, 1);
  await rejects(rehearse(state, { to: [] }), /must list the plugins/);
});

test.run();
