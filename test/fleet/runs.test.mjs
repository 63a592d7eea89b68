import { deepEqual, equal, match, ok } from "node:assert/strict";
import fs from "node:fs";
import { test } from "uvu";
import {
  checkpoint,
  CLEAN,
  defaults,
  exported,
  filesIn,
  STALE,
  stackNames,
  Workspace,
} from "../support/stacks.mjs";

const stacksOf = (space) => filesIn(space.path("state/.pulumi/stacks"));
const count = ({ statuses }, status) => Object.values(statuses).filter((each) => each === status).length;

test("a plan applies just what it says, without its schema, and refuses a stack that moved", async () => {
  const space = Workspace.withBackend(["web/moved"]);
  space.deploy(
    "web/prod",
    checkpoint("web/prod", defaults({ engine: "redis", port: 6379, strategy: "ROTATE" })),
  );
  await space.run(["scan", "state", "--plan", "plan.json", "--exclude", "strategy", "--stack", "prod"]);
  await space.run(["scan", "state", "--plan", "late.json", "--stack", "moved"]);
  fs.rmSync(space.schema);
  const later = checkpoint("web/moved", STALE, { later: true });
  space.deploy("web/moved", later);

  for (const status of ["migrated", "clean"]) {
    deepEqual((await space.json(["migrate", "--plan", "plan.json", "--yes"])).statuses, {
      "web/prod": status,
    });
    equal(space.stack("web/prod"), checkpoint("web/prod", STALE));
  }
  const { status, stderr } = await space.run(["migrate", "--plan", "late.json", "--yes"]);
  match(stderr, /web\/moved: changed since the plan was made/);
  deepEqual([status, space.stack("web/moved")], [1, later]);
});

test("a plan that was edited wrongly says where", async () => {
  const space = Workspace.withBackend(["web/prod"]);
  await space.run(["scan", "state", "--plan", "plan.json"]);
  const plan = space.read("plan.json");
  const edits = [
    ['"format": 2', '"format": 3', /bad.json: not of format 1 or 2/],
    ['"sha256"', '"sha"', /stacks\[0\].state.sha256: missing/],
    ['"path": "strategy"', '"path": "port"', /strips cannot all be made/],
  ];
  for (const [from, to, message] of edits) {
    space.write("bad.json", plan.replace(from, to));
    match((await space.run(["migrate", "--plan", "bad.json", "--yes"])).stderr, message);
  }
  equal(space.stack("web/prod"), checkpoint("web/prod", STALE));
});

test("a canary and the rest are one run, which one rollback undoes", async () => {
  const space = Workspace.withBackend(stackNames(12));
  space.deploy("p0/a", checkpoint("p0/a", CLEAN));
  const before = stacksOf(space);
  const canary = await space.json(["migrate", "state", "--yes", "--limit", "2"]);
  deepEqual([canary.status, count(canary, "migrated"), canary.report.unreached.length], [0, 2, 10]);
  const rest = await space.json(["migrate", "state", "--yes", "--threads", "2"]);
  deepEqual([count(rest, "migrated"), rest.report.runs], [12, canary.report.runs]);

  const [run] = rest.report.runs;
  match((await space.run(["rollback"])).stdout, new RegExp(`^${run} .* finished {2}12 stacks {2}state\n$`));
  equal(count(await space.json(["rollback", run, "--yes"]), "restored"), 12);
  deepEqual(stacksOf(space), before);
  equal(count(await space.json(["rollback", "latest", "--yes"]), "unchanged"), 12);
});

test("a resumed run does not take the log's word for a stack that went stale again", async () => {
  const space = Workspace.withBackend(["web/a", "web/b"]);
  await space.run(["migrate", "state", "--yes", "--limit", "1"]);
  const redeployed = checkpoint("web/a", STALE, { later: true });
  space.deploy("web/a", redeployed);
  await space.run(["migrate", "state", "--yes"]);
  equal(space.stack("web/a"), checkpoint("web/a", CLEAN, { later: true }));
  await space.run(["rollback", "latest", "--yes"]);
  equal(space.stack("web/a"), redeployed);
});

test("a named run takes up new work in stacks that it has already changed", async () => {
  const both = exported(defaults({ engine: "redis", strategy: "ROTATE" }));
  const space = new Workspace({ "a.json": both });
  for (const only of ["engine", "strategy"])
    await space.run(["migrate", "a.json", "--yes", "--run", "steps", "--only", only]);
  equal(space.read("a.json"), exported({ __defaults: ["strategy"] }));
});

