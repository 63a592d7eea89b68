// Worker threads, as the main thread sees them.

import { Worker } from "node:worker_threads";
import { packageFile } from "../../base/package";
import { sharePassphrases } from "../../keys/passphrases";
import { coreModule } from "../../wasm/module";
import { errorReport } from "../reports";
import type { Job, Outcome, Task } from "../types";
import { type Assignment, assignments, replies, type WorkerOrders } from "./messages";
import type { Pace } from "./pace";

export interface Thread {
  /** How many more stacks it can be given now. */
  free: number;
  run(task: Task): Promise<Outcome>;
}

export function startWorker(work: WorkerOrders): Worker {
  return new Worker(packageFile("dist/cli/thread.js"), { workerData: { ...work, core: coreModule() } });
}

/** The calling thread works too, so a job that is done before a worker is ready never waits for it. */
export function startThread(job: Job, { lanes, queue }: Pace, onReady: (thread: Thread) => void): Worker {
  sharePassphrases();
  const worker = startWorker({ job, lanes });
  const pending = new Map<number, { task: Task; resolve: (outcome: Outcome) => void }>();
  let nextId = 0;
  const outgoing: Assignment[] = [];
  const thread: Thread = {
    free: lanes + queue,
    run: (task) =>
      new Promise((resolve) => {
        pending.set(nextId, { task, resolve });
        // The stacks that are handed out in one turn share a message.
        if (outgoing.push([nextId++, task]) === 1)
          queueMicrotask(() => worker.postMessage(assignments.encode(outgoing.splice(0))));
      }),
  };
  worker.on("message", (json: string) => {
    const done = replies.decode(json);
    if (done.length === 0) onReady(thread);
    for (const [id, outcome] of done) {
      pending.get(id)?.resolve(outcome);
      pending.delete(id);
    }
  });
  // A worker that runs out of memory takes its own stacks with it, and no others.
  return worker.on("error", (error) => {
    thread.free = -Infinity;
    for (const { task, resolve } of pending.values())
      resolve({ report: errorReport(task, error), change: "log" in job ? "unsettled" : undefined });
  });
}
