import { deepEqual, equal, ok } from "node:assert/strict";
import { createRequire } from "node:module";
import Ajv from "ajv";
import addFormats from "ajv-formats";
import { test } from "uvu";
import { hazard, report, stack, TYPE } from "../report/saved.mjs";
import { Workspace } from "../support/stacks.mjs";

// The schema is written for draft 4 of JSON Schema. It uses nothing that later drafts changed, except these two keys.
const schema = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
delete schema.$schema;
delete schema.id;
const isValid = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);

function checked(text) {
  const log = JSON.parse(text);
  ok(isValid(log), JSON.stringify(isValid.errors));
  return log.runs[0];
}

function stackWithHazard(name) {
  const urn = `urn:pulumi:${name}::shop::${TYPE}::[q](x){0}`;
  const source = { file: "my app/#1.ts", line: 4 };
  return stack(name, { hazards: [hazard("input-removed", true, { urn, source, advice: "Advice." })] });
}

async function sarifOf(stacks) {
  const space = new Workspace({
    "saved.json": JSON.stringify(report(stacks)),
    "accepted.yaml": "accept: [{ stack: old, type: '*', kind: '*', reason: Unused. }]",
  });
  await space.run(["report", "saved.json", "--accept", "accepted.yaml", "--sarif", "out.sarif"]);
  return space.read("out.sarif");
}

test("a line that serves several stacks gets one result, and names stay text", async () => {
  const { results } = checked(await sarifOf(["dev", "prod", "old"].map(stackWithHazard)));
  deepEqual(
    results.map(({ level }) => level),
    ["error", "note"],
  );
  equal(results[0].message.text, `Advice. Found on ${TYPE} \\[q\\](x){{0}}, in dev, prod.`);
  deepEqual(results[0].locations[0].physicalLocation, {
    artifactLocation: { uri: "my%20app/%231.ts" },
    region: { startLine: 4 },
  });
  equal(results[1].suppressions[0].justification, "Unused.");
});

test("a run in which a stack failed is not a clean one", async () => {
  const isClean = async (more) =>
    checked(await sarifOf([stack("dev", more)])).invocations[0].executionSuccessful;
  deepEqual([await isClean(), await isClean({ status: "failed", error: "unreadable" })], [true, false]);
});

test("the schema refuses what is not SARIF", async () => {
  const text = await sarifOf([stackWithHazard("dev")]);
  equal(isValid(JSON.parse(text.replace('"error"', '"fatal"'))), false);
});

test.run();
