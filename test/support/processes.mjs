import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** Waits for as long as it takes: the runner's timeout is the only clock. */
export async function until(condition) {
  while (!(await condition())) await sleep(5);
}

/** The running processes that have `NAME=value` in their environment, on Linux: `{ pid, command }`. */
export function processesWith(setting) {
  const read = (pid, file) => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, "utf8").split("\0");
    } catch {
      return [];
    }
  };
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && read(name, "environ").includes(setting))
    .map((pid) => ({ pid: Number(pid), command: read(pid, "cmdline").join(" ") }));
}
