// This process's part in a run, as the main thread sees it: which run, and its log's beginning and end.

import { rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf, usage } from "../../base/errors";
import { homeFolder } from "../../base/home";
import { packageVersion } from "../../base/package";
import { printableJson } from "../../base/printable";
import { remembered } from "../../base/remembered";
import { crypto } from "../../files/crypto";
import { PRIVATE } from "../../files/access";
import { keepFile, makeFolder } from "../../files/write";
import { FORMAT, type Report, type StackReport } from "../../formats/report";
import type { Outcome, Task } from "../types";
import type { Notify } from "../modes/mode";
import { Journal } from "./journal";
import { localArchive, namesIn } from "./local";
import { type End, LOG_ENDING, type Settled, type Start } from "./log";
import { thisProcess } from "./processes";
import { Run } from "./run";

/** The same request goes on with its unfinished run, so that one rollback undoes all of it. */
export async function runFor(request: string): Promise<Run> {
  const ending = `-${request.slice(0, 8)}`;
  const latest = (await localArchive().names()).findLast((name) => name.endsWith(ending));
  const run = latest === undefined ? undefined : await Run.open(latest, localArchive());
  return run && !run.finished && !run.rolledBack ? run : new Run(now() + ending, []);
}

type Purpose = Pick<
  Start,
  "command" | "targets" | "request" | "planSha256" | "shard" | "onlyProviders" | "flags" | "through"
>;

export class Attempt {
  private constructor(
    readonly journal: Journal,
    private readonly tasks: readonly Task[],
  ) {}

  /** A plan's `untouched` stacks are logged first, so that the report of a killed run has their hazards too. */
  static async begin(
    run: Run,
    purpose: Purpose,
    tasks: readonly Task[],
    untouched: readonly StackReport[] = [],
  ): Promise<Attempt> {
    const folder = join(homeFolder("runs"), run.name);
    const path = join(folder, `${now()}-${crypto().randomBytes(4).toString("hex")}${LOG_ENDING}`);
    const urls = tasks.flatMap(({ address, error }) =>
      address.kind === "backend" && !error ? address.url : [],
    );
    const start: Start = {
      format: FORMAT,
      event: "start",
      time: new Date().toISOString(),
      destale: packageVersion(),
      ...purpose,
      stacks: tasks.length,
      backends: [...new Set(urls)],
      ...thisProcess(),
    };
    try {
      await makeFolder(folder, { mode: 0o700 });
      await keepFile(path, [Buffer.from(printableJson(start))], PRIVATE);
      const journal = new Journal(path);
      for (const stack of untouched) journal.append({ event: "untouched", report: stack });
      return new Attempt(journal, tasks);
    } catch (error) {
      const advice = "set DESTALE_HOME to a folder that can be written";
      throw usage(`cannot start a log in ${folder} (${messageOf(error)}): ${advice}`);
    }
  }

  /** For a new run that turned out to have nothing to do. */
  discard(): void {
    rmSync(this.journal.path);
    if (namesIn(this.journal.folder).length === 0) rmdirSync(this.journal.folder);
  }

  /** A rollback needs none of what this writes, so a failure is only a warning. */
  async end(outcomes: readonly Outcome[], report: Report, finished: boolean, note: Notify): Promise<void> {
    const { journal } = this;
    const warn = (error: unknown): void =>
      note(`warning: the run's end is not recorded: ${messageOf(error)}`);
    const event = finished ? "finished" : "stopped";
    const whole = { event, added: 0 } satisfies End;
    const backends = new Map<string, { added: number; settled: Settled[] }>();
    outcomes.forEach(({ change }, index) => {
      const { address, writes } = this.tasks[index] as Task;
      const added = Number(!writes && change !== undefined && change !== "abandoned");
      whole.added += added;
      if (address.kind !== "backend" || !(change ?? writes)) return;
      const backend = remembered(backends, address.url, () => ({ added: 0, settled: [] }));
      backend.added += added;
      if (change && change !== "unsettled") backend.settled.push({ event: change, address });
    });
    for (const [url, { added, settled }] of backends)
      await journal.inBackend(url).finish({ event, added }, settled).catch(warn);
    try {
      outcomes.forEach(({ report, change }, index) => {
        const isLogged = change === "written" || (report?.earlier && this.tasks[index]?.writes?.at(-1)?.done);
        if (report && (!isLogged || report.error)) journal.append({ event: "outcome", report });
      });
      journal.append({ event: "summary", schemas: report.schemas, unreached: report.unreached });
      journal.append({ ...whole, event });
      await journal.flush();
    } catch (error) {
      warn(error);
    }
  }
}

/** UTC, in a form that sorts and that any file system takes: 20260301-142530123. */
function now(): string {
  return new Date()
    .toISOString()
    .replace(/[-:.Z]/g, "")
    .replace("T", "-");
}
