// States that Pulumi's integrity check refuses: the scan does not pass them, and its advice leads to one that does.

import { deepStrictEqual, equal, match, notEqual } from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { acmeSchema, schemaFile } from "../support/acme.mjs";
import { Project } from "../support/project.mjs";
import { isolate } from "../support/sandbox.mjs";

isolate();

const SCHEMA = schemaFile(acmeSchema(2));
const GONE = "urn:pulumi:dev::shop::acme:index/cache:Cache::gone";

const sound = await Project.create();
await sound
  .write(2, {
    first: { type: "Cache", properties: { name: "first" } },
    second: { type: "Cache", properties: { name: "after-${first.name}" } },
  })
  .pulumi("up", "--skip-preview");

/** `change` gets the state's resources: the stack, the provider, and the two of the program. */
function changed(change) {
  const project = sound.copy();
  const state = JSON.parse(readFileSync(project.checkpoint, "utf8"));
  change(state.checkpoint.latest.resources);
  writeFileSync(project.checkpoint, JSON.stringify(state));
  return project;
}

async function scanned(project) {
  const { stdout } = await project.destale("scan", `file://${project.backend}`, "--schema", SCHEMA, "--json");
  return JSON.parse(stdout).stacks[0];
}

async function bothPass(project) {
  deepStrictEqual((await scanned(project)).unjudged, []);
  await project.pulumi("preview");
}

/** Returns the outcome of the route's first command. */
async function bothRefuse(project) {
  const { answer, unjudged, steps } = await scanned(project);
  deepStrictEqual([answer, unjudged.some(({ code }) => code === "broken-reference")], ["unjudged", true]);
  notEqual((await project.tryPulumi("preview")).status, 0);
  match(steps[0].command, /^pulumi state repair/);
  return project.tryPulumi(...steps[0].command.split(" ").slice(1), "--yes");
}

const REPAIRABLE = {
  "a provider that comes too late": (all) => all.push(...all.splice(1, 1)),
  "a missing parent": (all) => (all[3].parent = GONE),
  "a missing dependency": (all) => all[3].dependencies.push(GONE),
  "a property that depends on a missing resource": (all) => all[3].propertyDependencies.name.push(GONE),
  "a missing deletedWith": (all) => (all[3].deletedWith = GONE),
};

for (const [name, change] of Object.entries(REPAIRABLE)) {
  test(`${name} is refused until the route's command has repaired it`, async () => {
    const project = changed(change);
    equal((await bothRefuse(project)).status, 0);
    await bothPass(project);
  });
}

/** Each with what Pulumi says of it, and the correction that those words call for. */
const BY_HAND = {
  "a missing provider": [
    (all) => (all[3].provider += "0"),
    /second refers to unknown provider/,
    (all) => (all[3].provider = all[2].provider),
  ],
  "a missing replaceWith": [
    (all) => (all[3].replaceWith = [GONE]),
    /second is specified as being replaced with/,
    (all) => delete all[3].replaceWith,
  ],
  "a resource that is there twice": [
    (all) => all.push({ ...all[3], id: "other" }),
    /duplicate resource .*second/,
    (all) => all.pop(),
  ],
};

for (const [name, [change, message, correct]] of Object.entries(BY_HAND)) {
  test(`${name} is refused, and the route's command names what to correct in an export`, async () => {
    const project = changed(change);
    match((await bothRefuse(project)).output, message);
    const state = JSON.parse((await project.pulumi("stack", "export")).stdout);
    correct(state.deployment.resources);
    const file = join(project.root, "corrected.json");
    writeFileSync(file, JSON.stringify(state));
    await project.pulumi("stack", "import", "--file", file);
    await bothPass(project);
  });
}

test("a component with an ID is refused", async () => {
  match((await bothRefuse(changed((all) => (all[0].id = "a")))).output, /shop-dev' has 'custom' false/);
});

test("a second resource of one name passes while it is due to be deleted", async () => {
  await bothPass(changed((all) => all.push({ ...all[3], id: "other", delete: true })));
});

test.run();
