import type { Address, Stack } from "../backends/store";
import type { StackReport } from "../formats/report";
import type { StateOptions } from "../judge/types";
import type { RehearsalRules } from "../rehearsal/types";
import type { SchemaChoice } from "./schemas";

/** What decides a state's edits. */
export interface Rules {
  schemas: SchemaChoice;
  options: StateOptions;
  /** Ask the provider's plugin about each strip. */
  verify?: boolean;
  /** Ask the target plugins about each resource, and perhaps repair and pin. */
  rehearsal?: RehearsalRules;
  /** Give each stack's report `inScope`. */
  listsResources?: boolean;
}

/** A mode, and its settings. It goes to the workers, so it is plain data. */
export type Job =
  | { mode: "scan"; rules: Rules; hash?: boolean }
  | { mode: "copy"; rules: Rules }
  | MigrateJob
  | { mode: "rollback"; log: string };

export interface MigrateJob {
  mode: "migrate";
  rules: Rules;
  /** The path of this process's log. */
  log: string;
  /** A digest of what the user asked for. */
  request: string;
  /** Make the approved edits in a state that has changed since, if they are still the same. */
  allowMoved?: boolean;
}

/** Only the state with this hash may be changed, and only in this way. */
export interface Approval {
  sha256: string;
  result: StackReport;
  /** A digest of the edits that the scan found, of which a person may have deleted some from `result`. */
  edits?: string;
  /** The resource types whose schemas the plan has, if those are all that its scan met. */
  knownTypes?: string[];
}

export interface Task extends Stack {
  /** A file, or `-`, that gets the state instead of its own place. */
  out?: string;
  planned?: Approval;
  /** What the run has done to this stack so far, oldest first. */
  writes?: Write[];
  /** For a rollback: what other runs have written since. */
  later?: LaterWrite[];
}

export interface Outcome {
  /** Absent for a file that a search found and that is no state. */
  report?: StackReport;
  sha256?: string;
  /** How a change in place ended. After an `unsettled` one, the state may be either, or still locked. */
  change?: "written" | "abandoned" | "unsettled";
  /** It failed before any change, on a limit such as the core's memory. */
  hitLimit?: boolean;
  usage?: Usage;
}

/** What is new to a thread since it last told. */
export interface Usage {
  /** The globs of `--only` and `--exclude` that it has had no use for so far. */
  unmatched: string[];
  /** The resource types that it has met. */
  types: string[];
}

/** What a log says before a state is replaced. */
export interface Intent {
  address: Address;
  /** The SHA-256 of the state that was read, and of the bytes that replace it. */
  before: string;
  after: string;
  /** Of the new state, in a store that has `likeness`. */
  likeness?: string;
  backup: string;
  size?: number;
  report: StackReport;
}

export interface Write extends Intent {
  writer: string;
  command: "migrate" | "rollback";
  request?: string;
  /** Otherwise the writer died or failed, and the state may be either. */
  done?: boolean;
  /** The SHA-256 of what a store with `likeness` made of the new state. */
  stored?: string;
}

export interface LaterWrite {
  run: string;
  write: Write;
}
