// Without PULUMI_HOME, Pulumi goes by the account's home, and not by $HOME.

import { match } from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { temporaryFolder } from "../../support/places.mjs";
import { installAcme } from "../support/acme.mjs";
import { Project } from "../support/project.mjs";
import { isolate } from "../support/sandbox.mjs";
import { REFRESH } from "./steps.mjs";

isolate();

test("the plugin cache, the login and file://~ are where Pulumi has them", async () => {
  const account = temporaryFolder();
  const passwd = join(account, "passwd");
  writeFileSync(passwd, `root:x:0:0::${account}:/bin/sh\n`);
  for (const major of [1, 2]) installAcme(join(account, ".pulumi"), major);
  const project = await Project.create();
  Object.assign(project.env, { PULUMI_HOME: undefined, PULUMI_BACKEND_URL: undefined });
  const run = project.run.bind(project);
  const asAccount = ["--mount", "sh", "-c", 'mount --bind "$0" /etc/passwd && exec "$@"', passwd];
  project.run = (command, args) => run("unshare", [...asAccount, command, ...args]);

  const resources = { db: { type: "Cache" } };
  await project.pulumi("login", "--local");
  await project.pulumi("stack", "init", "dev");
  await project.write(1, resources).pulumi("up", "--skip-preview");
  await project.destale("schema", "probe", "acme@1", "acme@2", "--timeout", "300", "--out", "acme.json");
  match((await project.destale("scan", "file://~", "--schema", "acme.json")).stdout, /1 stale/);
  const { stderr } = await project.write(2, resources).destale("exec", "--", "pulumi", "preview", ...REFRESH);
  match(stderr, /stripped 1 stale default/);
});

test.run();
