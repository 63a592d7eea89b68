// The entry of a worker thread.

import { parentPort, workerData } from "node:worker_threads";
import { adoptCoreModule } from "../../wasm/module";
import { openMode } from "../modes/open";
import { runTask } from "./run-task";
import type { Reply, Request, WorkerData } from "./workers";

const { job, lanes, core } = workerData as WorkerData;
adoptCoreModule(core);
const mode = openMode(job, () => undefined);
const queue: Request[] = [];
let freeLanes = lanes;

function reply(message: Reply): void {
  parentPort?.postMessage(JSON.stringify(message));
}

async function work(): Promise<void> {
  freeLanes--;
  for (let request; (request = queue.shift());) reply([request[0], await runTask(await mode, request[1])]);
  freeLanes++;
}

parentPort?.on("message", (json: string) => {
  queue.push(JSON.parse(json) as Request);
  if (freeLanes > 0) void work();
});
reply("ready");
