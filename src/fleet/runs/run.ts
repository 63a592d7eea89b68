// A run is the logs of all the processes that worked on it, be they shards, waves, reruns or rollbacks.

import { keyOf } from "../../backends/store";
import { usage } from "../../base/errors";
import type { Write } from "../types";
import { emptyReport } from "../reports";
import type { RunArchive, Log } from "./log";

/** What a run did to each stack, oldest first, by the key of the stack's address. */
export type Writes = Map<string, Write[]>;

export function isRunName(name: string): boolean {
  return /^\w[\w.-]*$/.test(name);
}

export class Run {
  /** `logs` are oldest first. */
  constructor(
    readonly name: string,
    readonly logs: readonly Log[],
  ) {}

  /** Reads only how each log starts and ends. A run that is not there has no logs. */
  static async open(name: string, archive: RunArchive): Promise<Run> {
    if (!isRunName(name))
      throw usage(`${name}: a run's name has only letters, digits, dots, hyphens and underscores`);
    const logs = await archive.logs(name);
    // A rollback through `--backend` may have been of a copy of the backend, or of one of several.
    const named = logs.flatMap(({ start }) => (start.through ? [] : (start.backends ?? [])));
    const backends = [...new Set(named)].join();
    const isOfThisRun = ({ start }: Log) => !start.through || !start.backends || start.through === backends;
    return new Run(name, logs.filter(isOfThisRun));
  }

  get migrations(): Log[] {
    return this.logs.filter(({ start }) => start.command === "migrate");
  }

  get rolledBack(): boolean {
    return this.logs.at(-1)?.start.command === "rollback";
  }

  /** Whether the last process for each request, such as a shard, left nothing to do. */
  get finished(): boolean {
    const command = this.logs.at(-1)?.start.command;
    const since = this.logs.findLastIndex(({ start }) => start.command !== command) + 1;
    const endings = new Map(this.logs.slice(since).map(({ start, end }) => [start.request, end?.event]));
    return endings.size > 0 && [...endings.values()].every((event) => event === "finished");
  }

  /** How many stacks it changed, or may have. Whole logs are read only if one does not end with its count. */
  async countStacks(): Promise<number> {
    const counts = this.migrations.map(({ end }) => end?.added);
    if (counts.every((count) => count !== undefined)) return counts.reduce((a, b) => a + b, 0);
    return (await this.readWrites()).size;
  }

  /** A rollback needs no findings, so by default a write's report has only its source. */
  async readWrites({ withFindings = false } = {}): Promise<Writes> {
    const all: Writes = new Map();
    for (const log of this.logs) {
      const { command, request } = log.start;
      for await (const record of log.records()) {
        if (!("address" in record)) continue;
        const key = keyOf(record.address);
        const writes = all.get(key) ?? [];
        const last = writes.at(-1);
        if (record.event === "writing") {
          const { source, status } = record.report;
          const report = withFindings ? record.report : emptyReport(source, status);
          writes.push({ ...record, report, writer: log.id, command, request });
        } else if (last?.writer === log.id) {
          if (record.event === "abandoned") writes.pop();
          else Object.assign(last, { done: true, stored: record.stored });
        }
        if (writes.some((write) => write.command === "migrate")) all.set(key, writes);
        else all.delete(key);
      }
    }
    return all;
  }

  /** With the logs that only another archive has, such as that of a rollback from another machine. */
  including(others: readonly Log[]): Run {
    const known = new Set(this.logs.map(({ id }) => id));
    const logs = [...this.logs, ...others.filter(({ id }) => !known.has(id))];
    logs.sort((a, b) => a.id.localeCompare(b.id));
    return new Run(this.name, logs);
  }
}

/** Whether a rollback has put back what the run last wrote to a stack. */
export function isUndone(writes: readonly Write[]): boolean {
  const last = writes.at(-1);
  return last?.command === "rollback" && last.done === true;
}
