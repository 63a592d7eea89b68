// Cleans up after a destale that was killed. Until then it is only a shell that waits on a pipe.

import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { signal, stopProviders } from "./processes";
import { Stage } from "./stage";
import { tearDown } from "./teardown";

const GRACE_MS = 30_000;
const POLL_MS = 100;

/** Returns the function that dismisses it. */
export function postJanitor(stage: Stage, target: number): () => Promise<void> {
  const command = [process.execPath, __filename, stage.root, stage.userHome, String(target)];
  const janitor = spawn("/bin/sh", ["-c", 'read -r line || exec "$@"', "destale", ...command], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const gone = new Promise<void>((resolve) =>
    janitor.on("error", () => resolve()).on("exit", () => resolve()),
  );
  janitor.stdin.on("error", () => {});
  return () => {
    janitor.stdin.end("\n");
    return gone;
  };
}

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

if (require.main === module) {
  const [root = "", userHome = "", target] = process.argv.slice(2);
  void cleanUp(new Stage(root, userHome), Number(target));
}
