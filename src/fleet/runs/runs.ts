// A run is a folder of logs: one for each process that worked on it, be that a shard, a rerun or a rollback.

import { existsSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { keyOf } from "../../backends/store";
import { messageOf, usage } from "../../base/errors";
import { crypto } from "../../files/crypto";
import { keepFile, makeFolder, PRIVATE } from "../../files/write";
import { runsFolder } from "./home";
import { Journal, LOG_ENDING, LOG_FORMAT, readLog, type Start, thisProcess } from "./journal";
import type { Write } from "../types";

export class Run {
  readonly folder: string;
  readonly starts: Start[] = [];
  /** By the key of each stack's address. */
  readonly writes = new Map<string, Write[]>();
  /** Whether the last process for each request, such as a shard, left nothing to do. */
  private readonly endings = new Map<string | undefined, boolean>();

  constructor(readonly name: string) {
    if (!/^\w[\w.-]*$/.test(name)) {
      throw usage(`${name}: a run's name has only letters, digits, dots, hyphens and underscores`);
    }
    this.folder = join(runsFolder(), name);
    for (const file of namesIn(this.folder)) {
      if (file.endsWith(LOG_ENDING)) this.replay(new Journal(join(this.folder, file)));
    }
  }

  get finished(): boolean {
    return this.endings.size > 0 && [...this.endings.values()].every(Boolean);
  }

  get rolledBack(): boolean {
    return this.starts.at(-1)?.command === "rollback";
  }

  async begin(command: Start["command"], targets: string[], request?: string): Promise<Journal> {
    const journal = new Journal(
      join(this.folder, `${now()}-${crypto().randomBytes(4).toString("hex")}${LOG_ENDING}`),
    );
    const time = new Date().toISOString();
    const start: Start = {
      format: LOG_FORMAT,
      event: "start",
      command,
      time,
      targets,
      request,
      ...thisProcess(),
    };
    try {
      await makeFolder(this.folder, { mode: 0o700 });
      await keepFile(journal.path, [Buffer.from(JSON.stringify(start))], PRIVATE);
    } catch (error) {
      const advice = "set DESTALE_HOME to a folder that can be written";
      throw usage(`cannot start a log in ${this.folder} (${messageOf(error)}): ${advice}`);
    }
    return journal;
  }

  /** For a new run that turned out to have nothing to do. */
  discard(journal: Journal): void {
    rmSync(journal.path);
    if (namesIn(this.folder).length === 0) rmdirSync(this.folder);
  }

  private replay({ path, id }: Journal): void {
    const [start, ...records] = readLog(path);
    if (start?.event !== "start") return;
    if (start.command !== this.starts.at(-1)?.command) this.endings.clear();
    this.starts.push(start);
    this.endings.set(start.request, records.at(-1)?.event === "finished");
    for (const record of records) {
      if (!("address" in record)) continue;
      const key = keyOf(record.address);
      const writes = this.writes.get(key) ?? [];
      if (record.event === "writing")
        writes.push({ ...record, writer: id, command: start.command, request: start.request });
      else if (record.event === "abandoned") writes.pop();
      else Object.assign(writes.at(-1) ?? {}, { done: true, stored: record.stored });
      if (writes.length > 0) this.writes.set(key, writes);
      else this.writes.delete(key);
    }
  }
}

/** The same request goes on with its unfinished run, so that one rollback undoes all of it. */
export function runFor(request: string): Run {
  const ending = `-${request.slice(0, 8)}`;
  const latest = namesIn(runsFolder()).findLast((name) => name.endsWith(ending));
  const run = latest === undefined ? undefined : new Run(latest);
  return run && !run.finished && !run.rolledBack ? run : new Run(now() + ending);
}

/** Those that changed something, newest first. */
export function listRuns(): Run[] {
  const lastMigration = ({ starts }: Run): string =>
    starts.findLast(({ command }) => command === "migrate")?.time ?? "";
  return namesIn(runsFolder())
    .filter((name) => !name.startsWith("."))
    .map((name) => new Run(name))
    .filter(({ writes }) => writes.size > 0)
    .sort((a, b) => (lastMigration(a) < lastMigration(b) ? 1 : -1));
}

function namesIn(folder: string): string[] {
  return existsSync(`${folder}/`) ? readdirSync(folder).sort() : [];
}

/** UTC, in a form that sorts and that any file system takes: 20260301-142530123. */
function now(): string {
  return new Date()
    .toISOString()
    .replace(/[-:.Z]/g, "")
    .replace("T", "-");
}
