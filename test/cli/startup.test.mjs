import { equal, match } from "node:assert/strict";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { ROOT, temporaryFolder } from "../support/places.mjs";
import { exported, STALE, Workspace } from "../support/stacks.mjs";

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

test.run();
