import { defaultDebug, logStrips } from "../../engine/debug";
import { sha256 } from "../../files/crypto";
import type { Examiner } from "../examiner";
import { reportOf } from "../reports";
import { Journal } from "../runs/journal";
import { checkAgainstPlan, narrowToPlan } from "../saved-plans/follow";
import type { MigrateJob } from "../types";
import { change, isResultOf, prepare } from "./change";
import type { Mode } from "./mode";

/** Changes each state in place. */
export function migrateMode(examiner: Examiner, { log, request }: MigrateJob): Mode {
  const journal = new Journal(log);
  return {
    examiner,
    async handle(visit) {
      const { store, task } = visit;
      await prepare(store, task, journal);
      const saved = await visit.read();
      const before = sha256([saved]);
      // The log is believed only as far as the state bears it out.
      const earlier = task.writes?.findLast((write) => isResultOf(write, store, saved, before));
      const resumed = earlier?.command === "migrate" ? { ...earlier.report, source: task.source } : undefined;
      const sameWork = earlier?.request === request && task.planned?.sha256 !== before;
      if (sameWork && resumed?.status === "migrated") return { report: resumed };

      const migration = await examiner.walk(visit, saved);
      const wasStale = task.planned !== undefined && narrowToPlan(migration, task.planned);
      const draft = await examiner.revise(visit, migration);
      draft.checkWritable();
      const result = task.planned ? checkAgainstPlan(draft, task.planned, before, wasStale) : draft.result;
      const report = reportOf(task, result, "migrated");
      if (!draft.changesAnything)
        return { report: resumed?.sealedBlocks === result.sealedBlocks ? resumed : report };

      const backup = (report.backup = store.backupPlace(journal));
      const slices = visit.takeOut(draft.output());
      const { address, size } = task;
      await change(store, journal, { address, size, before, backup, report, slices, backUp: true });
      logStrips(defaultDebug(), result.findings);
      return { report, wrote: true };
    },
  };
}
