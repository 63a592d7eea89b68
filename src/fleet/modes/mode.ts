// What a command does to each stack. Every thread has one mode, which has several stacks in flight.

import { openStore } from "../../backends/open";
import { hasCode } from "../../base/errors";
import { Examiner } from "../examiner";
import { errorReport } from "../reports";
import type { Job, Outcome, Task } from "../types";
import { Visit } from "../visit";
import { copy, scan } from "./read-only";

/** Whatever it throws ends in that stack's report. */
export type StackHandler = (visit: Visit) => Promise<Outcome>;

/** Tells the user something that is about no one stack. */
export type Notify = (message: string) => void;

export class Mode {
  private constructor(
    private readonly handle: StackHandler,
    readonly examiner?: Examiner,
  ) {}

  /** The modes that change states load only when they are needed. */
  static async open(job: Job, note: Notify): Promise<Mode> {
    if (job.mode === "rollback") return new Mode((await import("./rollback")).restorer(job.log));
    const examiner = new Examiner(job.rules, note);
    if (job.mode === "scan") return new Mode((visit) => scan(visit, examiner, job.hash), examiner);
    if (job.mode === "copy") return new Mode((visit) => copy(visit, examiner), examiner);
    return new Mode((await import("./migrate")).migrator(examiner, job), examiner);
  }

  /** Never throws, so that one stack's failure does not stop the others. */
  async run(task: Task): Promise<Outcome> {
    let visit: Visit | undefined;
    try {
      if (task.error) throw new Error(task.error);
      visit = new Visit(task, await openStore(task));
      const outcome = await this.handle(visit);
      outcome.usage = this.examiner?.takeUsage();
      return outcome;
    } catch (error) {
      if (task.guessed && hasCode(error, "not-a-state")) return {};
      return { report: errorReport(task, error), hitLimit: hasCode(error, "limit") };
    } finally {
      visit?.end();
    }
  }
}
