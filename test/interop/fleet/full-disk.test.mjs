import { deepEqual, equal, match, ok } from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { linkSync, statfsSync } from "node:fs";
import { test } from "uvu";
import { checkpoint, CLEAN, filesIn, md5, STALE, stackNames, Workspace } from "../../support/stacks.mjs";

// The small disk is a tmpfs, in a mount namespace that ends with this file.
if (!process.env.DESTALE_TEST_MOUNTS) {
  const user = process.getuid() === 0 ? [] : ["--map-root-user"];
  const options = { stdio: "inherit", env: { ...process.env, DESTALE_TEST_MOUNTS: "1" } };
  process.exit(
    spawnSync("unshare", ["--mount", ...user, process.execPath, process.argv[1]], options).status ?? 1,
  );
}

const NAMES = stackNames(6);
const state = (name, inputs) => checkpoint(name, inputs, { padding: "x".repeat(20_000) });

test("a disk that fills at any point leaves every stack old or new, and with room a rerun finishes", async () => {
  const space = new Workspace();
  const mount = (...options) => execFileSync("mount", [...options, space.folder]);
  mount("-t", "tmpfs", "-o", "size=10m", "tmpfs");
  try {
    // The run's log is on the same disk, so that it tears too.
    space.env.DESTALE_HOME = space.path("home");
    for (const name of NAMES) space.deploy(name, state(name, STALE));
    const stacks = space.path("state/.pulumi/stacks");
    // A state with a second name is backed up by a copy, which needs room too.
    for (const name of NAMES.slice(0, 2))
      linkSync(`${stacks}/${name}.json`, space.path(name.replace("/", "-")));
    const original = filesIn(stacks);
    const messages = new Set();

    let migrated = [];
    for (let free = 0; migrated.length < NAMES.length - 1; free++) {
      const { blocks, bfree, bsize } = statfsSync(space.folder);
      mount("-o", `remount,size=${(blocks - bfree + free) * bsize}`);
      const { status, stderr } = await space.run([
        "migrate",
        "state",
        "--yes",
        "--concurrency",
        free % 2 ? "1" : "3",
      ]);
      migrated = NAMES.filter((name) => space.stack(name) === state(name, CLEAN));
      if (migrated.length < NAMES.length) {
        equal(status, 1);
        match(stderr, /no space left/);
        messages.add(/cannot start a log|backup|write/.exec(stderr)?.[0]);
      }
      for (const name of NAMES) {
        equal(space.stack(name), state(name, migrated.includes(name) ? CLEAN : STALE));
        equal(JSON.parse(space.read(`state/.pulumi/stacks/${name}.json.attrs`)).md5, md5(space.stack(name)));
      }
      deepEqual(
        Object.keys(filesIn(space.folder)).filter((file) => /\.tmp$|\/locks\//.test(file)),
        [],
      );
    }
    ok(messages.size >= 3, [...messages].join());

    mount("-o", "remount,size=10m");
    equal((await space.run(["migrate", "state", "--yes"])).status, 0);
    for (const name of NAMES) equal(space.stack(name), state(name, CLEAN));
    equal((await space.run(["rollback", "latest", "--yes"])).status, 0);
    deepEqual(filesIn(stacks), original);
  } finally {
    execFileSync("umount", [space.folder]);
  }
});

test.run();
