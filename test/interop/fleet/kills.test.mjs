import { deepEqual, equal, ok } from "node:assert/strict";
import { watch } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { test } from "uvu";
import { seeded } from "../../support/random.mjs";
import {
  checkpoint,
  CLEAN,
  exported,
  filesIn,
  md5,
  STALE,
  stackNames,
  Workspace,
} from "../../support/stacks.mjs";

const KILLS = 200;
const THEIR_LOCK = "organization/p0/held/theirs.json";

const count = (values, wanted) => values.filter((value) => value === wanted).length;

test(`${KILLS} kills leave every stack wholly old or wholly new, a rerun finishes, and a rollback is exact`, async () => {
  const random = seeded(7);
  const names = stackNames(14);
  const exports = names.slice(0, 3).map((name) => `exports/${name.replace("/", "-")}.json`);
  const space = Workspace.withBackend([...names, "p0/held"]);
  for (const file of exports) space.write(file, exported(STALE));
  space.write(`state/.pulumi/locks/${THEIR_LOCK}`, "{}");
  const original = filesIn(space.path("state/.pulumi/stacks"));

  const ages = () => [
    ...names.map(
      (name) => ({ [checkpoint(name, STALE)]: "old", [checkpoint(name, CLEAN)]: "new" })[space.stack(name)],
    ),
    ...exports.map((file) => ({ [exported(STALE)]: "old", [exported(CLEAN)]: "new" })[space.read(file)]),
  ];
  const attrsOf = (name) => JSON.parse(space.read(`state/.pulumi/stacks/${name}.json.attrs`));
  const locks = () => Object.keys(filesIn(space.path("state/.pulumi/locks")));
  let [kills, underLock] = [0, 0];

  // A kill on a timer would mostly hit start-up. These come a random number of file events into the work.
  const folders = ["exports", ...new Set(names.map((name) => `state/.pulumi/stacks/${name.split("/")[0]}`))];
  async function untilDone(args, wanted) {
    for (;;) {
      const running = space.run([...args, "--yes", "--threads", random.chance(0.2) ? "2" : "1"]);
      let events = kills < KILLS ? 1 + random.below(20) : Infinity;
      const kill = () => --events === 0 && sleep(random.below(4)).then(() => running.child.kill("SIGKILL"));
      const watchers = folders.map((folder) => watch(space.path(folder), kill));
      const { signal, status, stderr } = await running;
      for (const watcher of watchers) watcher.close();
      equal(count(ages(), undefined), 0, "a state is neither old nor new");
      names.forEach(attrsOf);
      if (!signal) {
        equal(status, args[0] === "migrate" ? 3 : 0, stderr);
        break;
      }
      kills++;
      if (locks().length > 1) underLock++;
    }
    deepEqual([new Set(ages()), locks()], [new Set([wanted]), [THEIR_LOCK]]);
    for (const name of names) equal(attrsOf(name).md5, md5(space.stack(name)));
    deepEqual(
      Object.keys(filesIn(space.folder)).filter((file) => file.endsWith(".tmp")),
      [],
    );
  }

  while (kills < KILLS) {
    await untilDone(["migrate", "state", "exports"], "new");
    await untilDone(["rollback", "latest"], "old");
    deepEqual(filesIn(space.path("state/.pulumi/stacks")), original);
  }
  console.log(`note: ${kills} kills, ${underLock} of them with a lock held`);
  ok(underLock > KILLS / 10);
});

test("one damaged stack of 2,000 fails alone in a migration", async () => {
  const names = stackNames(2000);
  const space = Workspace.withBackend(names);
  space.deploy("p3/s1004", "{");
  const { status, statuses } = await space.json(["migrate", "state", "--yes"]);
  deepEqual([status, statuses["p3/s1004"], count(Object.values(statuses), "migrated")], [1, "failed", 1999]);
  deepEqual(
    names.filter((name) => space.stack(name) !== checkpoint(name, CLEAN)),
    ["p3/s1004"],
  );
});

test.run();
