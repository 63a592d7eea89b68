import type { Address, Stack } from "../backends/store";
import type { ScanResult, StateFinding, StateOptions } from "../engine/types";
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
  /** Where the former state is, when it was changed in place. */
  backup?: string;
}

/** What `--json` prints. */
export interface Report {
  format: 1;
  command: "scan" | "migrate";
  /** The name that `destale rollback` takes. A report merged from several runs has them all. */
  runs?: string[];
  shard?: Shard;
  schemas: SchemaUse[];
  /** Stacks that the run stopped short of. */
  remaining?: number;
  stacks: StackReport[];
}

/** `index` counts from 1. */
export interface Shard {
  index: number;
  count: number;
}

/** What is the same for every stack of a run. It goes to the workers, so it is plain data. */
export interface Job {
  command: "scan" | "migrate" | "rollback";
  schemas: SchemaChoice;
  options: StateOptions;
  /** Ask the provider's plugin about each strip. */
  verify?: boolean;
  /** A digest of what the user asked for. */
  request?: string;
  /** Hash each state, for a plan. */
  hash?: boolean;
  /** This process's log, when states are changed in place. */
  log?: string;
}

export interface Task extends Stack {
  /** A file, or `-`, that gets the state instead of its own place. */
  out?: string;
  /** Only this state may be changed, and only in this way. */
  planned?: { sha256: string; result: ScanResult };
  /** What the run has done to this stack so far, oldest first. */
  writes?: Write[];
}

export interface Outcome {
  /** Absent for a file that a search found and that is no state. */
  report?: StackReport;
  sha256?: string;
  /** This process changed the state. */
  wrote?: boolean;
  usage?: Usage;
}

/** What one thread has seen so far. */
export interface Usage {
  /** The globs of `--only` and `--exclude` that it has had no use for. */
  unmatched: string[];
  providers: string[];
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
