// Whether the process that wrote a log still runs. Only then may its locks be cleared.

import { readFileSync } from "node:fs";
import { hostname } from "node:os";
import { hasCode } from "../../base/errors";
import { attempt } from "../../files/calls";

export interface Owner {
  hostname: string;
  pid: number;
  /** Tells it from a later process with the same pid, where the system says. */
  born?: string;
}

export function thisProcess(): Owner {
  return { hostname: hostname(), pid: process.pid, born: inspect(process.pid)?.born };
}

export function hasEnded({ hostname: host, pid, born }: Owner): boolean {
  if (host !== hostname()) return false;
  // In a container, every attempt has the same pid.
  if (pid === process.pid) return true;
  const now = inspect(pid);
  if (now) return now.zombie || (born !== undefined && now.born !== born);
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return hasCode(error, "ESRCH");
  }
}

/** Fields 3 and 22 of proc_pid_stat(5). */
function inspect(pid: number): { zombie: boolean; born: string | undefined } | undefined {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields && { zombie: fields[0] === "Z", born: fields[19] };
}
