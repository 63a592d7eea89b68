// All that happens to one stack. Whatever goes wrong ends in that stack's report.

import { openStore } from "../backends/open";
import { hasCode, messageOf } from "../base/errors";
import { Core } from "../core/core";
import { defaultDebug, logStrips } from "../engine/debug";
import { Migration } from "../engine/migration";
import { Selection } from "../engine/selection";
import type { ScanResult } from "../engine/types";
import type { Catalog } from "../schema/catalog";
import { writeResult, writeStandardOutput } from "../state/write";
import { openCatalog } from "./schemas";
import type { Job, Outcome, StackReport, Status, Task } from "./types";

const NOTHING: ScanResult = {
  resources: 0,
  sealedBlocks: 0,
  unknown: 0,
  excluded: 0,
  uncovered: [],
  uncoveredTypes: [],
  notes: [],
  warnings: [],
  findings: [],
};

export class Pipeline {
  private readonly catalog: Catalog;
  private readonly selection: Selection;
  private readonly core = new Core();

  constructor(private readonly job: Job) {
    this.catalog = openCatalog(job.schemas);
    this.selection = new Selection(job.options.only, job.options.exclude);
  }

  async run(task: Task): Promise<Outcome> {
    let report: StackReport | undefined;
    try {
      report = await this.process(task);
    } catch (error) {
      if (!task.guessed || !hasCode(error, "not-a-state")) {
        report = { source: task.source, status: "failed", error: messageOf(error), ...NOTHING };
      }
    }
    return { report, unmatched: this.selection.unmatched() };
  }

  private async process(task: Task): Promise<StackReport> {
    if (task.error) throw new Error(task.error);
    const { core, job } = this;
    const store = openStore(task.address);
    const saved = await store.read((length) => core.reserve(length));
    const migration = new Migration(core, this.catalog, saved, job.options, this.selection);
    const { result, changesAnything } = migration;
    const report = (changed: Status, places = {}): StackReport => {
      const status = result.sealedBlocks > 0 ? "partial" : changesAnything ? changed : "clean";
      return { source: task.source, status, ...places, ...result };
    };
    if (job.command === "scan") return report("stale");

    migration.checkWritable();
    logStrips(defaultDebug(), result.findings);
    if (task.out !== undefined) {
      const slices = [...migration.output()];
      await (task.out === "-" ? writeStandardOutput(slices) : writeResult(task.out, slices, store.access));
      return report("migrated", { out: task.out });
    }
    if (!changesAnything || !job.writer) return report("stale");
    const backup = store.backupPlace(job.writer);
    await store.backUp(backup);
    await store.replace([...migration.output()], job.writer);
    return report("migrated", { backup });
  }
}
