// From 16 MiB on, other threads read and write a state while this one hashes it.

import { deepEqual, equal, match, ok } from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "uvu";
import { openStore } from "../../dist/backends/open.js";
import { findStacks } from "../../dist/backends/targets.js";
import { CLI } from "../support/places.mjs";
import { checkpoint, CLEAN, md5, STALE, Workspace } from "../support/stacks.mjs";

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
  for (const id of ["dead", "alive"]) space.write(`${FOLDER}/.prod.json.${id}.tmp`, "");
  const store = await openStore((await findStacks([space.path("state")]))[0]);
  await store.read(Buffer.alloc);
  await store.stage([Buffer.from(NEW)], { id: "ours", isDead: (id) => id === "dead" })();
  deepEqual(files(), [".prod.json.alive.tmp", "prod.json", "prod.json.attrs"]);
});

test.run();
