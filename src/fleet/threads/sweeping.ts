// The main thread's part in a sweep: it starts the workers, sweeps too, and gathers what all have found.

import { Worker } from "node:worker_threads";
import { localFileOf } from "../../backends/open";
import { packageFile } from "../../base/package";
import { LARGE_FILE_BYTES } from "../../files/read";
import { coreModule } from "../../wasm/module";
import { Examiner } from "../examiner";
import { reportOf } from "../reports";
import type { Job, Outcome, Task } from "../types";
import { type Reply, replies, type WorkerData } from "./messages";
import { type Sweep, sweepFor } from "./sweep";

/** How long this thread works without a look at its messages, timers and signals. */
const LONGEST_TURN_MS = 25;

/** Calls `done` for each task that it finishes. The others are left as they were. */
export async function sweepLocalStates(
  job: Job & { mode: "scan" },
  tasks: readonly Task[],
  threads: number,
  done: (index: number, outcome: Outcome) => void,
): Promise<void> {
  const paths = tasks.map(
    (task) => ((task.size ?? 0) < LARGE_FILE_BYTES && !task.planned && localFileOf(task)) || "",
  );
  if (!paths.some(Boolean)) return;
  const sizes = tasks.map(({ size = 0 }) => size);
  const sweep: Sweep = {
    paths,
    sizes,
    next: new Int32Array(new SharedArrayBuffer(4)),
    hash: job.hash === true,
  };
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

  const workerData: WorkerData = { job, lanes: 1, core: coreModule(), sweep };
  const workers = new Set<Worker>();
  for (let count = 1; count < threads; count++) {
    const worker = new Worker(packageFile("dist/cli/thread.js"), { workerData });
    workers.add(worker);
    worker.on("message", (json: string) => take(replies.decode(json)));
    // The files that a worker had claimed when it died are left for the dispatcher.
    worker.on("error", () => undefined).on("exit", () => (workers.delete(worker), wake()));
  }
  try {
    const examiner = new Examiner(job.rules, () => undefined);
    for (let batch; (batch = sweepFor(LONGEST_TURN_MS, sweep, examiner)).length > 0;) {
      take(batch);
      if (open > 0) await new Promise(setImmediate);
    }
    while (open > 0 && workers.size > 0) await new Promise<void>((resolve) => (wake = resolve));
  } finally {
    for (const worker of workers) void worker.terminate();
  }
}
