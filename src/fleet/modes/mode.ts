import type { Outcome, Usage } from "../types";
import type { Visit } from "../visit";

/** What a command does to each stack. Every thread has one, which has several stacks in flight. */
export interface Mode {
  /** Whatever it throws ends in that stack's report. */
  handle(visit: Visit): Promise<Outcome>;
  /** For a mode that judges states. */
  readonly examiner?: { takeUsage(): Usage | undefined; close(): Promise<void> };
}

/** Tells the user something that is about no one stack. */
export type Note = (message: string) => void;
