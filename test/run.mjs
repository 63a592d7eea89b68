// Runs uvu files, each in a process of its own: `node test/run.mjs [FILE or FOLDER]…`.
// uvu alone exits 0 when a `before` hook throws, when a file forgets `run()` and when no file
// matches, and it has no timeout. Each of those fails here.

import { spawn } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { endWithDescendants } from "./support/processes.mjs";

const TESTS = fileURLToPath(new URL(".", import.meta.url));
const INTEROP = join(TESTS, "interop") + sep;
const TIMEOUT_SECONDS = Number(process.env.TEST_TIMEOUT_SECONDS ?? 600);

function filesIn(path) {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path, { recursive: true })
    .filter((name) => name.endsWith(".test.mjs"))
    .sort()
    .map((name) => join(path, name));
}

// Each test leads a process group, which Ctrl-C in the terminal does not reach.
const running = new Set();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.once(signal, () => {
    for (const child of running) endWithDescendants(child.pid);
    process.kill(process.pid, signal);
  });
}

function execute(file) {
  const child = spawn(process.execPath, [file], {
    detached: true,
    env: { ...process.env, FORCE_COLOR: undefined },
    stdio: ["ignore", "pipe", "pipe"],
  });
  running.add(child);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => (output += text));
  }
  const timer = setTimeout(() => {
    output += `\ntimed out after ${TIMEOUT_SECONDS} s\n`;
    endWithDescendants(child.pid);
    child.stdout.destroy();
    child.stderr.destroy();
  }, TIMEOUT_SECONDS * 1000);
  return new Promise((resolve) => {
    child.on("close", (status) => {
      clearTimeout(timer);
      running.delete(child);
      resolve({ status, output });
    });
  });
}

function tally({ status, output }) {
  const [total, passed, skipped] = ["Total", "Passed", "Skipped"].map((name) =>
    Number(new RegExp(`^\\s*${name}:\\s+(\\d+)$`, "m").exec(output)?.[1] ?? 0),
  );
  const broken = status !== 0 || total + skipped === 0;
  const failed = Math.max(total - passed, Number(broken));
  return process.env.CI ? { passed, failed: failed + skipped, skipped: 0 } : { passed, failed, skipped };
}

const named = process.argv.slice(2);
// A file that is named twice runs once, so the slowest folder can be named first.
const queue =
  named.length > 0
    ? [...new Set(named.flatMap(filesIn))]
    : filesIn(TESTS).filter((f) => !f.startsWith(INTEROP));
const sum = { passed: 0, failed: 0, skipped: 0 };
if (queue.length === 0) {
  console.log("no test files found");
  sum.failed++;
}

async function runQueue() {
  for (let file; (file = queue.shift());) {
    const started = Date.now();
    const result = await execute(file);
    const counts = tally(result);
    for (const name in sum) sum[name] += counts[name];
    const seconds = ((Date.now() - started) / 1000).toFixed(1);
    console.log(`${counts.failed ? "FAIL" : "ok  "} ${relative(".", file)} (${counts.passed}, ${seconds} s)`);
    if (counts.failed) console.log(result.output || "no test ran: is test.run() missing?");
    else
      for (const [line] of result.output.matchAll(/(?<=^(• )*)(skipped|note): .*/gm))
        console.log(`     ${line}`);
  }
}

await Promise.all(Array.from({ length: Math.min(availableParallelism(), 4) }, runQueue));
console.log(`${sum.passed} passed, ${sum.failed} failed${sum.skipped ? `, ${sum.skipped} skipped` : ""}`);
process.exitCode = sum.failed ? 1 : 0;
