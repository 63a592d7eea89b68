// Plugins that crash, hang, want the network or do not start.

import { deepStrictEqual, match, ok } from "node:assert/strict";
import { test } from "uvu";
import { givingMapping, Home, pluginServing, stateOf as stateWith } from "../learning/plugins.mjs";
import { exported } from "../support/stacks.mjs";
import { both, cache, callsOf, provider, Stage, STALE, stateOf } from "./stage.mjs";

test("a crash or a call to the network makes only that resource unknown", async () => {
  const sound = (from) => Array.from({ length: 10 }, (_, index) => cache(`r${from + index}`));
  const troubled = (trouble) => cache(trouble, { trouble });
  const stage = new Stage({
    "a.json": stateOf([...sound(0), troubled("crashes"), troubled("calls"), ...sound(10)]),
  });
  const { status, rehearsal, resources } = await stage.rehearse(["a.json"]);
  deepStrictEqual(resources, {
    crashes: both("unknown", {
      message: "the plugin crashed. If it needs settings, give it made-up ones with --config",
    }),
    calls: both("unknown", {
      message: "the plugin wanted the network. In --config, add to __replies an answer to: GET /",
    }),
  });
  deepStrictEqual([status, rehearsal.counts.same], [3, 20]);
});

test("with no schema, a Check that fails is that resource's error, and the others are still asked about", async () => {
  const gone = cache("gone", STALE, { type: "demo:index:Gone" });
  const stage = new Stage({ "a.json": stateOf([gone, cache("sound")]) });
  const { report } = await stage.json(["rehearse", "a.json", "--to", "demo@2"]);
  const [{ answer, rehearsal }] = report.stacks;
  deepStrictEqual([answer, rehearsal.counts.error, rehearsal.counts.same], ["needs-change", 1, 1]);
});

test("a hang makes only that resource unknown", async () => {
  const stage = new Stage({ "a.json": stateOf([cache("slow", { trouble: "hangs" }), cache("sound")]) });
  const { resources } = await stage.rehearse(["a.json", "--timeout", "3"]);
  deepStrictEqual(resources, { slow: both("unknown", { message: "the plugin gave no answer in 3 s" }) });
});

test("a plugin that always hangs is given up on, and a type that always does is too", async () => {
  const hanging = (typeOf) =>
    Array.from({ length: 40 }, (_, at) =>
      cache(`r${at}`, { trouble: "hangs" }, { type: `demo:index:T${typeOf(at)}` }),
    );
  const asked = async (resources) => {
    const stage = new Stage({ "a.json": stateOf(resources) });
    const { rehearsal } = await stage.rehearse(["a.json", "--timeout", "1"]);
    match(rehearsal.resources.at(-1).message, /not asked about, since the plugin kept hanging/);
    // Each hang costs a timeout, and then a start.
    ok(callsOf(stage.takeCalls(), "start").length <= 8);
    return [rehearsal.counts.unknown, rehearsal.counts.same];
  };
  deepStrictEqual(
    await Promise.all([asked(hanging((at) => at)), asked([...hanging(() => 0), cache("sound")])]),
    [
      [40, 0],
      [40, 1],
    ],
  );
});

test("where DiffConfig crashes or hangs, nobody knows whether the resources are replaced", async () => {
  const stack = (trouble) => exported([provider({ version: "1.0.0", trouble }), cache("a")]);
  const stage = new Stage({ "crashes.json": stack("crashes"), "hangs.json": stack("hangs") });
  const { status, report } = await stage.rehearse([".", "--timeout", "3"]);
  const unasked = ["unknown", "the plugin did not say whether its new version replaces the provider"];
  deepStrictEqual(
    report.stacks.map(({ rehearsal }) =>
      rehearsal.resources.map(({ migrated, message }) => [migrated, message]),
    ),
    [
      [["unknown", "the plugin crashed"], unasked],
      [["unknown", "the plugin gave no answer in 3 s"], unasked],
    ],
  );
  deepStrictEqual([status, ...report.stacks.map(({ answer }) => answer)], [3, "unjudged", "unjudged"]);
});

test("a plugin that cannot start leaves everything unknown, even a provider with no resources", async () => {
  const stage = new Stage({ "a.json": stateOf([cache("a")]), "b.json": stateOf([]) });
  stage.install("demo", "2.0.0", "/bin/sh -c 'exit 7'");
  const { status, report, resources } = await stage.rehearse(["."]);
  match(resources.a.message, /did not start as a Pulumi plugin: it ended with status 7/);
  deepStrictEqual([status, ...report.stacks.map(({ rehearsal }) => rehearsal.counts.unknown)], [3, 2, 1]);
});

test("where the old plugin crashes on one type, what was learnt of the others is still used", async () => {
  const [CACHE, BROKEN] = ["acme:index:Cache", "acme:index:Broken"];
  const GetMapping = givingMapping({ acme_cache: [CACHE, "strategy"], acme_broken: [BROKEN, "size"] });
  const home = new Home();
  const oldCheck = `({ urn, news }) => urn.includes("Broken") ? process.exit(2) : { inputs: { strategy: "ROTATE", __defaults: ["strategy"], ...news } }`;
  home.install("acme", "1.0.0", pluginServing({ GetMapping, Check: oldCheck }));
  const Check = "({ news }) => ({ inputs: { __defaults: [], ...news } })";
  const Diff = `({ news }) => { if (news.strategy) throw new Error("strategy is refused"); return { changes: 1 }; }`;
  home.install("acme", "2.0.0", pluginServing({ GetMapping, Check, Diff }));
  home.write("a.json", stateWith("acme", "1.0.0", [CACHE, { __defaults: ["strategy"], strategy: "ROTATE" }]));
  for (const command of [["scan"], ["rehearse"], ["migrate", "--repair", "--yes"]]) {
    const { stdout } = await home.destale(...command, "a.json", "--to", "acme@2.0.0", "--json");
    const [{ findings }] = JSON.parse(stdout).stacks;
    deepStrictEqual(
      findings.map(({ path, verdict }) => [path, verdict]),
      [["strategy", "strip"]],
      command[0],
    );
  }
});

test.run();
