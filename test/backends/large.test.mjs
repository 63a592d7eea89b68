// From 16 MiB on, other threads read and write a state while this one hashes it.

import { deepEqual, equal, match, ok } from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "uvu";
import { CLI } from "../support/places.mjs";
import { checkpoint, CLEAN, exported, md5, STALE, Workspace } from "../support/stacks.mjs";

const padding = Array.from({ length: 2_400_000 }, (_, index) => index).join();
const [OLD, NEW] = [STALE, CLEAN].map((inputs) => checkpoint("web/prod", inputs, { padding }));
const FOLDER = "state/.pulumi/stacks/web";

function backend() {
  ok(OLD.length > 2 ** 24);
  const space = Workspace.withBackend([]);
  space.deploy("web/prod", OLD);
  return { space, files: () => readdirSync(space.path(FOLDER)).sort() };
}

test("a large state is migrated and restored, so both of its hashes were right", async () => {
  const { space, files } = backend();
  equal((await space.run(["migrate", "state", "--yes"])).status, 0);
  ok(space.stack("web/prod") === NEW);
  equal(JSON.parse(space.read(`${FOLDER}/prod.json.attrs`)).md5, md5(NEW));
  equal((await space.run(["rollback", "latest", "--yes"])).status, 0);
  ok(space.stack("web/prod") === OLD);
  deepEqual(files(), ["prod.json", "prod.json.attrs"]);
});

test("a write that is cut short leaves the old state, and nothing else", async () => {
  const { space, files } = backend();
  const migrate = [process.execPath, CLI, "migrate", "state", "--yes", "--schema", space.schema];
  const { stderr } = await space.spawn("sh", ["-c", 'ulimit -f 4096; exec "$@"', "sh", ...migrate]);
  match(stderr, /file too large/);
  ok(space.stack("web/prod") === OLD);
  deepEqual(files(), ["prod.json", "prod.json.attrs"]);
});

test("what a dead writer staged is removed, and what a living one staged is not", async () => {
  const { space, files } = backend();
  // Only a writer whose log is on this machine is known to be dead.
  space.write("a.json", exported(STALE));
  const [{ backup }] = (await space.json(["migrate", "a.json", "--yes"])).report.stacks;
  const [, dead] = /destale-v1-(.+)\.bak$/.exec(backup);
  for (const id of [dead, "alive"]) space.write(`${FOLDER}/.prod.json.${id}.tmp`, "");
  equal((await space.run(["migrate", "state", "--yes"])).status, 0);
  deepEqual(files(), [".prod.json.alive.tmp", "prod.json", "prod.json.attrs"]);
});

test.run();
