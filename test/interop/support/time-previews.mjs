// Run in a sandbox by bench/suites/exec.mjs: `time-previews.mjs RESOURCES ROUNDS`. Prints the median
// milliseconds of a preview with and without the proxy, as JSON.

import { Project } from "./project.mjs";

const [count, rounds] = process.argv.slice(2).map(Number);
const KINDS = [
  { type: "Cache", properties: { tags: { team: "shop" } } },
  { type: "Router", properties: { routes: [{ port: 80 }, { port: 443 }] } },
  { type: "Queue" },
];
const resources = Array.from({ length: count }, (_, index) => [`r${index}`, KINDS[index % KINDS.length]]);

const project = await Project.create({ ACME_CALL_LOG: undefined });
await project
  .write(2, Object.fromEntries(resources))
  .run("env", ["PULUMI_SKIP_CHECKPOINTS=true", "pulumi", "up", "--skip-preview"]);

async function time(start) {
  const started = performance.now();
  await start();
  return performance.now() - started;
}

const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];
const args = ["preview", "--expect-no-changes"];
const [plain, proxied] = [[], []];
// In turns, so that a change in the machine's load falls on both.
for (let round = 0; round < rounds; round++) {
  plain.push(await time(() => project.pulumi(...args)));
  proxied.push(await time(() => project.destale("exec", "--", "pulumi", ...args)));
}
console.log(JSON.stringify({ plain: median(plain), proxied: median(proxied) }));
