import { defaultDebug, logStrips } from "../../engine/debug";
import { withSha256 } from "../../files/crypto";
import type { Examiner } from "../examiner";
import { compacted, withFields } from "../packing";
import { reportOf } from "../reports";
import { Journal } from "../runs/journal";
import { Follower } from "../saved-plans/follow";
import type { MigrateJob, StackReport } from "../types";
import type { Visit } from "../visit";
import { type Change, change, isResultOf, prepare } from "./change";
import type { Mode } from "./mode";

/** Changes each state in place. */
export function migrateMode(examiner: Examiner, { log, request, allowMoved = false }: MigrateJob): Mode {
  const journal = new Journal(log);
  const debug = defaultDebug();

  /** Dozens of stacks wait for the disk at once, so nothing large that this makes may outlast it. */
  async function decide(visit: Visit): Promise<Change | { report: StackReport }> {
    const { store, task } = visit;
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
    return { before, backup, report: compacted(report), slices: visit.takeOut(draft.output()), backUp: true };
  }

  return {
    examiner,
    async handle(visit) {
      await prepare(visit.store, visit.task, journal);
      const decided = await decide(visit);
      if (!("slices" in decided)) return decided;
      const outcome = await change(visit, journal, decided);
      if (debug && outcome.change === "written") logStrips(debug, decided.report.findings);
      return outcome;
    },
  };
}
