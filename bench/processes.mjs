// Time and memory of whole processes.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../test/support/places.mjs";

/** For what is too slow for `race`, or times itself. Each contender gives a time, and keeps its best. */
export function takingTurns(contenders, rounds) {
  const best = {};
  for (let round = 0; round < rounds; round++) {
    for (const [name, measure] of Object.entries(contenders))
      best[name] = Math.min(best[name] ?? Infinity, measure());
  }
  return best;
}

/** A contender for `takingTurns`: it gives the best of so many calls, in milliseconds. */
export function timed(call, calls = 1) {
  const once = () => {
    const start = performance.now();
    call();
    return performance.now() - start;
  };
  return () => Math.min(...Array.from({ length: calls }, once));
}

/**
 * The peak bytes of a Node process, which `run` starts with the flags that it is given, returning its
 * output. It is the kernel's own figure: getrusage would count the parent's pages before exec.
 */
export function peakMemory(run) {
  const script = join(temporaryFolder(), "peak.cjs");
  const print = 'require("fs").writeSync(1, require("fs").readFileSync("/proc/self/status"))';
  writeFileSync(script, `process.on("exit", () => ${print})`);
  return /VmHWM:\s*(\d+)/.exec(run("--require", script))[1] * 1024;
}

export function memoryRow(work, peer, used, allowed) {
  const detail = [used, allowed].map((size) => `${Math.round(size / 1e6)} MB`).join(", ");
  return { work, peer, ratio: used / allowed, goal: 1, lower: true, detail };
}
