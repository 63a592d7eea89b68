// One process's log in a run. A record is a line of JSON, and each is flushed before it is acted on.

import { closeSync, constants, existsSync, openSync, readdirSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import type { Address, Writer } from "../../backends/store";
import { DestaleError, hasCode, messageOf } from "../../base/errors";
import { isRecord } from "../../base/objects";
import { flush, writeAll } from "../../files/write";
import type { Intent, Write } from "../types";

export const LOG_FORMAT = 1;
export const LOG_ENDING = ".jsonl";

/** Enough to tell later whether a process still runs. */
interface Owner {
  hostname: string;
  pid: number;
  /** Tells it from a later process with the same pid, where the system says. */
  born?: string;
}

export interface Start extends Owner {
  event: "start";
  format: number;
  command: Write["command"];
  time: string;
  targets: string[];
  request?: string;
}

export type LogRecord =
  | Start
  | ({ event: "writing" } & Intent)
  | { event: "written"; address: Address; stored?: string }
  | { event: "abandoned"; address: Address }
  | { event: "finished" };

export class Journal implements Writer {
  readonly id: string;
  readonly folder: string;

  constructor(readonly path: string) {
    this.id = basename(path, LOG_ENDING);
    this.folder = dirname(path);
  }

  /** Threads append side by side. The leading line break ends a record that a full disk tore. */
  async append(record: LogRecord): Promise<void> {
    try {
      const fd = openSync(this.path, constants.O_WRONLY | constants.O_APPEND);
      try {
        writeAll(fd, [Buffer.from(`\n${JSON.stringify(record)}`)]);
        await flush(fd);
      } finally {
        closeSync(fd);
      }
    } catch (error) {
      throw new Error(`cannot write the run's log ${this.path}: ${messageOf(error)}`);
    }
  }

  isDead(id: string): boolean {
    const runs = dirname(this.folder);
    const log = readdirSync(runs)
      .map((run) => join(runs, run, id + LOG_ENDING))
      .find(existsSync);
    const [start] = log ? readLog(log) : [];
    return start?.event === "start" && start.hostname === hostname() && hasEnded(start);
  }
}

export function thisProcess(): Owner {
  return { hostname: hostname(), pid: process.pid, born: inspect(process.pid)?.born };
}

/** A torn record was never acted on, so it is passed over. */
export function readLog(path: string): LogRecord[] {
  const lines = readFileSync(path, "utf8").split("\n");
  const records = lines.flatMap((line) => {
    try {
      const record: unknown = JSON.parse(line);
      return isRecord(record) ? [record as LogRecord] : [];
    } catch {
      return [];
    }
  });
  const [start] = records;
  if (start && (start.event !== "start" || start.format !== LOG_FORMAT)) {
    throw new DestaleError("unknown-version", `${path}: not a run log of format ${LOG_FORMAT}`);
  }
  return records;
}

function hasEnded({ pid, born }: Owner): boolean {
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
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return { zombie: fields[0] === "Z", born: fields[19] };
  } catch {
    return undefined;
  }
}
