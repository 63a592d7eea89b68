import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** A folder in which destale keeps something on this machine. */
export function homeFolder(name: "runs" | "learnt"): string {
  return resolve(process.env.DESTALE_HOME || join(homedir(), ".destale"), name);
}
