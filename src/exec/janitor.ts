// Cleans up after a destale that was killed. It is a shell that waits on a pipe, and starts
// after-kill.ts only if the pipe closes without the line that dismisses it.

import { spawn } from "node:child_process";
import { packageFile } from "../base/package";
import type { Stage } from "./stage/stage";

/** Returns the function that dismisses it. */
export function postJanitor(stage: Stage, target: number): () => Promise<void> {
  const script = packageFile("dist/exec/after-kill.js");
  const command = [process.execPath, script, stage.root, stage.userHome, String(target)];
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
