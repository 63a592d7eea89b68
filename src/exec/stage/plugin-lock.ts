// Every Pulumi process holds flock(2) on `FOLDER.lock` while it writes a plugin's folder. Node has no such call.

import { execFileSync } from "node:child_process";
import { closeSync, constants, openSync } from "node:fs";

/** macOS takes the lock as it opens a file with this flag. */
const O_EXLOCK = 0x20;
const PATIENCE_MS = 10 * 60_000;

/** Waits for any other writer. The file stays, since a lock on a deleted file keeps nobody out. */
export function whileLocked(folder: string, work: () => void): void {
  const isMac = process.platform === "darwin";
  const lock = openSync(`${folder}.lock`, constants.O_RDWR | constants.O_CREAT | (isMac ? O_EXLOCK : 0));
  try {
    // The lock belongs to the open file, so it outlasts the program that takes it.
    const env = { ...process.env, PATH: `${process.env.PATH ?? ""}:/usr/bin:/bin` };
    if (!isMac)
      execFileSync("flock", ["0"], { stdio: [lock, "ignore", "ignore"], env, timeout: PATIENCE_MS });
    work();
  } finally {
    closeSync(lock);
  }
}
