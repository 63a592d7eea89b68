import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { buffer } from "node:stream/consumers";
import { test } from "uvu";
import { backendHolding } from "../../dist/backends/inside.js";
import { backendUrl, openRecords } from "../../dist/backends/records.js";
import { FakeS3 } from "../support/s3.mjs";
import { checkpoint, filesIn, STALE, Workspace } from "../support/stacks.mjs";

const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_EC2_METADATA_DISABLED } = new Workspace().env;
Object.assign(process.env, { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_EC2_METADATA_DISABLED });

const BACKENDS = {
  disk: () => Workspace.withBackend(["web/prod"]).path("state"),
  S3: async () => (await FakeS3.start({ "stacks/web/prod.json": "{}" })).url,
};

for (const [kind, makeBackend] of Object.entries(BACKENDS)) {
  test(`records are kept, listed, replaced, streamed and removed on ${kind}`, async () => {
    const records = await openRecords(await backendUrl(await makeBackend()));
    deepEqual([await records.runs(), await records.list("none")], [[], []]);
    const contents = { "a.1": randomBytes(9e6), "a.2": Buffer.alloc(0), b: Buffer.from("new") };
    await records.put("one", "b", [Buffer.from("old")], []);
    for (const [name, bytes] of Object.entries(contents))
      await records.put("one", name, [bytes], ["web/prod"]);
    for (const run of ["two", "three"]) await records.put(run, "a", [], []);

    deepEqual(await records.runs(), ["one", "three", "two"]);
    deepEqual(
      (await records.list("one")).map(({ name, size }) => [name, size]),
      Object.entries(contents).map(([name, { length }]) => [name, length]),
    );
    for (const [name, bytes] of Object.entries(contents))
      ok(bytes.equals(await buffer(await records.read("one", name))));
    await records.remove("one", "b");
    await rejects(records.read("one", "b"), /has no record b/);
    await rejects(records.put("..", "b", [], []), /not the name of a run/);
  });
}

test("a record is as closed as the most closed stack that it tells of", async () => {
  const space = Workspace.withBackend(["web/open", "web/team", "web/own", "vault/open"]);
  const modes = {
    "web/open.json": 0o644,
    "web/team.json": 0o640,
    "web/own.json": 0o600,
    web: 0o755,
    vault: 0o700,
  };
  for (const [name, mode] of Object.entries(modes))
    fs.chmodSync(space.path(`state/.pulumi/stacks/${name}`), mode);
  const records = await openRecords(await backendUrl(space.path("state/.pulumi")));
  const modeWith = async (name) => {
    await records.put("run", "part", [], ["web/open", name]);
    return fs.statSync(space.path("state/.pulumi/destale/runs-v1/run/part")).mode & 0o777;
  };
  const expected = { "web/open": 0o644, "web/team": 0o640, "web/own": 0o600, "vault/open": 0o600 };
  for (const [name, mode] of Object.entries(expected)) equal(await modeWith(name), mode, name);
});

test("a record that a dead writer left unfinished is not listed, and is cleared", async () => {
  const space = Workspace.withBackend([]);
  const folder = "state/.pulumi/destale/runs-v1/run";
  for (const name of ["alive.2.tmp", "dead.1", "dead.2.tmp"]) space.write(`${folder}/${name}`, "");
  const records = await openRecords(await backendUrl(space.path("state")));
  deepEqual(
    (await records.list("run")).map(({ name }) => name),
    ["dead.1"],
  );
  await records.tidy("run", (name) => name.startsWith("dead"));
  deepEqual(fs.readdirSync(space.path(folder)).sort(), ["alive.2.tmp", "dead.1"]);
});

test("a logged backup is found after its backend has moved, and only among the backups", async () => {
  const space = Workspace.withBackend(["web/prod"]);
  const [{ backup }] = (await space.json(["migrate", "state", "--yes", "--run", "up"])).report.stacks;
  fs.renameSync(space.path("state"), space.path("moved-far-away"));
  const rollBack = () => space.json(["rollback", "up", "--yes", "--backend", "moved-far-away"]);
  const moved = backup.replace("/state/", "/moved-far-away/");
  fs.renameSync(moved, space.path("aside"));
  ok((await rollBack()).stderr.includes(`its backup ${moved}: no such file`));
  fs.renameSync(space.path("aside"), moved);

  const folder = "moved-far-away/.pulumi/destale/runs-v1/up";
  const records = Object.entries(filesIn(space.path(folder)));
  for (const [name, text] of records)
    space.write(`${folder}/${name}`, text.replace(backup, `${backup}/../../../../../meta.yaml`));
  match((await rollBack()).stderr, /not the place of a backup/);
  for (const [name, text] of records) space.write(`${folder}/${name}`, text);
  await rollBack();
  equal(space.read("moved-far-away/.pulumi/stacks/web/prod.json"), checkpoint("web/prod", STALE));
});

test("a path is inside a backend however it is linked, and whether or not it exists", () => {
  const space = Workspace.withBackend(["web/prod"]);
  fs.symlinkSync("state/.pulumi/stacks/web/new.json", space.path("dangling"));
  fs.symlinkSync("state/.pulumi/stacks", space.path("stacks"));
  fs.symlinkSync("loop", space.path("loop"));
  for (const path of ["state/.pulumi", "state/.pulumi/a/b", "dangling", "stacks/x/y.json", "stacks/../z"]) {
    equal(backendHolding(`${space.folder}/${path}`), space.path("state"), path);
  }
  for (const path of ["state", "state/.pulumi/../out", "loop/x", "stacks/../../x"]) {
    equal(backendHolding(`${space.folder}/${path}`), undefined, path);
  }
});

test.run();