test("rollback refuses a stack that was deployed since, a lock and an altered backup, and restores the rest", async () => {
  const space = Workspace.withBackend(["web/altered", "web/deployed", "web/locked"]);
  space.write("export.json", exported(STALE));
  const { report } = await space.json(["migrate", "state", "export.json", "--yes", "--run", "upgrade"]);
  fs.appendFileSync(report.stacks[0].backup, " ");
  space.deploy("web/deployed", checkpoint("web/deployed", CLEAN, { later: true }));
  space.write("state/.pulumi/locks/organization/web/locked/1.json", "{}");
  const before = stacksOf(space);

  const { status, statuses, stderr } = await space.json(["rollback", "upgrade", "--yes"]);
  deepEqual(statuses, {
    "export.json": "restored",
    "web/altered": "failed",
    "web/deployed": "failed",
    "web/locked": "skipped",
  });
  match(stderr, /web\/deployed: deployed or edited since the run/);
  match(stderr, /web\/altered: its backup .* has been altered/);
  deepEqual([status, stacksOf(space), space.read("export.json")], [1, before, exported(STALE)]);
});

test("rollback names a file's backup that is missing, and still says when the file was edited", async () => {
  const space = new Workspace({ "a.json": exported(STALE), "edited.json": exported(STALE) });
  const { report } = await space.json(["migrate", ".", "--yes"]);
  for (const { backup } of report.stacks) fs.rmSync(backup);
  space.write("edited.json", exported(CLEAN, { later: true }));
  const { stderr } = await space.run(["rollback", "latest", "--yes"]);
  match(stderr, /a\.json: its backup .*\.bak: no such file/);
  match(stderr, /edited\.json: deployed or edited since the run/);
});

test("a stack whose lock cannot be removed counts as written, and its run can be undone", async () => {
  const space = Workspace.withBackend(["web/prod"]);
  space.write(
    "stuck.cjs",
    `const fs = require("node:fs");
     const { unlinkSync } = fs;
     fs.unlinkSync = (path) => {
       if (path.includes("/locks/")) throw new Error("input/output error");
       unlinkSync(path);
     };`,
  );
  const env = { NODE_OPTIONS: "--require ./stuck.cjs" };
  const { report } = await space.json(["migrate", "state", "--yes", "--run", "up"], { env });
  match(report.stacks[0].error, /^written, but locked until the same command runs again: input/);
  deepEqual(report.runs, ["up"]);
  deepEqual((await space.json(["rollback", "latest", "--yes"])).statuses, { "web/prod": "restored" });
});

test("--max-failures stops a run", async () => {
  const space = Workspace.withBackend(["web/a", "web/d"]);
  for (const name of ["web/b", "web/c"]) space.deploy(name, "{");
  const { status, statuses, report } = await space.json([
    "migrate",
    "state",
    "--yes",
    "--max-failures",
    "2",
    "--concurrency",
    "1",
  ]);
  deepEqual(
    [status, statuses, report.unreached],
    [1, { "web/a": "migrated", "web/b": "failed", "web/c": "failed" }, ["state#web/d"]],
  );
});

test("shards split the stacks, and their reports merge into the whole", async () => {
  const space = Workspace.withBackend(stackNames(30));
  const files = ["1.json", "2.json", "3.json"];
  const shards = await Promise.all(
    files.map((_, index) => space.json(["scan", "state", "--shard", `${index + 1}/3`])),
  );
  shards.forEach(({ stdout, report }, index) => {
    ok(report.stacks.length > 3);
    space.write(files[index], stdout);
  });
  const [merged, whole] = [await space.json(["report", ...files]), await space.json(["scan", "state"])];
  deepEqual({ ...merged.report, time: "" }, { ...whole.report, time: "" });

  const incomplete = await space.run(["report", "1.json", "3.json"]);
  deepEqual(
    [incomplete.status, incomplete.stderr],
    [1, "destale: the report is incomplete: there is none for shard 2/3\n"],
  );
  match((await space.run(["report", "1.json", "./1.json"])).stderr, /is in both/);
});

test("one damaged stack of 2,000 fails alone, and threads do not change the report", async () => {
  const space = Workspace.withBackend(stackNames(2000));
  space.deploy("p3/s1004", checkpoint("p3/s1004", STALE).slice(0, 99));
  const [one, three] = await Promise.all(
    ["1", "3"].map((threads) => space.json(["scan", "state", "--threads", threads])),
  );
  deepEqual([one.status, count(one, "stale"), one.statuses["p3/s1004"]], [1, 1999, "failed"]);
  equal(three.stdout.replace(three.report.time, ""), one.stdout.replace(one.report.time, ""));
});

test.run();
