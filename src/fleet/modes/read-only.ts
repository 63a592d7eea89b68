// The modes that leave every state as it is.

import { defaultDebug, logIssues } from "../../engine/debug";
import { sha256 } from "../../files/crypto";
import { print } from "../../files/standard-streams";
import { writeResult } from "../../files/write";
import type { Examiner } from "../examiner";
import { asWritten, reportOf } from "../reports";
import { withPlannedRehearsal } from "../saved-plans/follow";
import type { Outcome } from "../types";
import type { Visit } from "../visit";

/** A plan needs each state's `hash`. */
export async function scan(visit: Visit, examiner: Examiner, hash = false): Promise<Outcome> {
  const { task } = visit;
  const saved = await visit.read();
  const digest = hash || task.planned ? sha256([saved]) : undefined;
  const planned = task.planned?.result;
  // The plan's scan may have asked a plugin, and so know more. With edits deleted from it, it knows less.
  if (planned && planned.status !== "stale" && digest === task.planned?.sha256) return { report: planned };
  const now = (await examiner.revise(visit, await examiner.examine(visit, saved))).judge();
  const judgement = planned ? withPlannedRehearsal(now, planned) : now;
  return { report: reportOf(task, judgement, "stale"), sha256: digest };
}

/** Writes the migrated state to its task's `out`. */
export async function copy(visit: Visit, examiner: Examiner): Promise<Outcome> {
  const { task, store } = visit;
  const { out = "-" } = task;
  const draft = await examiner.revise(visit, await examiner.examine(visit, await visit.read()));
  draft.checkWritable();
  const report = { ...reportOf(task, draft.judge(), "migrated"), out };
  const slices = [...draft.output()];
  await (out === "-" ? print(slices) : writeResult(out, slices, store.access));
  logIssues(defaultDebug(), report.issues);
  // The stack in the backend still needs its migration.
  return { report: task.address.kind === "backend" ? { ...report, copyOnly: true } : asWritten(report) };
}
