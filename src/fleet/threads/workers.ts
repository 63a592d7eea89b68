import { Worker } from "node:worker_threads";
import { packageFile } from "../../base/package";
import { sharePassphrase } from "../../files/passphrase";
import { coreModule } from "../../wasm/module";
import type { Pace } from "./pace";
import type { Thread } from "./run-task";
import { errorReport } from "../reports";
import type { Job, Outcome, Task } from "../types";

export interface WorkerData {
  job: Job;
  lanes: number;
  core: WebAssembly.Module;
}

/** Both travel as JSON, which is quicker than a structured clone for many small objects. */
export type Request = [id: number, task: Task];
export type Reply = [id: number, outcome: Outcome] | "ready";

/** The calling thread works too, so a job that is done before a worker is ready never waits for it. */
export function startWorkers(job: Job, pace: Pace, onReady: (thread: Thread) => void): { stop(): void } {
  sharePassphrase();
  const workerData: WorkerData = { job, lanes: pace.lanes, core: coreModule() };
  const workers = Array.from({ length: pace.threads - 1 }, () => {
    const worker = new Worker(packageFile("dist/cli/thread.js"), { workerData });
    connect(worker, pace.lanes + pace.queue, onReady);
    return worker;
  });
  return {
    stop() {
      for (const worker of workers) void worker.terminate();
    },
  };
}

function connect(worker: Worker, capacity: number, onReady: (thread: Thread) => void): void {
  const pending = new Map<number, { task: Task; resolve(outcome: Outcome): void }>();
  let nextId = 0;
  const thread: Thread = {
    free: capacity,
    run: (task) =>
      new Promise((resolve) => {
        pending.set(nextId, { task, resolve });
        worker.postMessage(JSON.stringify([nextId++, task] satisfies Request));
      }),
  };
  worker.on("message", (json: string) => {
    const reply = JSON.parse(json) as Reply;
    if (reply === "ready") return onReady(thread);
    pending.get(reply[0])?.resolve(reply[1]);
    pending.delete(reply[0]);
  });
  // A worker that runs out of memory takes its own stacks with it, and no others.
  worker.on("error", (error) => {
    thread.free = -Infinity;
    for (const waiting of pending.values()) waiting.resolve({ report: errorReport(waiting.task, error) });
  });
}
