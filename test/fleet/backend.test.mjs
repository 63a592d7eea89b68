import { deepEqual, equal, match, rejects } from "node:assert/strict";
import fs from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { test } from "uvu";
import { openStore } from "../../dist/backends/open.js";
import { findStacks } from "../../dist/backends/targets.js";
import { checkpoint, CLEAN, filesIn, md5, STALE, Workspace } from "../support/stacks.mjs";

const LOCKS = "state/.pulumi/locks/organization";
const HOLDER = JSON.stringify({
  pid: 7,
  username: "ci",
  hostname: "runner",
  timestamp: "2026-01-01T00:00:00Z",
});

test("only live states are touched, and their .attrs stay true", async () => {
  const space = Workspace.withBackend(["web/prod", "web/dev"]);
  const old = checkpoint("web/prod", STALE);
  for (const file of [
    "stacks/web/prod.json.bak",
    "stacks/web/prod.json.17",
    "history/web/prod/1.json",
    "../export.json",
  ]) {
    space.write(`state/.pulumi/${file}`, old);
  }
  space.deploy("web/dev", gzipSync(checkpoint("web/dev", STALE)), ".json.gz");
  fs.utimesSync(space.path("state/.pulumi/stacks/web/dev.json"), 1, 1);
  const before = filesIn(space.path("state"));

  const { statuses, report } = await space.json(["migrate", "state", "--yes"]);
  deepEqual(statuses, { "web/dev": "migrated", "web/prod": "migrated" });
  const after = filesIn(space.path("state"));
  const live = [".pulumi/stacks/web/dev.json.gz", ".pulumi/stacks/web/prod.json"];
  const touched = Object.keys(after).filter(
    (file) => after[file] !== before[file] && !file.startsWith(".pulumi/destale/"),
  );
  deepEqual(
    touched,
    live.flatMap((file) => [file, `${file}.attrs`]),
  );
  live.forEach((file, index) => {
    const attrs = { "user.content_type": "text/plain", md5: md5(Buffer.from(after[file], "latin1")) };
    deepEqual(JSON.parse(after[`${file}.attrs`]), attrs);
    equal(fs.readFileSync(report.stacks[index].backup, "latin1"), before[file]);
  });
  equal(gunzipSync(Buffer.from(after[live[0]], "latin1")).toString(), checkpoint("web/dev", CLEAN));
});

test("an .attrs that is damaged, unusual or shared with a snapshot is replaced by a true one", async () => {
  const space = Workspace.withBackend(["web/cut", "web/null", "web/shared"]);
  const attrsOf = (name) => `state/.pulumi/stacks/web/${name}.json.attrs`;
  space.write(attrsOf("cut"), space.read(attrsOf("cut")).slice(0, -2));
  space.write(attrsOf("null"), '{"md5": null}');
  fs.linkSync(space.path(attrsOf("shared")), space.path("snapshot"));
  const snapshot = space.read("snapshot");
  await space.run(["migrate", "state", "--yes"]);
  for (const name of ["cut", "null", "shared"]) {
    equal(JSON.parse(space.read(attrsOf(name))).md5, md5(checkpoint(`web/${name}`, CLEAN)));
  }
  equal(space.read("snapshot"), snapshot);
});

/** Where each stack of a target lies below `stacks/`, as a plan records it. */
async function liveFiles(space, target) {
  await space.run(["scan", target, "--plan", "plan.json"]);
  return JSON.parse(space.read("plan.json")).stacks.map(({ state }) => state.relative);
}

test("on a tie, zstd is live, then gzip", async () => {
  const space = Workspace.withBackend([]);
  for (const file of ["a.json", "a.json.gz", "a.json.zst", "b.json", "b.json.gz"]) {
    space.write(`state/.pulumi/stacks/web/${file}`, checkpoint("web/any", STALE));
    fs.utimesSync(space.path(`state/.pulumi/stacks/web/${file}`), 5, 5);
  }
  deepEqual(await liveFiles(space, "state"), ["web/a.json.zst", "web/b.json.gz"]);
});

