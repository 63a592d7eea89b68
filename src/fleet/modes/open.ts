import { Examiner } from "../examiner";
import type { Job } from "../types";
import type { Mode, Note } from "./mode";
import { copyMode, scanMode } from "./read-only";

/** The modes that change states load only when they are needed. */
export async function openMode(job: Job, note: Note): Promise<Mode> {
  switch (job.mode) {
    case "scan":
      return scanMode(new Examiner(job.rules, note), job.hash);
    case "copy":
      return copyMode(new Examiner(job.rules, note));
    case "migrate":
      return (await import("./migrate")).migrateMode(new Examiner(job.rules, note), job);
    case "rollback":
      return (await import("./rollback")).rollbackMode(job);
  }
}
