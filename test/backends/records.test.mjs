import { deepEqual, equal, match, ok } from "node:assert/strict";
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { test } from "uvu";
import { backendHolding } from "../../dist/backends/inside.js";
import { openStorage } from "../../dist/backends/self-managed/store.js";
import { backendUrl } from "../../dist/backends/urls.js";
import { FakeS3 } from "../support/s3.mjs";
import { checkpoint, filesIn, STALE, Workspace } from "../support/stacks.mjs";

const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_EC2_METADATA_DISABLED } = new Workspace().env;
Object.assign(process.env, { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_EC2_METADATA_DISABLED });

const RUNS = "destale/runs-v1/";
const BACKENDS = {
  disk: () => Workspace.withBackend(["web/prod"]).path("state"),
  S3: async () => (await FakeS3.start({ "stacks/web/prod.json": "{}" })).url,
};

for (const [kind, makeBackend] of Object.entries(BACKENDS)) {
  test(`records are kept, listed, replaced, read and removed on ${kind}`, async () => {
    const storage = await openStorage(await backendUrl(await makeBackend()));
    deepEqual(await storage.names(RUNS), { files: [], folders: [] });
    const contents = { "a.1": randomBytes(9e6), "a.2": Buffer.alloc(0), b: Buffer.from("new") };
    await storage.keep(`${RUNS}one/b`, [Buffer.from("old")], []);
    for (const [name, bytes] of Object.entries(contents))
      await storage.keep(`${RUNS}one/${name}`, [bytes], ["web/prod"]);
    for (const run of ["two", "three"]) await storage.keep(`${RUNS}${run}/a`, [], []);

    deepEqual((await storage.names(RUNS)).folders.sort(), ["one", "three", "two"]);
    deepEqual(
      (await storage.list(`${RUNS}one/`, () => true)).map(({ key, size }) => [key, size]).sort(),
      Object.entries(contents).map(([name, { length }]) => [`${RUNS}one/${name}`, length]),
    );
    for (const [name, bytes] of Object.entries(contents))
      ok(bytes.equals(await storage.get(`${RUNS}one/${name}`)));
    await storage.remove(`${RUNS}one/b`);
    equal(await storage.get(`${RUNS}one/b`), undefined);
  });
}

test("a run's name cannot lead out of the folder of records", async () => {
  const space = Workspace.withBackend(["web/prod"]);
  for (const args of [
    ["migrate", "state", "--run", ".."],
    ["rollback", "..", "--backend", "state"],
  ])
    match((await space.run([...args, "--yes"])).stderr, /a run's name has only letters/);
});

test("a record is as closed as the most closed stack that it tells of", async () => {
  const expected = { "web/open": 0o644, "web/team": 0o640, "web/own": 0o600, "vault/open": 0o600 };
  const modes = {
    "web/open.json": 0o644,
    "web/team.json": 0o640,
    "web/own.json": 0o600,
    web: 0o755,
    vault: 0o700,
  };
  for (const [stack, wanted] of Object.entries(expected)) {
    const space = Workspace.withBackend(Object.keys(expected));
    for (const [name, mode] of Object.entries(modes))
      fs.chmodSync(space.path(`state/.pulumi/stacks/${name}`), mode);
    await space.run(["migrate", "state", "--yes", "--run", "up", "--stack", "web/open", "--stack", stack]);
    const folder = space.path(`state/.pulumi/${RUNS}up`);
    const end = fs.readdirSync(folder).find((name) => name.endsWith(".end.jsonl"));
    equal(fs.statSync(`${folder}/${end}`).mode & 0o777, wanted, stack);
  }
});

test("a record that a dead writer left unfinished is not read, and is cleared", async () => {
  const space = Workspace.withBackend(["web/a", "web/b"]);
  const migrate = (stack) => space.run(["migrate", "state", "--yes", "--run", "up", "--stack", stack]);
  await migrate("a");
  const folder = `state/.pulumi/${RUNS}up`;
  const [dead] = fs.readdirSync(space.path(folder))[0].split(".");
  const elsewhere = "20260101-000000000-0badc0de.0-000001.jsonl.tmp";
  for (const name of [elsewhere, `${dead}.0-000002.jsonl.tmp`]) space.write(`${folder}/${name}`, "");
  const { stdout, stderr } = await space.run(["rollback", "--backend", "state"]);
  match(stdout, /^up .* finished {2}1 stack/, stderr);
  await migrate("b");
  deepEqual(
    fs.readdirSync(space.path(folder)).filter((name) => name.endsWith(".tmp")),
    [elsewhere],
  );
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
