import type { Stack, Writer } from "../backends/store";
import type { ScanResult, StateOptions } from "../engine/types";
import type { SchemaChoice, SchemaUse } from "./schemas";

export type Status = "clean" | "stale" | "migrated" | "partial" | "skipped" | "failed";

export interface StackReport extends ScanResult {
  source: string;
  status: Status;
  error?: string;
  /** Where the state was written, when not in place. */
  out?: string;
  /** Where the former state is, when it was changed in place. */
  backup?: string;
}

/** What `--json` prints. */
export interface Report {
  format: 1;
  command: "scan" | "migrate";
  schemas: SchemaUse[];
  stacks: StackReport[];
  /** Stacks that the run stopped short of. */
  remaining?: number;
}

/** What is the same for every stack of a run. */
export interface Job {
  command: "scan" | "migrate";
  schemas: SchemaChoice;
  options: StateOptions;
  /** Set when states are changed in place. */
  writer?: Writer;
}

export interface Task extends Stack {
  /** A file, or `-`, that gets the state instead of its own place. */
  out?: string;
}

export interface Outcome {
  /** Absent for a file that a search found and that is no state. */
  report?: StackReport;
  /** The globs of `--only` and `--exclude` that this thread has had no use for so far. */
  unmatched: string[];
}
