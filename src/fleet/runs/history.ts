// Finding runs: all of them, the one to undo, and those that came after it.

import { openStore } from "../../backends/open";
import { messageOf, usage } from "../../base/errors";
import { remembered } from "../../base/remembered";
import { sha256 } from "../../files/crypto";
import { ownRoom } from "../../files/read";
import type { LaterWrite, Write } from "../types";
import { isResultOf } from "../modes/change";
import type { Notify } from "../modes/mode";
import { backendArchive, rebased } from "./in-backend";
import { localArchive } from "./local";
import type { RunArchive, Log } from "./log";
import { isUndone, Run, type Writes } from "./run";

export interface Listed {
  run: Run;
  stacks: number;
}

/** A run with all that it wrote. */
export interface ReadRun {
  run: Run;
  writes: Writes;
}

/** The runs of this machine or, given its URL, those of one backend. */
export class History {
  private readonly unreadable: string[] = [];

  private constructor(
    readonly archive: RunArchive,
    private readonly url: string | undefined,
    private readonly note: Notify,
  ) {}

  static async open(url: string | undefined, note: Notify): Promise<History> {
    return new History(url === undefined ? localArchive() : await backendArchive(url), url, note);
  }

  /** Those that changed something, or may have, newest first. One that cannot be read hides no other. */
  async list(): Promise<Listed[]> {
    const listed: Listed[] = [];
    for (const name of await this.archive.names()) {
      try {
        const run = await Run.open(name, this.archive);
        listed.push({ run, stacks: await run.countStacks() });
      } catch (error) {
        this.unreadable.push(name);
        this.note(`warning: the run ${name} is passed over: ${messageOf(error)}`);
      }
    }
    return listed
      .filter(({ stacks }) => stacks > 0)
      .sort((a, b) => lastMigration(b.run).localeCompare(lastMigration(a.run)));
  }

  async named(name: string): Promise<ReadRun> {
    let run = await Run.open(name, this.archive);
    if (this.url !== undefined && run.migrations.length === 0)
      run = run.including(await localLogs(name, this.url));
    const read = await this.read(run);
    if (read.writes.size > 0) return read;
    const advice = this.url === undefined ? ". For a run from another machine, add --backend URL" : "";
    throw usage(`${this.archive.label} has no run ${name} that changed anything${advice}`);
  }

  /** The newest run that has something left to undo. If none has, the newest of all, which is then a no-op. */
  async latest(): Promise<ReadRun> {
    const listed = await this.list();
    const [doubtful] = this.unreadable;
    if (doubtful !== undefined)
      throw usage(`${doubtful} cannot be read, and may be the latest run: name the one to undo`);
    for (const { run } of listed) {
      if (isWhollyUndone(run)) continue;
      const read = await this.read(run);
      if (!isWhollyUndone(read.run) && (await changedAnything(read.writes))) return read;
    }
    if (listed[0]) return this.read(listed[0].run);
    throw usage(`${this.archive.label} has no run that changed anything`);
  }

  /** What other runs wrote to a run's stacks after it, and have not undone. Only the logs can tell. */
  async writesAfter({ run, writes }: ReadRun): Promise<Map<string, LaterWrite[]>> {
    const later = new Map<string, LaterWrite[]>();
    const archives = [this.archive, ...(await this.backendsOf(writes))];
    const names = await Promise.all(archives.map(async (archive) => archive.names()));
    for (const name of new Set(names.flat())) {
      if (name === run.name) continue;
      let other = new Run(name, []);
      // A run that cannot be read must not close the way back for this one.
      for (const archive of archives)
        other = other.including((await Run.open(name, archive).catch(() => other)).logs);
      if (lastMigration(other) <= (run.migrations[0]?.id ?? "") || isWhollyUndone(other)) continue;
      for (const [key, theirs] of await other.readWrites().catch(() => [])) {
        const ours = writes.get(key)?.findLast(isMigration);
        const last = theirs.findLast(isMigration);
        if (ours && last && last.writer > ours.writer && !isUndone(theirs))
          remembered(later, key, () => []).push({ run: name, write: last });
      }
    }
    return later;
  }

  /** A local run gains what its backends know, such as a shard or a rollback from another machine. */
  private async read(run: Run): Promise<ReadRun> {
    const writes = await run.readWrites();
    let whole = run;
    for (const archive of await this.backendsOf(writes)) {
      try {
        whole = whole.including(await archive.logs(run.name));
      } catch (error) {
        this.note(`warning: going by this machine's logs alone: ${messageOf(error)}`);
      }
    }
    return whole.logs.length === run.logs.length
      ? { run, writes }
      : { run: whole, writes: await whole.readWrites() };
  }

  /** The other backends that a run wrote to. One that cannot be reached is left out: its stacks will say why. */
  private async backendsOf(writes: Writes): Promise<RunArchive[]> {
    const urls = new Set(
      [...writes.values()].flatMap(([first]) => (first?.address.kind === "backend" ? first.address.url : [])),
    );
    const archives: RunArchive[] = [];
    for (const url of urls) {
      const archive = url === this.url ? undefined : await backendArchive(url).catch(() => undefined);
      const names = await Promise.resolve(archive?.names()).catch(() => undefined);
      if (archive && names) archives.push({ ...archive, names: () => names });
    }
    return archives;
  }
}

/** For a run that left no records in its backend, the logs on this machine serve, if they are of one backend alone. */
async function localLogs(name: string, url: string): Promise<Log[]> {
  const run = await Run.open(name, localArchive());
  const writes = [...(await run.readWrites()).values()].flat();
  const places = new Set(writes.map(({ address }) => address.kind === "backend" && address.url));
  if (places.size !== 1 || places.has(false) || run.logs.some(({ start }) => start.backends)) return [];
  return run.logs.map((log) => ({
    ...log,
    async *records() {
      for await (const record of log.records()) yield rebased(record, url, log.id);
    },
  }));
}

function isMigration({ command }: Write): boolean {
  return command === "migrate";
}

function isWhollyUndone(run: Run): boolean {
  return run.rolledBack && run.finished;
}

function lastMigration(run: Run): string {
  return run.migrations.at(-1)?.id ?? "";
}

/** Where the logs know only that a write was begun, the state itself is asked. */
async function changedAnything(all: Writes): Promise<boolean> {
  const writes = [...all.values()].flat();
  if (writes.some(({ done }) => done)) return true;
  for (const write of writes) {
    try {
      const store = await openStore(write);
      const bytes = await store.read(ownRoom);
      if (isResultOf(write, store, bytes, sha256([bytes]))) return true;
    } catch {
      return true;
    }
  }
  return false;
}
