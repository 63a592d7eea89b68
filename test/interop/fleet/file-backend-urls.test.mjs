// The real CLI makes a stack at each URL, and destale must find that one.

import { deepEqual, equal, match } from "node:assert/strict";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { CLI, temporaryFolder } from "../../support/places.mjs";
import { PULUMI, pulumiEnvironment, succeeded } from "../support/project.mjs";
import { isolate, run } from "../support/sandbox.mjs";

isolate();

function project(folders) {
  const cwd = temporaryFolder();
  for (const folder of folders) mkdirSync(join(cwd, folder), { recursive: true });
  writeFileSync(join(cwd, "Pulumi.yaml"), "name: shop\nruntime: yaml\n");
  const env = pulumiEnvironment(temporaryFolder(), "");
  const pulumi = async (url, ...args) =>
    succeeded(await run(PULUMI, args, { cwd, env: { ...env, PULUMI_BACKEND_URL: url } }));
  const destale = (...args) => run(process.execPath, [CLI, ...args], { cwd, env });
  const stacksAt = async (target) =>
    JSON.parse(succeeded(await destale("scan", target, "--json")).stdout).stacks.map(
      ({ source, status }) => `${source.split("/").at(-1)} ${status}`,
    );
  return { cwd, pulumi, destale, stacksAt };
}

test("a prefix and percent escapes in a file:// URL mean what they mean to Pulumi", async () => {
  const { cwd, pulumi, stacksAt, destale } = project(["a b", "a%20b", "s"]);
  const urls = [
    ...["file://./s", "file://./s?prefix=team/", "file://./s?no_tmp_dir=true&prefix=a%2Fb-"],
    ...[`file://${cwd}/a%20b`, "file://./a%2520b"],
  ];
  await Promise.all(urls.map((url, index) => pulumi(url, "stack", "init", `s${index}`, "--no-select")));
  for (const [index, url] of urls.entries())
    deepEqual([url, await stacksAt(url)], [url, [`s${index} clean`]]);
  deepEqual(await stacksAt(`pulumi:${urls[1]}`), ["s1 clean"]);
  match((await destale("scan", "file://./100%")).stderr, /write %25/);
});

test("a relative login is read from the user's folder, and no backend is made where there is none", async () => {
  // The name is that of a folder at the root that cannot be written to, should Pulumi run there.
  const { cwd, pulumi, stacksAt, destale } = project(["proc", "empty"]);
  await pulumi("", "login", "file://./proc");
  await pulumi("", "stack", "init", "dev");
  deepEqual(await stacksAt("pulumi:"), ["dev clean"]);
  match((await destale("scan", "pulumi:file://./empty")).stderr, /not a Pulumi backend/);
  equal(existsSync(join(cwd, "empty/.pulumi")), false);
});

test.run();
