import { defaultDebug, logStrips } from "../../engine/debug";
import { withSha256 } from "../../files/crypto";
import type { Examiner } from "../examiner";
import { withFields } from "../packing";
import { reportOf } from "../reports";
import { Journal } from "../runs/journal";
import { Follower } from "../saved-plans/follow";
import type { MigrateJob } from "../types";
import { change, isResultOf, prepare } from "./change";
import type { Mode } from "./mode";

/** Changes each state in place. */
export function migrateMode(examiner: Examiner, { log, request, allowMoved = false }: MigrateJob): Mode {
  const journal = new Journal(log);
  return {
    examiner,
    async handle(visit) {
      const { store, task } = visit;
      await prepare(store, task, journal);
      const { bytes: saved, hash: before } = await withSha256((watch) => visit.read(watch));
      // The log is believed only as far as the state bears it out.
      const write = task.writes?.findLast((each) => isResultOf(each, store, saved, before));
      const resumed =
        write?.command === "migrate"
          ? withFields(write.report, { source: task.source, earlier: true })
          : undefined;
      const sameWork = write?.request === request && task.planned?.sha256 !== before;
      if (sameWork && resumed?.status === "migrated") return { report: resumed };

      const migration = await examiner.walk(visit, saved);
      const follower = task.planned && new Follower(task.planned);
      follower?.narrow(migration);
      const draft = await examiner.revise(visit, migration);
      draft.checkWritable();
      const report = reportOf(task, follower?.check(draft, before, allowMoved) ?? draft.result, "migrated");
      if (!draft.changesAnything)
        return { report: resumed?.sealedBlocks === report.sealedBlocks ? resumed : report };

      const backup = (report.backup = store.backupPlace(journal));
      const slices = visit.takeOut(draft.output());
      const outcome = await change(visit, journal, { before, backup, report, slices, backUp: true });
      if (outcome.change === "written") logStrips(defaultDebug(), report.findings);
      return outcome;
    },
  };
}
