import { equal, match } from "node:assert/strict";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { CLI, ROOT, temporaryFolder } from "../support/places.mjs";
import { exported, STALE, stackNames, Workspace } from "../support/stacks.mjs";

test("the bundled command and its threads work from another folder", async () => {
  const copy = temporaryFolder();
  for (const name of ["dist", "package.json"])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  for (const name of ["node_modules", "schemas"]) symlinkSync(join(ROOT, name), join(copy, name));
  const main = join(copy, "dist/cli/main.js");
  const space = new Workspace({ "a.json": exported(STALE), "b.json": exported(STALE) });
  const scan = await space.spawn(process.execPath, [
    main,
    "scan",
    ".",
    "--schema",
    space.schema,
    "--threads",
    "2",
  ]);
  match(scan.stdout, /2 stale/);
  equal(scan.stderr, "");
});

if (process.platform === "linux") {
  test("under `ulimit -v`, a migration uses as many threads as have room", async () => {
    const space = Workspace.withBackend(stackNames(200));
    const command = [
      process.execPath,
      CLI,
      "migrate",
      "state",
      "--yes",
      "--schema",
      space.schema,
      "--threads",
      "8",
    ];
    const { stdout, stderr } = await space.spawn("bash", [
      "-c",
      'ulimit -v 33554432 && exec "$@"',
      "-",
      ...command,
    ]);
    match(stdout, /200 migrated/, stderr);
  });
}

test.run();
