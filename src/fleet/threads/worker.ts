// The entry of a worker thread.

import { parentPort, workerData } from "node:worker_threads";
import { adoptCoreModule } from "../../wasm/module";
import { Mode } from "../modes/mode";
import type { Job } from "../types";
import { startCore } from "../visit";
import { type Assignment, assignments, replies, type Reply, type WorkerOrders } from "./messages";
import { sweepInTurns } from "./sweep";

/** Finished stacks wait no longer than this for others to share their message. */
const LONGEST_WAIT_MS = 20;

async function serve(job: Job, lanes: number): Promise<void> {
  // Where there is no room for another instance, the thread fails here, before it is given any stack.
  if ("rules" in job) startCore();
  const mode = await Mode.open(job, () => undefined);
  const queue: Assignment[] = [];
  const done: Reply[] = [];
  let freeLanes = lanes;
  let sentAt = 0;

  function send(): void {
    parentPort?.postMessage(replies.encode(done.splice(0)));
    sentAt = Date.now();
  }

  async function work(): Promise<void> {
    freeLanes--;
    for (let assignment; (assignment = queue.shift());) {
      done.push([assignment[0], await mode.run(assignment[1])]);
      // Sending while as much again is queued gives the main thread time to hand out more.
      if (done.length >= queue.length || Date.now() - sentAt > LONGEST_WAIT_MS) send();
    }
    freeLanes++;
  }

  parentPort?.on("message", (json: string) => {
    queue.push(...assignments.decode(json));
    while (freeLanes > 0 && queue.length > 0) void work();
  });
  send();
}

const given = workerData as WorkerOrders & { core: WebAssembly.Module };
adoptCoreModule(given.core);
if ("job" in given) void serve(given.job, given.lanes);
else for (const batch of sweepInTurns(given.sweep)) parentPort?.postMessage(replies.encode(batch));
