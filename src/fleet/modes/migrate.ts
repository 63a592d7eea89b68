import { defaultDebug, logIssues } from "../../engine/debug";
import { withSha256 } from "../../files/crypto";
import { patchBackTo, showsSecrets } from "../../files/sealed-backup";
import type { StackReport } from "../../formats/report";
import { noteOf } from "../../judge/issue";
import type { Examiner } from "../examiner";
import { asWritten, reportOf } from "../reports";
import { Journal } from "../runs/journal";
import { Follower } from "../saved-plans/follow";
import type { MigrateJob } from "../types";
import type { Visit } from "../visit";
import { type StateChange, change, isResultOf, prepare } from "./change";
import type { StackHandler } from "./mode";

/** Changes each state in place. */
export function migrator(examiner: Examiner, { log, request, allowMoved = false }: MigrateJob): StackHandler {
  const journal = new Journal(log);
  const debug = defaultDebug();

  /** Dozens of stacks wait for the disk at once, so nothing large that this makes may outlast it. */
  async function decide(visit: Visit): Promise<StateChange | { report: StackReport }> {
    const { store, task } = visit;
    const { bytes: saved, hash: before } = await withSha256((watch) => visit.read(watch));
    // The log is believed only as far as the state bears it out.
    const write = task.writes?.findLast((each) => isResultOf(each, store, saved, before));
    const resumed: StackReport | undefined =
      write?.command === "migrate" ? { ...write.report, source: task.source, earlier: true } : undefined;
    const sameWork = write?.request === request && task.planned?.sha256 !== before;
    if (sameWork && resumed?.status === "migrated") return { report: resumed };

    const examination = await examiner.examine(visit, saved);
    const follower = task.planned && new Follower(task.planned, examination);
    // A store that can reveal secrets backs up what it read, and not what was examined.
    const isExposed = showsSecrets(store.reveal ? saved : examination.state.text);
    const draft = await examiner.revise(visit, examination);
    draft.checkWritable();
    const judgement = draft.judge();
    const report = reportOf(task, follower?.check(judgement, before, allowMoved) ?? judgement, "migrated");
    if (!draft.changesAnything)
      return { report: resumed?.sealedBlocks === report.sealedBlocks ? resumed : report };

    const backup = (report.backup = store.backupPlace(journal, isExposed));
    const output = [...draft.output()];
    const sealed = isExposed ? { patch: patchBackTo(examination.state.text, output) } : undefined;
    return { before, backup, report: asWritten(report), slices: visit.takeOut(output), sealed };
  }

  return async (visit) => {
    await prepare(visit, journal);
    const decided = await decide(visit);
    if (!("slices" in decided)) return decided;
    const outcome = await change(visit, journal, decided);
    if (outcome.change !== "written") return outcome;
    logIssues(debug, decided.report.issues);
    // It was written, and something failed after that.
    if (outcome.report?.error !== undefined) outcome.report.issues.push(noteOf("unread"));
    return outcome;
  };
}
