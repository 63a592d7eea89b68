import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ROOT } from "../support/places.mjs";

test("a wrapped provider fits Pulumi's own interfaces", () => {
  const flags = [
    "--ignoreConfig",
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--module",
    "node16",
    "--types",
    "node",
  ];
  const args = [join(ROOT, "node_modules/typescript/bin/tsc"), ...flags, "test/hooks/typed.ts"];
  const { status, stdout } = spawnSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" });
  assert.equal([status, stdout], [0, ""]);
});

test.run();
