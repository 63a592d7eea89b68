// All that happens to one stack. Whatever goes wrong ends in that stack's report.

import { openStore } from "../backends/open";
import type { Store } from "../backends/store";
import { hasCode } from "../base/errors";
import { Core } from "../wasm/core";
import { defaultDebug, logStrips } from "../engine/debug";
import type { ScanResult } from "../engine/types";
import { sha256 } from "../files/crypto";
import { writeResult, writeStandardOutput } from "../files/write";
import { Examiner } from "./examiner";
import { followPlan } from "./follow-plan";
import type { Journal } from "./journal";
import { errorReport, hasStrips } from "./reports";
import type { Job, Outcome, StackReport, Task } from "./types";

/** A core's memory never shrinks, so one that held more than this is not used again. */
const REUSED_BYTES = 32 * 2 ** 20;

/** One for each thread. A core does one job at a time, so each stack in flight has its own. */
export class Pipeline {
  readonly examiner: Examiner;
  private readonly idleCores: Core[] = [];

  constructor(
    private readonly job: Job,
    note: (message: string) => void = () => undefined,
  ) {
    this.examiner = new Examiner(job, note);
  }

  async run(task: Task): Promise<Outcome> {
    const core = this.idleCores.pop() ?? new Core();
    try {
      if (task.error) throw new Error(task.error);
      const outcome = await this.process(core, await openStore(task), task);
      return { ...outcome, usage: this.examiner.usage };
    } catch (error) {
      return task.guessed && hasCode(error, "not-a-state") ? {} : { report: errorReport(task, error) };
    } finally {
      if ((task.size ?? 0) <= REUSED_BYTES) this.idleCores.push(core);
    }
  }

  private async process(core: Core, store: Store, task: Task): Promise<Outcome> {
    const { command, log, hash } = this.job;
    if (log !== undefined) {
      const journal = new (await import("./journal")).Journal(log);
      if (command === "rollback") return (await import("./restore")).restore(store, task, journal);
      return this.migrateInPlace(core, store, task, journal);
    }
    const saved = await store.read((length) => core.reserve(length));
    const digest = hash ? sha256([saved]) : undefined;
    const migration = await this.examiner.examine(core, store, task, saved);
    if (task.out === undefined) return { report: reportOf(task, migration.result, "stale"), sha256: digest };

    migration.checkWritable();
    const slices = [...migration.output()];
    await (task.out === "-" ? writeStandardOutput(slices) : writeResult(task.out, slices, store.access));
    logStrips(defaultDebug(), migration.result.findings);
    return { report: { ...reportOf(task, migration.result, "migrated"), out: task.out } };
  }

  private async migrateInPlace(core: Core, store: Store, task: Task, journal: Journal): Promise<Outcome> {
    const { change, isResultOf, prepare } = await import("./change");
    await prepare(store, task, journal);
    const saved = await store.read((length) => core.reserve(length));
    const before = sha256([saved]);
    // The log is believed only as far as the state bears it out.
    const earlier = task.writes?.findLast((write) => isResultOf(write, store, saved, before));
    const resumed = earlier?.command === "migrate" ? { ...earlier.report, source: task.source } : undefined;
    const sameWork = earlier?.request === this.job.request && task.planned?.sha256 !== before;
    if (sameWork && resumed?.status === "migrated") return { report: resumed };

    const migration = await this.examiner.examine(core, store, task, saved);
    migration.checkWritable();
    const result = task.planned ? followPlan(migration, task.planned, before) : migration.result;
    if (!migration.changesAnything) {
      return {
        report: resumed?.sealedBlocks === result.sealedBlocks ? resumed : reportOf(task, result, "migrated"),
      };
    }
    const backup = store.backupPlace(journal);
    const report = { ...reportOf(task, result, "migrated"), backup };
    await change(store, journal, {
      address: task.address,
      size: task.size,
      before,
      backup,
      report,
      slices: [...migration.output()],
      backUp: true,
    });
    logStrips(defaultDebug(), result.findings);
    return { report, wrote: true };
  }
}

function reportOf({ source }: Task, result: ScanResult, changed: "stale" | "migrated"): StackReport {
  const status = result.sealedBlocks > 0 ? "partial" : hasStrips(result) ? changed : "clean";
  // A planned result has both already, and a report starts with them.
  return Object.assign({ source, status }, result, { source, status } as const);
}