test("the layout is the one that Pulumi would see", async () => {
  const space = new Workspace();
  for (const name of ["flat", "web/prod"]) space.deploy(name, checkpoint(name, STALE));
  const url = `file://${space.path("state")}`;
  const names = async () => Object.keys((await space.json(["scan", url])).statuses);
  deepEqual(await names(), ["flat"]);
  space.write("state/.pulumi/locks/flat/1.json", HOLDER);
  deepEqual((await space.json(["migrate", "file://./state", "--yes"])).statuses, { flat: "skipped" });
  space.write("state/.pulumi/meta.yaml", "version: 1\r\n");
  deepEqual(await names(), ["web/prod"]);
  space.write("state/.pulumi/meta.yaml", "version: 2\n");
  match((await space.run(["scan", url])).stderr, /layout version 2/);
  match((await space.run(["scan", `file://${space.folder}`])).stderr, /no .pulumi folder/);
});

test("a backend may itself lie in a folder called .pulumi", async () => {
  const space = new Workspace({ ".pulumi/.pulumi/stacks/web/prod.json": checkpoint("web/prod", STALE) });
  deepEqual((await space.json(["scan", ".pulumi"])).statuses, { "web/prod": "stale" });
});

test("a locked stack is skipped and its lock kept, however the stack is named", async () => {
  const space = Workspace.withBackend(["web/held", "web/half", "web/free", "web/foreign"]);
  space.write(`${LOCKS}/web/held/1.json`, HOLDER);
  space.write(`${LOCKS}/web/half/2.json`, "");
  space.write(`${LOCKS}/web/free/3.json.attrs`, "{}");
  space.write(`${LOCKS}/web/foreign/destale-20260101-000000000-0badc0de.json`, HOLDER);
  const locks = filesIn(space.path(LOCKS));
  const { status, statuses, stderr } = await space.json(["migrate", "state/.pulumi", "--yes"]);
  deepEqual(statuses, {
    "web/foreign": "skipped",
    "web/free": "migrated",
    "web/half": "skipped",
    "web/held": "skipped",
  });
  equal(status, 3);
  match(stderr, /web\/held: locked by ci@runner \(pid 7\) since 2026/);
  equal((await space.run(["migrate", "state/.pulumi/stacks/web/held.json", "--yes"])).status, 3);
  deepEqual([filesIn(space.path(LOCKS)), space.stack("web/held")], [locks, checkpoint("web/held", STALE)]);
});

test("a state that moved since it was read is not replaced", async () => {
  const deployments = [
    (space) => space.deploy("web/prod", checkpoint("web/prod", STALE, { later: true })),
    (space) => space.deploy("web/prod", gzipSync("{}"), ".json.gz"),
  ];
  for (const deploy of deployments) {
    const space = Workspace.withBackend(["web/prod"]);
    const store = await openStore((await findStacks([space.path("state")]))[0]);
    await store.read(Buffer.alloc);
    deploy(space);
    const deployed = filesIn(space.folder);
    await rejects(store.replace([Buffer.from("ours")], { id: "w" }), { code: "moved" });
    deepEqual(filesIn(space.folder), deployed);
  }
});

test("stacks are picked by project, by pattern and by list", async () => {
  const space = Workspace.withBackend(["web/prod", "web/dev", "api/prod", "api/prod.eu"]);
  const picked = async (...flags) => Object.keys((await space.json(["scan", "state", ...flags])).statuses);
  deepEqual(await picked("--project", "a*", "--stack", "prod"), ["api/prod"]);
  deepEqual(await picked("--stack", "prod.*", "--stack", "web/d?v"), ["api/prod.eu", "web/dev"]);
  space.write(
    "list.txt",
    Buffer.from("\ufeff# canaries\r\nweb/dev \r\n\r\norganization/api/prod\r\nweb/typo", "utf16le"),
  );
  const { statuses } = await space.json(["scan", "state", "--stacks-from", "list.txt"]);
  deepEqual(statuses, { "api/prod": "stale", "web/dev": "stale", "web/typo": "failed" });
  space.write("none.txt", "# later\n");
  match(
    (await space.run(["scan", "state", "--stacks-from", "none.txt"])).stderr,
    /none.txt: it lists no stack/,
  );
  match(
    (await space.run(["scan", "state", "--project", "nope"])).stderr,
    /matches none of the 4 stacks there, such as state#/,
  );
});

test.run();
