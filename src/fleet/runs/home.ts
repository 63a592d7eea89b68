import { homedir } from "node:os";
import { resolve, join } from "node:path";

/** Where this machine keeps its logs, with a folder for each run. */
export function runsFolder(): string {
  return resolve(process.env.DESTALE_HOME || join(homedir(), ".destale"), "runs");
}
