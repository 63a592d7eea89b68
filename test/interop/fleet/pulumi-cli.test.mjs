import { deepEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { CLI, temporaryFolder } from "../../support/places.mjs";
import { filesIn } from "../../support/stacks.mjs";
import { acmeSchema, schemaFile } from "../support/acme.mjs";
import { PASSPHRASE, PULUMI } from "../support/project.mjs";
import { isolate } from "../support/sandbox.mjs";
import * as upgrade from "./upgrade.mjs";

isolate();

/** Puts a script before the real CLI, which logs the calls and may do more. Returns a reader of the log. */
function wrapPulumi(project, script = "") {
  const folder = temporaryFolder();
  const log = join(folder, "calls");
  writeFileSync(join(folder, "pulumi"), `#!/bin/sh\necho "$@" >> ${log}\n${script}\nexec ${PULUMI} "$@"\n`, {
    mode: 0o755,
  });
  project.env.PATH = `${folder}:${project.env.PATH}`;
  return () => (existsSync(log) ? readFileSync(log, "utf8") : "");
}

const values = async (project) =>
  JSON.parse((await project.pulumi("stack", "export", "--show-secrets")).stdout);

test("a broken upgrade passes after a planned migration, and no plaintext is asked for without a sealed block", async () => {
  const project = await upgrade.brokenByUpgrade();
  const calls = wrapPulumi(project);
  await upgrade.destale(project, "scan", "pulumi:", "--plan", "plan.json");
  const { stdout } = await project.destale("migrate", "--plan", "plan.json", "--yes");
  match(stdout, /migrated +pulumi:organization\/shop\/dev/);
  doesNotMatch(calls(), /show-secrets/);
  await upgrade.expectCured(project);
  match((await project.tryDestale("rollback", "latest", "--yes")).stderr, /deployed or edited since the run/);
});

test("sealed blocks are stripped, no plaintext reaches a disk, and a rollback gives equal values", async () => {
  const home = temporaryFolder();
  const project = await upgrade.brokenByUpgrade({ DESTALE_HOME: home }, upgrade.SEALED);
  const before = await values(project);
  const encrypted = (await project.pulumi("stack", "export")).stdout;
  await upgrade.migrate(project, "pulumi:", "--stack", "dev", "--run", "first");
  const [backup] = Object.keys(filesIn(home)).filter((file) => file.includes("backups"));
  deepEqual(
    [readFileSync(join(home, backup), "utf8"), statSync(join(home, backup)).mode & 0o777],
    [encrypted, 0o600],
  );

  match((await project.destale("rollback", "first", "--yes")).stdout, /1 restored/);
  deepEqual(await values(project), before);
  match((await project.destale("rollback", "first", "--yes")).stdout, /1 unchanged/);

  // Each `pulumi` that is started needs the passphrase, and a pipe gives it only once.
  const env = {
    ...project.env,
    PULUMI_CONFIG_PASSPHRASE: undefined,
    PULUMI_CONFIG_PASSPHRASE_FILE: "/dev/stdin",
  };
  const scan = [process.execPath, CLI, "scan", "pulumi:", "--json", "--schema", schemaFile(acmeSchema(2))];
  const piped = await project.run("sh", ["-c", `echo ${PASSPHRASE} | "$@"`, "sh", ...scan], { env });
  equal(JSON.parse(piped.stdout).stacks[0].status, "stale");

  await upgrade.destale(project, "migrate", "pulumi:", "--out", join(home, "copies"));
  const { stacks } = await upgrade.migrate(project, "pulumi:");
  ok(stacks[0].findings.some(({ path }) => path.startsWith("rules[0].")));
  for (const text of Object.values(filesIn(home)))
    doesNotMatch(text, new RegExp(`plaintext|port\\W+${upgrade.SECRET_PORT}`));
  await upgrade.expectCured(project);

  project.env.PULUMI_CONFIG_PASSPHRASE = "wrong";
  match((await upgrade.destale(project, "scan", "pulumi:")).report.stacks[0].error, /incorrect passphrase/);
  delete project.env.PULUMI_CONFIG_PASSPHRASE;
  equal((await upgrade.destale(project, "scan", "pulumi:")).report.stacks[0].status, "partial");
});

test("a stack that moves between export and import is refused, and a kill after an import is rolled back", async () => {
  const moving = await upgrade.brokenByUpgrade();
  const killed = moving.copy();
  const seen = join(moving.root, "seen");
  const calls = wrapPulumi(
    moving,
    `[ $2 = export ] && { [ -e ${seen} ] && sed -i s/6379/6380/g ${moving.checkpoint}; touch ${seen}; }`,
  );
  match(
    (await upgrade.destale(moving, "migrate", "pulumi:", "--yes")).stderr,
    /changed while destale was working/,
  );
  doesNotMatch(calls(), /import/);

  const before = await values(killed);
  const path = killed.env.PATH;
  wrapPulumi(killed, `[ $2 = import ] && { ${PULUMI} "$@"; kill -9 $PPID; exit; }`);
  await upgrade.destale(killed, "migrate", "pulumi:", "--yes", "--run", "killed").catch(() => {});
  killed.env.PATH = path;
  equal(killed.resources().db.inputs.authTokenUpdateStrategy, undefined);
  await killed.destale("rollback", "killed", "--yes");
  deepEqual(await values(killed), before);
});

test("a locked or deploying stack is skipped, and a list of stacks needs no listing", async () => {
  const project = await upgrade.brokenByUpgrade();
  const locked = project.copy();
  const locks = join(locked.backend, ".pulumi/locks/organization/shop/dev");
  mkdirSync(locks, { recursive: true });
  writeFileSync(join(locks, "theirs.json"), "{}");
  writeFileSync(join(locked.folder, "list"), "organization/shop/dev\norganization/shop/absent\n");
  const calls = wrapPulumi(locked);
  const { report } = await upgrade.destale(
    locked,
    "migrate",
    "pulumi:file://../backend",
    "--stacks-from",
    "list",
    "--yes",
  );
  deepEqual(
    report.stacks.map(({ status }) => status),
    ["skipped", "failed"],
  );
  match(report.stacks[1].error, /no stack named/);
  doesNotMatch(calls(), /stack ls/);
  await upgrade.expectSkippedWhileDeploying(project, ["pulumi:"]);
});

test.run();
