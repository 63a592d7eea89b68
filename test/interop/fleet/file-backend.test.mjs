import { deepEqual, equal, match, notEqual, ok } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { openStore } from "../../../dist/backends/open.js";
import { findStacks } from "../../../dist/backends/targets.js";
import { filesIn, md5 } from "../../support/stacks.mjs";
import { acmeSchema, schemaFile } from "../support/acme.mjs";
import { isolate } from "../support/sandbox.mjs";
import * as upgrade from "./upgrade.mjs";

isolate();

const COMPRESSIONS = {
  "": {},
  ".gz": { PULUMI_DIY_BACKEND_GZIP: "true" },
  ".zst": { PULUMI_DIY_BACKEND_ZSTD: "true" },
};

for (const [ending, env] of Object.entries(COMPRESSIONS)) {
  test(`a broken upgrade passes after a migration of dev.json${ending}, and a rollback is exact until then`, async () => {
    const project = await upgrade.brokenByUpgrade(env);
    const url = project.env.PULUMI_BACKEND_URL;
    const stacks = join(project.backend, ".pulumi/stacks");
    const before = filesIn(stacks);
    await upgrade.migrate(project, url);
    const file = project.checkpoint + ending;
    equal(JSON.parse(readFileSync(`${file}.attrs`)).md5, md5(readFileSync(file)));
    await project.destale("rollback", "latest", "--yes");
    deepEqual(filesIn(stacks), before);

    await upgrade.migrate(project, url);
    deepEqual(
      JSON.parse((await project.pulumi("stack", "ls", "--json")).stdout).map(({ name }) => name),
      ["dev"],
    );
    await upgrade.expectCured(project);
    match(
      (await project.tryDestale("rollback", "latest", "--yes")).stderr,
      /deployed or edited since the run/,
    );
  });
}

test("a plan outlives a `pulumi up` that changes nothing, with --allow-moved", async () => {
  const resources = { db: { type: "Cache" } };
  const project = await upgrade.brokenByUpgrade({}, resources);
  const plan = join(project.root, "plan.json");
  await upgrade.destale(project, "scan", project.backend, "--plan", plan);
  await project.write(1, resources).pulumi("up", "--expect-no-changes");
  match(
    (await project.tryDestale("migrate", "--plan", plan, "--yes")).stderr,
    /--allow-moved would make them/,
  );
  await project.destale("migrate", "--plan", plan, "--yes", "--allow-moved");
  await upgrade.expectCured(project.write(2, resources));
});

test("Pulumi opens the blocks that we sealed again", async () => {
  const project = await upgrade.brokenByUpgrade({}, upgrade.SEALED);
  const { stacks } = await upgrade.migrate(project, project.backend);
  ok(stacks[0].findings.some(({ path }) => path.startsWith("rules[0].")));
  ok("ciphertext" in project.resources().wall.inputs.rules);
  await upgrade.expectCured(project);
});

test("Pulumi refuses to deploy while we hold the lock, and we skip while it does", async () => {
  const project = await upgrade.brokenByUpgrade();
  const store = await openStore((await findStacks([project.backend]))[0]);
  const release = await store.lock.take({ id: "test", isDead: () => false });
  const refused = await project.tryPulumi("up", "--skip-preview");
  notEqual(refused.status, 0);
  match(
    refused.output,
    new RegExp(`currently locked[^]*destale-test.json.*: created by .*\\(pid ${process.pid}\\)`),
  );
  await release();
  match(
    await upgrade.expectSkippedWhileDeploying(project, [project.backend]),
    /^locked by \w+@.* \(pid \d+\)/,
  );
});

test("--verify keeps what the plugin would still supply, whatever the schema claims", async () => {
  const project = await upgrade.brokenByUpgrade();
  const wrong = acmeSchema(2);
  Object.values(wrong.resources).find(
    ({ terraformName }) => terraformName === "acme_cache",
  ).attributes.port.default = "none";
  const { stdout } = await project.destale(
    "migrate",
    project.backend,
    "--verify",
    "--yes",
    "--schema",
    schemaFile(wrong),
  );
  match(
    stdout,
    /Stripped: 1 .*\n.*\n +authTokenUpdateStrategy[^]*Kept: 1\n.*\n +port .*but the plugin still supplies it/,
  );
  deepEqual(
    [project.resources().db.inputs.port, project.resources().db.inputs.authTokenUpdateStrategy],
    [6379, undefined],
  );
});

test.run();
