// The engine gives each plugin a process group of its own, which outlives an engine that crashes.

import * as fs from "node:fs";
import { join } from "node:path";
import { signal } from "../../plugins/signal";
import type { Stage } from "./stage";

export function stopProviders({ launches }: Stage): void {
  for (const name of fs.existsSync(launches) ? fs.readdirSync(launches) : []) {
    // The system reuses process ids. This one is still the provider's if the shim's helper still reads its output.
    if (!name.endsWith(".out") || !tell(join(launches, name), "")) continue;
    const pid = parseInt(name, 10);
    if (signal(-pid, "SIGKILL")) continue;
    // It leads no group, so a program other than the engine started it. An empty line lets its helper end.
    signal(pid, "SIGKILL");
    tell(join(launches, `${pid}.port`), "\n");
  }
}

/** Language hosts have no shim. On Linux they can be found by their name, and by the stage in their environment. */
export function stopLanguageHosts({ home }: Stage): void {
  const read = (pid: string, file: string): string => {
    try {
      return fs.readFileSync(`/proc/${pid}/${file}`, "utf8");
    } catch {
      return "";
    }
  };
  for (const pid of fs.existsSync("/proc") ? fs.readdirSync("/proc") : []) {
    if (!/^\d+$/.test(pid) || !read(pid, "comm").startsWith("pulumi-language")) continue;
    if (read(pid, "environ").split("\0").includes(`PULUMI_HOME=${home}`)) signal(-Number(pid), "SIGKILL");
  }
}

/** The user's PATH may lack the system's own programs. */
export function systemPath(): string {
  return `${process.env.PATH ?? ""}:/usr/bin:/bin`;
}

/** Writes to a named pipe. False if nobody is reading it. */
export function tell(pipe: string, text: string): boolean {
  let descriptor;
  try {
    descriptor = fs.openSync(pipe, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK);
    if (text) fs.writeSync(descriptor, text);
    return true;
  } catch {
    return false;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
