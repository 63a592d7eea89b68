// node fleet-scan.mjs BACKEND: one process that parses and walks every stack, and counts stale resources.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SCHEMA } from "../workloads/schema.mjs";
import { plainStrip, rulesOf } from "./plain-strip.mjs";

const rules = rulesOf(SCHEMA);
const folder = join(process.argv[2], ".pulumi/stacks");
let staleResources = 0;
for (const name of readdirSync(folder, { recursive: true })) {
  if (!name.endsWith(".json")) continue;
  const { resources } = JSON.parse(readFileSync(join(folder, name), "utf8")).checkpoint.latest;
  for (const { type, inputs } of resources) {
    if (rules[type] && plainStrip(inputs, rules[type]) !== inputs) staleResources++;
  }
}
console.log(staleResources);
