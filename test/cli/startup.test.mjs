import { deepEqual, equal, match } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { ROOT, temporaryFolder } from "../support/places.mjs";
import { exported, STALE, Workspace } from "../support/stacks.mjs";

test("the command works elsewhere, and when V8 refuses the compiled code", async () => {
  const copy = temporaryFolder();
  for (const name of ["dist", "package.json"])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  for (const name of ["node_modules", "schemas"]) symlinkSync(join(ROOT, name), join(copy, name));
  const main = join(copy, "dist/cli/main.js");
  // After a bare `tsc`, the entries are plain again.
  if (!readFileSync(main, "utf8").includes("startup/loader")) {
    execFileSync(process.execPath, [join(copy, "dist/cli/startup/build.js")]);
  }
  const space = new Workspace({ "a.json": exported(STALE), "b.json": exported(STALE) });
  const scan = () =>
    space.spawn(process.execPath, [main, "scan", ".", "--schema", space.schema, "--threads", "2"]);
  const first = await scan();
  match(first.stdout, /2 stale/);
  equal(first.stderr, "");
  writeFileSync(join(copy, "dist/cli/startup/modules.cache"), Buffer.alloc(4096, 1));
  deepEqual(await scan(), first);
});

test.run();
