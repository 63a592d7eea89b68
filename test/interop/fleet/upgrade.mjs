// A stack that acme's version 1 deployed, and that its version 2 refuses.

import { deepEqual, equal, fail, match, notEqual } from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { until } from "../../support/processes.mjs";
import { acmeSchema, schemaFile } from "../support/acme.mjs";
import { Project } from "../support/project.mjs";

export const SECRET_PORT = 48151;
const PLAIN = { db: { type: "Cache" } };
/** A secret leaf in a set seals the whole set, with its `__defaults`. */
export const SEALED = {
  ...PLAIN,
  wall: { type: "Firewall", properties: { rules: { "fn::secret": [{ port: SECRET_PORT }] } } },
};
const REFRESH = ["up", "--refresh", "--run-program"];

export async function brokenByUpgrade(env, resources = PLAIN) {
  const project = await Project.create(env);
  await project.write(1, resources).pulumi("up");
  await expectFault(project.write(2, resources));
  return project;
}

export async function expectFault(project) {
  const { status, output } = await project.tryPulumi("preview", "--refresh", "--run-program");
  notEqual(status, 0);
  match(output, /auth_token/);
}

/** The upgrade goes through, and every resource is still the one that it was. */
export async function expectCured(project) {
  const ids = async () => {
    const { deployment } = JSON.parse((await project.pulumi("stack", "export")).stdout);
    return deployment.resources
      .filter(({ type }) => type.startsWith("acme:"))
      .map(({ id }) => id)
      .sort();
  };
  const before = await ids();
  await project.pulumi(...REFRESH);
  deepEqual(await ids(), before);
}

/** Runs a command of destale's that takes a schema, and adds its `report`. */
export async function destale(project, ...args) {
  const result = await project.tryDestale(...args, "--json", "--schema", schemaFile(acmeSchema(2)));
  if (!result.stdout) throw new Error(result.stderr);
  return { ...result, report: JSON.parse(result.stdout) };
}

export async function migrate(project, ...args) {
  const { status, report, stderr } = await destale(project, "migrate", ...args, "--yes");
  deepEqual([status, stderr], [0, ""]);
  return report;
}

/** Adds a job that hangs to the program as last deployed. Any other change could end the deployment first. */
export async function expectSkippedWhileDeploying(project, target, { major = 1, resources = PLAIN } = {}) {
  const started = join(project.root, "started");
  project.write(major, { ...resources, slow: { type: "Job", properties: { startedFile: started } } });
  const deploying = project.tryPulumi("up", "--skip-preview");
  try {
    await until(() => existsSync(started) || deploying.child.exitCode !== null);
    if (!existsSync(started)) fail((await deploying).output);
    const { status, report } = await destale(project, "migrate", ...target, "--yes");
    equal(report.stacks[0].status, "skipped", report.stacks[0].error);
    equal(status, 3);
    return report.stacks[0].error;
  } finally {
    // At the first interrupt Pulumi waits for the job, and at the second it gives up.
    const interrupts = setInterval(() => deploying.child.kill("SIGINT"), 200);
    await deploying.finally(() => clearInterval(interrupts));
  }
}
