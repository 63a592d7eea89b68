// Plans, applies, reports and undoes a run of millions of strips, and prints each command's peak memory.
// It takes minutes, so it is run by hand: node test/interop/fleet/millions.mjs [STACKS] [STRIPS]

import { equal, ok } from "node:assert/strict";
import { statSync } from "node:fs";
import { CLI } from "../../support/places.mjs";
import { checkpoint, defaults, resource, stackNames, Workspace } from "../../support/stacks.mjs";

const MOST_BYTES = 500e6;
const [stacks = 2000, strips = 2_000_000] = process.argv.slice(2).map(Number);
const inputs = defaults({ engine: "redis", strategy: "ROTATE" });
const state = (name) =>
  checkpoint(name, inputs, {
    resources: Array.from({ length: strips / stacks / 2 }, (_, index) =>
      resource(inputs, { urn: `urn:pulumi:${name}::demo:index/cache:Cache::cache-${index}` }),
    ),
  });

const space = Workspace.withBackend([]);
for (const name of stackNames(stacks)) space.deploy(name, state(name));
space.write(
  "usage.cjs",
  `process.on("exit", () => require("worker_threads").isMainThread && console.error(JSON.stringify(process.resourceUsage())));`,
);

const peaks = [];
for (const line of [
  `scan state --plan plan.json --schema ${space.schema}`,
  "migrate --plan plan.json --yes --json",
  "report latest",
  "rollback",
  "rollback latest --yes",
]) {
  const command = `exec "${process.execPath}" -r ./usage.cjs "${CLI}" ${line} > /dev/null`;
  const { status, stderr } = await space.spawn("sh", ["-c", command]);
  equal(status, 0, stderr);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.trim().split("\n").at(-1));
  peaks.push(maxRSS * 1024);
  const seconds = ((userCPUTime + systemCPUTime) / 1e6).toFixed(1);
  console.log(
    `${line.replace(/ --schema.*/, "")}: ${Math.round((maxRSS * 1024) / 1e6)} MB, ${seconds} s of CPU`,
  );
}
console.log(`the plan has ${Math.round(statSync(space.path("plan.json")).size / 1e6)} MB`);
for (const name of stackNames(stacks)) equal(space.stack(name), state(name));
ok(Math.max(...peaks) < MOST_BYTES);
