// What an interrupted deployment leaves in a state: the route's first command clears it on the real engine.

import { deepStrictEqual, equal } from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "uvu";
import { isolate } from "../support/sandbox.mjs";
import { deploy, program, reportOn, shiftProject } from "./steps-shift.mjs";

isolate();

const KEPT = { address: { type: "Address", properties: { domain: "shop" } } };

const deployed = await shiftProject();
await deploy(deployed, "1.0.0", { ...KEPT, relic: { type: "Relic" } });

/** A stack whose program has dropped the relic, a type that the target lacks, and whose deployment was cut short. */
function interrupted(change) {
  const project = program(deployed.copy(), "1.0.0", KEPT);
  const state = JSON.parse(readFileSync(project.checkpoint, "utf8"));
  const { latest } = state.checkpoint;
  const named = (name) => latest.resources.find(({ urn }) => urn.endsWith(`::${name}`));
  const [address, relic] = ["address", "relic"].map(named);
  latest.resources = latest.resources.filter((resource) => resource !== relic);
  change(latest, address, relic);
  writeFileSync(project.checkpoint, JSON.stringify(state));
  return project;
}

async function doubtsOf(project) {
  return (await reportOn(project, "scan")).unjudged.map(({ code }) => code);
}

async function followFirstStep(project) {
  const [step] = (await reportOn(project, "scan")).steps;
  await project.pulumi(...step.command.split(" ").slice(1), "--yes");
  return step.text;
}

test("a pending update", async () => {
  const project = interrupted((latest, resource) => {
    latest.pending_operations = [{ type: "updating", resource }];
  });
  deepStrictEqual(await doubtsOf(project), ["pending-operations"]);
  await followFirstStep(project);
  equal((await reportOn(project, "scan")).answer, "ready");
});

test("a pending create outlasts a refresh that cannot ask, so the step names the flag that drops it", async () => {
  const project = interrupted((latest, address) => {
    const resource = { ...address, urn: `${address.urn}-new`, id: undefined };
    latest.pending_operations = [{ type: "creating", resource }];
  });
  const advice = await followFirstStep(project);
  deepStrictEqual(await doubtsOf(project), ["pending-operations"]);
  await project.pulumi("refresh", "--yes", /--clear-\S+s\b/.exec(advice)[0]);
  equal((await reportOn(project, "scan")).answer, "ready");
});

test("a pending delete of a type that the target lacks", async () => {
  const project = interrupted((latest, _, relic) => latest.resources.push({ ...relic, delete: true }));
  deepStrictEqual(await doubtsOf(project), ["pending-delete"]);
  await followFirstStep(project);
  equal((await reportOn(project, "scan")).answer, "ready");
});

test.run();
