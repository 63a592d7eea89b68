// The modes that leave every state as it is.

import { defaultDebug, logStrips } from "../../engine/debug";
import { sha256 } from "../../files/crypto";
import { writeResult, writeStandardOutput } from "../../files/write";
import type { Examiner } from "../examiner";
import { reportOf } from "../reports";
import type { Mode } from "./mode";

/** A plan needs each state's `hash`. */
export function scanMode(examiner: Examiner, hash = false): Mode {
  return {
    examiner,
    async handle(visit) {
      const saved = await visit.read();
      const digest = hash ? sha256([saved]) : undefined;
      const { result } = await examiner.examine(visit, saved);
      return { report: reportOf(visit.task, result, "stale"), sha256: digest };
    },
  };
}

/** Writes each migrated state to its task's `out`. */
export function copyMode(examiner: Examiner): Mode {
  return {
    examiner,
    async handle(visit) {
      const { out = "-" } = visit.task;
      const draft = await examiner.examine(visit, await visit.read());
      draft.checkWritable();
      const slices = [...draft.output()];
      await (out === "-" ? writeStandardOutput(slices) : writeResult(out, slices, visit.store.access));
      logStrips(defaultDebug(), draft.result.findings);
      return { report: { ...reportOf(visit.task, draft.result, "migrated"), out } };
    },
  };
}
