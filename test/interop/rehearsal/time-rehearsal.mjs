// Run in a sandbox by bench/suites/rehearsal.mjs: `time-rehearsal.mjs STACKS PREVIEWS`. Prints, as JSON, the
// milliseconds of one rehearsal of all the stacks and of the mean preview of one, and the rehearsal's memory.

import { equal, ok } from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { SHARED_DATA, temporaryFolder } from "../../support/places.mjs";
import { Engine, rehomed } from "./engine.mjs";
import { standIn } from "./plugins.mjs";
import { MADE_UP, resourcesIn } from "./recorded.mjs";

// Pulumi's SDK leaves a handler that would swallow a failure.
process.on("uncaughtException", (error) => {
  console.error(error);
  process.exit(1);
});

const [count, previews] = process.argv.slice(2).map(Number);

// Without their passphrases, the plugin would be asked nothing about the resources that hold secrets.
const recorded = readdirSync(join(SHARED_DATA, "states"))
  .filter((name) => /^(aws|eks)/.test(name))
  .map((name) => join(SHARED_DATA, "states", name))
  .filter((file) => !JSON.stringify(resourcesIn(file, "aws")).includes('"ciphertext"'));
const folder = temporaryFolder();
for (let index = 0; index < count; index++)
  copyFileSync(recorded[index % recorded.length], join(folder, `${index}.json`));

const engine = await new Engine().open();
const version = standIn("aws")(
  engine.home,
  recorded.flatMap((file) => resourcesIn(file, "aws").map(({ type }) => type)),
);

/** The kernel's peak for destale and for its sandbox's worker, which is its only child. */
function watchMemory({ pid }) {
  const peaks = new Map();
  const read = (id, file) => readFileSync(`/proc/${id}/${file}`, "utf8");
  const timer = setInterval(() => {
    try {
      for (const id of [pid, ...read(pid, `task/${pid}/children`).split(" ").filter(Boolean)])
        peaks.set(id, /VmHWM:\s*(\d+)/.exec(read(id, "status"))[1] * 1024);
    } catch {
      // It has just ended.
    }
  }, 100);
  return () => {
    clearInterval(timer);
    return [...peaks.values()].reduce((sum, bytes) => sum + bytes);
  };
}

async function timePreview(file) {
  const resources = resourcesIn(file, "aws");
  const region = /"arn:aws:\w+:([\w-]+):/.exec(JSON.stringify(resources))?.[1] ?? "us-west-2";
  const target = { name: "aws", version, settings: { ...MADE_UP.aws, region } };
  const { stored, declared } = rehomed(resources, target);
  engine.store(stored);
  engine.declare(declared, target);
  const started = performance.now();
  // A preview that stops at an error takes less time, which counts against the rehearsal.
  const { operations, errors } = await engine.preview();
  ok(
    Object.keys(operations).some((name) => /^r\d/.test(name)),
    errors.join("\n"),
  );
  return performance.now() - started;
}

// An even sample by size. Half of it goes before the rehearsal and half after, in case the machine's load changes.
const bySize = recorded.toSorted((a, b) => resourcesIn(a, "aws").length - resourcesIn(b, "aws").length);
const sample = Array.from(
  { length: previews },
  (_, index) => bySize[Math.floor(((index + 0.5) * bySize.length) / previews)],
);
let previewing = 0;
for (const file of sample.filter((_, index) => index % 2 === 0)) previewing += await timePreview(file);

const started = performance.now();
const running = engine.destale("rehearse", folder, "--to", `aws@${version}`, "--json");
const peak = watchMemory(running.child);
const { stdout } = await running;
const [rehearsal, peakBytes] = [performance.now() - started, peak()];
const counts = JSON.parse(stdout).stacks.map((stack) => stack.rehearsal.counts);
equal(counts.length, count);
equal(counts.filter(({ unknown }) => unknown > 0).length, 0);

for (const file of sample.filter((_, index) => index % 2 === 1)) previewing += await timePreview(file);
const resources = counts.flatMap(Object.values).reduce((sum, each) => sum + each);
console.log(JSON.stringify({ rehearsal, preview: previewing / previews, resources, peakBytes }));
