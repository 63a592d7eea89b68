// What a strip can do on the real engine, and the report's warning about each.

import { deepStrictEqual, doesNotMatch, equal, match, notEqual } from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "uvu";
import { isolate } from "../support/sandbox.mjs";
import { deploy, onStack, program, reportOn, shiftProject } from "./steps-shift.mjs";
import { preview, REFRESH } from "./steps.mjs";

isolate();

const RESOURCES = {
  bucket: { type: "Bucket" },
  gateway: { type: "Gateway" },
  note: { type: "Note", properties: { label: "draft" } },
};
const original = await shiftProject();
await deploy(original, "1.0.0", RESOURCES);

const migrated = original.copy();
const { stdout: advice } = await onStack(migrated, "migrate", "--yes");

test("a default that had two values: the middle version updates a stripped resource, as the report warned", async () => {
  match(advice, /an older provider may update the resource\n.*Bucket tier: bucket\n/);
  deepStrictEqual(await preview(program(original.copy(), "2.0.0", RESOURCES)), {});
  deepStrictEqual(await preview(program(migrated.copy(), "2.0.0", RESOURCES)), { bucket: "update" });
});

test("where it would replace the resource, the strip needs --allow-replace, and the stack is not ready", async () => {
  match(advice, /^Not ready to upgrade: this stack may have resources replaced/);
  match(advice, /stale, and kept: .*\n.*Gateway sku: gateway\n.*--allow-replace/);
  equal(migrated.resources().gateway.inputs.sku, "basic");

  const project = migrated.copy();
  const { stdout } = await onStack(project, "migrate", "--yes", "--allow-replace");
  match(stdout, /an older provider may replace the resource\n.*Gateway sku: gateway\n/);
  equal((await preview(program(project, "2.0.0", RESOURCES))).gateway, "replace");
  // The advice is to deploy only with the new version.
  equal((await preview(program(project, "3.0.0", RESOURCES))).gateway, undefined);
});

test("an emptied __defaults: a setting that is dropped in the same `up --refresh` stays, as the report warned", async () => {
  const { findings } = await reportOn(original, "scan");
  equal(findings.find(({ name }) => name === "note").emptiesDefaults, true);
  match(
    advice,
    /last entries of their __defaults\n[^]*Note format: note\n.*with no other edit.*plain `pulumi up`/,
  );
  const edited = { ...RESOURCES, note: { type: "Note" } };

  const unstripped = original.copy();
  await deploy(unstripped, "3.0.0", edited, "--refresh");
  equal(unstripped.resources().note.inputs.label, "untitled");

  const together = migrated.copy();
  await deploy(together, "3.0.0", edited, "--refresh");
  equal(together.resources().note.inputs.label, "draft");

  // The list stays empty after the upgrade, which is why the advice asks for a plain `up`.
  const apart = migrated.copy();
  await deploy(apart, "3.0.0", RESOURCES, "--refresh");
  const later = apart.copy();
  await deploy(later, "3.0.0", edited, "--refresh");
  equal(later.resources().note.inputs.label, "draft");
  await deploy(apart, "3.0.0", edited);
  equal(apart.resources().note.inputs.label, "untitled");
});

test("between a strip and the next `up`, a refresh reports drift, as the report said", async () => {
  match(advice, /Until the next `pulumi up`, `pulumi refresh --run-program` can report drift/);
  const drift = (project) =>
    project.tryPulumi("refresh", "--run-program", "--expect-no-changes", "--skip-preview");
  equal((await drift(program(original.copy(), "3.0.0", RESOURCES))).status, 0);
  const { status, output } = await drift(program(migrated.copy(), "3.0.0", RESOURCES));
  notEqual(status, 0, output);
  match(output, /no changes were expected/);

  const project = migrated.copy();
  await deploy(project, "3.0.0", RESOURCES, ...REFRESH);
  equal((await drift(project)).status, 0);
});

test("a strip that the plugin cannot confirm is kept, and the stack is not known to be ready", async () => {
  const project = original.copy();
  const state = JSON.parse(readFileSync(project.checkpoint, "utf8"));
  const { latest } = state.checkpoint;
  latest.resources = latest.resources.filter(({ type }) => !/Bucket|Gateway/.test(type));
  // With no stored value to replay, Check's silence about a listed key proves nothing.
  delete latest.resources.at(-1).inputs.format;
  writeFileSync(project.checkpoint, JSON.stringify(state));

  const { status, stdout } = await onStack(project, "scan", "--verify", "--fail-on", "unjudged");
  match(stdout, /^Not known to be ready.*\n.*: 1 held back\n[^]*could not confirm 1 strip/);
  doesNotMatch(stdout, /\bclean\b/);
  equal(status, 2);
});

test.run();
