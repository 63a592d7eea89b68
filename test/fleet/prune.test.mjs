import { deepEqual, equal, match, ok } from "node:assert/strict";
import { readdirSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { withFakePulumi } from "../support/fake-pulumi.mjs";
import { temporaryFolder } from "../support/places.mjs";
import { FakeS3, refuse } from "../support/s3.mjs";
import { checkpoint, exported, filesIn, STALE, Workspace } from "../support/stacks.mjs";

const ALL = ["--older-than", "0d"];
const runsOf = (space) => join(space.env.HOME, ".destale/runs");
const everything = (space) => ({ ...filesIn(space.folder), ...filesIn(space.env.HOME) });
const backupsIn = (folder) =>
  Object.keys(filesIn(folder)).filter((name) => /backups-v1|\.destale-v/.test(name));

async function migrate(space, run, ...args) {
  return (await space.run(["migrate", ...args, "--yes", "--run", run])).status;
}

/** Adds `removed`, which tells for each run how many backups went, and whether records did. */
async function prune(space, args, options) {
  const result = await space.run(
    ["prune", ...args, "--json", ...(args.includes("--dry-run") ? [] : ["--yes"])],
    options,
  );
  const { runs } = JSON.parse(result.stdout || `{"runs":[]}`);
  const counts = ({ files }) => {
    const backups = files.filter(({ kind }) => kind === "backup").length;
    return [backups, files.length > backups];
  };
  return { ...result, runs, removed: Object.fromEntries(runs.map((run) => [run.name, counts(run)])) };
}

test("a run goes from every place that it wrote to, and nothing else does", async () => {
  const space = Workspace.withBackend(["web/dev", "web/prod"]);
  space.write("a.json", exported(STALE));
  await migrate(space, "kept", "state", "--stack", "prod");
  const before = Object.keys(everything(space));
  await migrate(space, "old", "state", "a.json");
  const [writer] = readdirSync(join(runsOf(space), "old")).map((name) => name.replace(".jsonl", ""));
  const theirs = [
    "a.json.bak",
    "a.json.destale-v1-mine.bak",
    `state/.pulumi/destale/backups-v1/${writer}/web/notes.txt`,
    "state/.pulumi/destale/runs-v1/old/notes.jsonl",
  ];
  for (const name of theirs) space.write(name, "");
  const all = everything(space);

  const shown = await prune(space, ["--run", "old", "--dry-run"]);
  const unasked = await space.run(["prune", "--run", "old"]);
  match(unasked.stderr, /old {2}20\S+ {2}2 backups and \d records[^]*no terminal to ask on: pass --yes/);
  deepEqual([shown.removed, unasked.status, everything(space)], [{ old: [2, true] }, 1, all]);

  const { status, runs } = await prune(space, ["--run", "old"]);
  deepEqual([status, runs, readdirSync(runsOf(space))], [0, shown.runs, ["kept"]]);
  deepEqual(Object.keys(everything(space)).sort(), [...before, ...theirs].sort());
  equal((await space.run(["rollback", "latest", "--yes"])).status, 0);
  equal(space.stack("web/prod"), checkpoint("web/prod", STALE));
});

test("age is that of the run's last process, and not of the file that a backup is a link to", async () => {
  const space = new Workspace({ "a.json": exported(STALE), "deep/b.json": exported(STALE) });
  utimesSync(space.path("a.json"), 0, 0);
  await migrate(space, "new", "a.json");
  space.write("deep/b.json.destale-v2-20200101-000000000-0123abcd.bak", "from a machine that is gone");
  deepEqual((await prune(space, ["--older-than", "1h"])).removed, {});
  deepEqual((await prune(space, [".", "--older-than", "1h"])).removed, {
    "20200101-000000000-0123abcd": [1, false],
  });
  deepEqual((await prune(space, ["deep", ...ALL])).removed, {});
  deepEqual((await prune(space, ["a.json", ...ALL])).removed, { new: [1, true] });
  deepEqual(Object.keys(everything(space)), ["a.json", "deep/b.json"]);
});

test("an unfinished run stays, also when seen from another machine, until it is given up", async () => {
  const space = Workspace.withBackend(["web/dev", "web/prod"]);
  await migrate(space, "half", "state", "--limit", "1");
  rmSync(space.path("state/.pulumi/stacks/web/dev.json"));
  const before = everything(space);
  const elsewhere = { env: { HOME: temporaryFolder() } };
  for (const [args, options] of [[ALL], [["--gone"]], [["--run", "half"]], [["state", ...ALL], elsewhere]]) {
    const { status, runs } = await prune(space, args, options);
    deepEqual([status, everything(space)], [0, before]);
    match(runs[0].kept, /unfinished/);
  }
  match((await prune(space, [...ALL, "--give-up"])).stderr, /--give-up needs --run/);
  deepEqual((await prune(space, ["--run", "half", "--give-up"])).removed, { half: [1, true] });
  deepEqual(readdirSync(space.path("state/.pulumi/destale"), { recursive: true }), ["backups-v1", "runs-v1"]);
});

test("a run whose process still works cannot even be given up", async () => {
  const s3 = await FakeS3.start({ "stacks/web/dev.json": checkpoint("web/dev", STALE) });
  const space = new Workspace();
  let pruned;
  s3.intercept = async ({ method, key }) => {
    if (method === "PUT" && key.endsWith("stacks/web/dev.json"))
      pruned = await prune(space, ["--run", "live", "--give-up"]);
  };
  equal(await migrate(space, "live", s3.url), 0);
  deepEqual([pruned.removed, pruned.runs[0].kept], [{ live: [0, false] }, "it is still running"]);
});

test("--gone takes the backups of stacks and files that are gone, and a run's records with its last backup", async () => {
  const space = Workspace.withBackend(["web/dev", "web/prod"]);
  space.write("a.json", exported(STALE));
  await migrate(space, "one", "state", "a.json");
  const stacks = "state/.pulumi/stacks/web";
  renameSync(space.path(`${stacks}/prod.json`), space.path(`${stacks}/prod.json.gz`));
  deepEqual((await prune(space, ["--gone"])).removed, {});
  for (const name of ["a.json", `${stacks}/dev.json`]) rmSync(space.path(name));
  deepEqual((await prune(space, ["--gone", "--older-than", "1d"])).removed, {});
  deepEqual((await prune(space, ["a.json", "--gone"])).removed, { one: [1, false] });
  deepEqual((await prune(space, ["--gone"])).removed, { one: [1, false] });
  match(backupsIn(space.folder).join(), /^[^,]*web\/prod\.json$/);
  rmSync(space.path(`${stacks}/prod.json.gz`));
  deepEqual((await prune(space, ["--gone"])).removed, { one: [1, true] });
});

test("behind the Pulumi CLI, a stack is gone only if the login that is named sees its organization", async () => {
  const { space, removeStack, failNext } = withFakePulumi(["acme/web/dev", "acme/web/prod", "other/web/dev"]);
  await migrate(space, "one", "pulumi:");
  for (const name of ["acme/web/dev", "other/web/dev"]) removeStack(name);
  const unnamed = await prune(space, ["--gone"]);
  deepEqual(unnamed.removed, {});
  match(unnamed.stderr, /destale prune pulumi: --gone/);
  failNext("ls", "no permission");
  deepEqual([(await prune(space, ["pulumi:", "--gone"])).status, backupsIn(space.env.HOME).length], [1, 3]);
  const { runs } = await prune(space, ["pulumi:", "--gone"]);
  match(runs[0].files.map(({ place }) => place).join(), /^[^,]*acme\+web\+dev\.\w+\.json$/);
  deepEqual([(await prune(space, ALL)).removed, readdirSync(runsOf(space))], [{ one: [2, true] }, []]);
});

test("giving up a run whose import failed leaves nothing of it", async () => {
  const { space, failNext } = withFakePulumi();
  failNext("import", "no permission");
  await migrate(space, "one", "pulumi:");
  match(Object.keys(filesIn(runsOf(space))).join(), /unchecked/);
  await prune(space, ["--run", "one", "--give-up"]);
  deepEqual(readdirSync(runsOf(space)), []);
});

test("in a bucket, what a failure leaves is found again, from this machine or from any other", async () => {
  const names = ["web/dev", "web/prod"];
  const s3 = await FakeS3.start(
    Object.fromEntries(names.map((name) => [`stacks/${name}.json`, checkpoint(name, STALE)])),
  );
  const space = new Workspace();
  await migrate(space, "one", s3.url);
  for (const [refused, left] of [
    [/^GET/, 2],
    [/^DELETE .*prod/, 1],
  ]) {
    s3.intercept = ({ method, key }, response) =>
      refused.test(`${method} ${key}`) && refuse(response, 403, "AccessDenied");
    const { status, runs } = await prune(space, ALL);
    deepEqual([status, s3.keys("destale/backups").length, readdirSync(runsOf(space))], [1, left, ["one"]]);
    ok(runs[0].error);
  }
  s3.intercept = () => {};
  deepEqual((await prune(space, [s3.url, ...ALL], { env: { HOME: temporaryFolder() } })).removed, {
    one: [1, true],
  });
  deepEqual([s3.keys("destale/"), (await prune(space, ALL)).removed], [[], { one: [0, true] }]);
});

test("a run whose log cannot be read keeps its backups, and hides no other run", async () => {
  const space = new Workspace({ "a.json": exported(STALE), "b.json": exported(STALE) });
  for (const name of ["a", "b"]) await migrate(space, name, `${name}.json`);
  const [log] = readdirSync(join(runsOf(space), "a"));
  const path = join(runsOf(space), "a", log);
  const withoutItsStart = readFileSync(path, "utf8").replace(/.*\n/, "");
  writeFileSync(path, '{"event":"start","format":99}\n');
  const { status, runs, removed } = await prune(space, [".", ...ALL]);
  deepEqual([status, removed, backupsIn(space.folder).length], [1, { a: [0, false], b: [1, true] }, 1]);
  match(runs[0].error, /not a run log of format/);

  writeFileSync(path, withoutItsStart);
  const again = await prune(space, [".", ...ALL]);
  deepEqual([again.status, backupsIn(space.folder).length], [1, 1]);
  match(again.runs[0].error, /not a run log of format/);
});

test("a request that says too little, or names what is not there, is refused", async () => {
  const space = new Workspace();
  for (const [args, message] of [
    [[], /say what to remove/],
    [["--older-than", "30"], /such as 12h, 30d or 8w/],
    [["--run", "typo"], /nothing of a run typo on this machine/],
    [["absent", "--gone"], /absent: no such file or folder/],
    [["file://./absent", "--gone"], /not a Pulumi backend/],
  ]) {
    const { status, stderr } = await prune(space, args);
    equal(status, 1);
    match(stderr, message);
  }
});

test.run();
