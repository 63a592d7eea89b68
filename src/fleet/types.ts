import type { Address, Stack } from "../backends/store";
import type { ScanResult, StateFinding, StateOptions } from "../engine/types";
import type { Rehearsal, RehearsalRules } from "../rehearsal/types";
import type { SchemaChoice, SchemaUse } from "./schemas";

export const STATUSES = [
  "failed",
  "skipped",
  "partial",
  "stale",
  "migrated",
  "restored",
  "clean",
  "unchanged",
] as const;

/** `restored` and `unchanged` belong to a rollback. */
export type Status = (typeof STATUSES)[number];

export interface Finding extends StateFinding {
  /** Kept after all: the provider was asked, and could not tell whether it would still supply the value. */
  unverified?: true;
}

export interface StackReport extends ScanResult {
  source: string;
  status: Status;
  error?: string;
  /** Where the state was written, when not in place. */
  out?: string;
  /** `out` is a copy of a backend's state, which is still as it was. */
  copyOnly?: true;
  /** Where the former state is, when it was changed in place. */
  backup?: string;
  /** Migrated by an earlier wave, and not by the command that made this report. */
  earlier?: true;
  rehearsal?: Rehearsal;
}

/** What `--json` prints. */
export interface Report {
  format: 1;
  command: "scan" | "migrate" | "rehearse";
  /** When the work began, and destale's version. Reports of 0.1.0 lack both. */
  time?: string;
  destale?: string;
  /** The SHA-256 of the plan's file that was written, applied or shown. */
  planSha256?: string;
  /** What `--provider` limited the run to. */
  onlyProviders?: string[];
  /** In a merged report, the shards that it has no report of, as `I/N`. */
  missingShards?: string[];
  /** The name that `destale rollback` takes. A report merged from several runs has them all. */
  runs?: string[];
  shard?: Shard;
  schemas: SchemaUse[];
  /** Stacks that the run stopped short of. */
  remaining?: number;
  /** Their sources. Reports of 0.1.0 lack them. */
  unreached?: string[];
  stacks: StackReport[];
  /** When a plan is applied: its stacks that have no edits, as its scan saw them. They count in the answer. */
  untouched?: StackReport[];
}

/** `index` counts from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** What decides a state's edits. */
export interface Rules {
  schemas: SchemaChoice;
  options: StateOptions;
  /** Ask the provider's plugin about each strip. */
  verify?: boolean;
  /** Ask the target plugins about each resource, and perhaps repair and pin. */
  rehearsal?: RehearsalRules;
}

/** A mode, and its settings. It goes to the workers, so it is plain data. */
export type Job =
  { mode: "scan"; rules: Rules; hash?: boolean } | { mode: "copy"; rules: Rules } | MigrateJob | RollbackJob;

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

export interface RollbackJob {
  mode: "rollback";
  log: string;
}

/** Only the state with this hash may be changed, and only in this way. */
export interface Approval {
  sha256: string;
  result: StackReport;
  /** A digest of the edits that the scan found, of which a person may have deleted some from `result`. */
  edits?: string;
  /** From a plan of 0.1.0, which has neither its selection nor the schemas of types without strips. */
  olderPlan?: true;
}

export interface Task extends Stack {
  /** A file, or `-`, that gets the state instead of its own place. */
  out?: string;
  planned?: Approval;
  /** What a pipe held, where it had to be read before the work. */
  readAhead?: Uint8Array;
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
