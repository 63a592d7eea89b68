import { deepEqual, match } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { CLI, ROOT } from "../support/places.mjs";
import { Workspace } from "../support/stacks.mjs";

/** Runs the last step of the example workflow, with a file for the stack's export. */
async function gate(space, state) {
  const [, step] = /run: >\n([^]*)/.exec(readFileSync(join(ROOT, "examples/ci/gate.yml"), "utf8"));
  const script = step
    .replace(/\s+/g, " ")
    .replace("pulumi stack export --stack prod", 'cat "$0"')
    .replace("npx --no destale", '"$1" "$2"');
  space.write("summary.md", "");
  const args = ["-eo", "pipefail", "-c", script, state, process.execPath, CLI];
  const { status } = await space.spawn("bash", args, { env: { GITHUB_STEP_SUMMARY: "summary.md" } });
  return [status, space.read("summary.md").split("\n")[0]];
}

test("the example gate fails for a stale default or a hazard, and passes once the stack is migrated", async () => {
  const space = new Workspace();
  const stale = join(ROOT, "examples/stack.json");
  deepEqual(await gate(space, stale), [
    2,
    "## Not ready to upgrade aws: this stack needs only `destale migrate`",
  ]);
  await space.spawn(process.execPath, [CLI, "migrate", stale, "--out", "migrated.json"]);
  deepEqual(await gate(space, "migrated.json"), [0, "## Ready to upgrade aws"]);
  const hazardous = await gate(space, join(ROOT, "test/fixtures/upgrades/inputs-removed.json"));
  match(hazardous.join(), /^2,.*needs a change of the program/);
});

test.run();
