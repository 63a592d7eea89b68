// A scan of local states has nothing to wait for. So each thread claims a few files at a time from a shared
// counter, and goes through them in a plain loop. What it cannot finish at once is left for the dispatcher.

import { localFileOf } from "../../backends/open";
import { sha256 } from "../../files/crypto";
import { LARGE_FILE_BYTES, readFileNow } from "../../files/read";
import type { StackReport } from "../../formats/report";
import { Examiner } from "../examiner";
import { reportOf } from "../reports";
import type { Outcome, Rules, Task } from "../types";
import { startCore } from "../visit";
import { type Reply, replies } from "./messages";
import { startWorker } from "./workers";

/** Few enough that the threads end together. */
const CLAIMED_AT_ONCE = 8;
/** How long a thread works before it tells what it found, and looks at its messages, timers and signals. */
const LONGEST_TURN_MS = 25;

export interface Sweep {
  rules: Rules;
  hash?: boolean;
  /** An empty one is not for the sweep. */
  paths: string[];
  sizes: number[];
  /** Holds the index of the first path that no thread has claimed. */
  next: Int32Array;
}

/** The main thread's part. Calls `done` for each task that is finished. The others are left as they were. */
export async function sweepLocalStates(
  job: Pick<Sweep, "rules" | "hash">,
  tasks: readonly Task[],
  threads: number,
  done: (index: number, outcome: Outcome) => void,
): Promise<void> {
  const paths = tasks.map(
    (task) => ((task.size ?? 0) < LARGE_FILE_BYTES && !task.planned && localFileOf(task)) || "",
  );
  if (!paths.some(Boolean)) return;
  const sizes = tasks.map(({ size = 0 }) => size);
  const sweep: Sweep = { ...job, paths, sizes, next: new Int32Array(new SharedArrayBuffer(4)) };
  let open = tasks.length;
  let wake = (): void => undefined;
  const take = (batch: readonly Reply[]): void => {
    open -= batch.length;
    for (const [index, outcome] of batch) {
      if (!outcome.report) continue;
      reportOf(tasks[index] as Task, outcome.report, "stale");
      done(index, outcome);
    }
    wake();
  };

  const workers = new Set(Array.from({ length: threads - 1 }, () => startWorker({ sweep })));
  for (const worker of workers) {
    worker.on("message", (json: string) => take(replies.decode(json)));
    // The files that a worker had claimed when it died are left for the dispatcher.
    worker.on("error", () => undefined).on("exit", () => (workers.delete(worker), wake()));
  }
  try {
    for (const batch of sweepInTurns(sweep)) {
      take(batch);
      if (open > 0) await new Promise(setImmediate);
    }
    while (open > 0 && workers.size > 0) await new Promise<void>((resolve) => (wake = resolve));
  } finally {
    for (const worker of workers) void worker.terminate();
  }
}

/**
 * Every thread's part, which gives a reply for each path that it claims. One that has no report is left for the
 * dispatcher, and a report lacks its stack's names.
 */
export function* sweepInTurns(sweep: Sweep): Generator<Reply[]> {
  const examiner = new Examiner(sweep.rules, () => undefined);
  for (let batch; (batch = oneTurn(sweep, examiner)).length > 0;) yield batch;
}

function oneTurn({ paths, sizes, next, hash }: Sweep, examiner: Examiner): Reply[] {
  const batch: Reply[] = [];
  // Where there is no room for another instance, a worker fails here, before it claims any file.
  const core = startCore();
  const room = (length: number): Buffer => core.reserve(length);
  for (const end = Date.now() + LONGEST_TURN_MS; Date.now() < end || batch.length === 0;) {
    const first = Atomics.add(next, 0, CLAIMED_AT_ONCE);
    if (first >= paths.length) break;
    for (let index = first; index < Math.min(first + CLAIMED_AT_ONCE, paths.length); index++) {
      const outcome: Outcome = {};
      try {
        const saved = paths[index] && readFileNow(paths[index] as string, sizes[index] as number, room);
        if (saved && hash) outcome.sha256 = sha256([saved]);
        if (saved) outcome.report = examiner.judgeAtOnce(core, saved) as StackReport | undefined;
      } catch {
        // The dispatcher meets the same error, or a state that has moved, and knows what to make of it.
      }
      batch.push([index, outcome]);
    }
  }
  const last = batch.findLast(([, { report }]) => report);
  if (last) last[1].usage = examiner.takeUsage();
  return batch;
}
