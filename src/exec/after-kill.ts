// The program that the janitor runs when destale was killed.

import { setTimeout as sleep } from "node:timers/promises";
import { signal } from "../plugins/signal";
import { stopProviders } from "./stage/processes";
import { type Stage, stageAt } from "./stage/stage";
import { tearDown } from "./stage/teardown";

const GRACE_MS = 30_000;
const POLL_MS = 100;

/** The proxies are gone, so the command cannot go on. It gets time to save its state and unlock the stack. */
async function cleanUp(stage: Stage, target: number): Promise<void> {
  signal(target, "SIGINT");
  for (const deadline = Date.now() + GRACE_MS; signal(Math.abs(target), 0); await sleep(POLL_MS)) {
    stopProviders(stage);
    if (Date.now() < deadline) continue;
    signal(target, "SIGKILL");
    break;
  }
  tearDown(stage, { hasFailed: true });
}

const [root = "", userHome = "", target] = process.argv.slice(2);
void cleanUp(stageAt(root, userHome), Number(target));
