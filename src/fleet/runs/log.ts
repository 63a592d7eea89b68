// What one process did in a run.

import type { Address } from "../../backends/store";
import { notALog, recordsFromLines } from "../../formats/log-records";
import type { Report, StackReport } from "../../formats/report";
import type { Intent, Write } from "../types";
import type { Owner } from "./processes";

/** A process's id, which starts with its time so that logs sort. */
export const WRITER_ID = /^\d{8}-\d{9}-[\da-f]{8}/;
export const LOG_ENDING = ".jsonl";

export interface Start
  extends Owner, Pick<Report, "destale" | "planSha256" | "shard" | "onlyProviders" | "flags"> {
  event: "start";
  format: number;
  command: Write["command"];
  time: string;
  targets: string[];
  request?: string;
  /** How many stacks it set out to work on, and the URLs of the self-managed backends among them. */
  stacks?: number;
  backends?: string[];
  /** For a rollback, the URL that `--backend` named. */
  through?: string;
}

/** The last record. With the first, it tells all that a list of runs shows. */
export interface End {
  event: "finished" | "stopped";
  /** How many stacks it changed that the run had not changed before. */
  added?: number;
}

export type Settled =
  { event: "written"; address: Address; stored?: string } | { event: "abandoned"; address: Address };

export type LogRecord =
  | Start
  | ({ event: "writing" } & Intent)
  | Settled
  /** Of a stack whose report no `writing` record has. */
  | { event: "outcome"; report: StackReport }
  /** Of a plan's stack that has no edits. */
  | { event: "untouched"; report: StackReport }
  | ({ event: "summary" } & Pick<Report, "schemas" | "unreached">)
  | End;

/** A log on this machine, or its copy in a backend. */
export interface Log {
  id: string;
  start: Start;
  /** Absent if the process was killed, or still runs. */
  end: End | undefined;
  records(): Iterable<LogRecord> | AsyncIterable<LogRecord>;
}

/** A place that keeps runs: this machine, or a backend. */
export interface RunArchive {
  label: string;
  /** Of its runs, sorted. */
  names(): string[] | Promise<string[]>;
  /** Oldest first. None for a run that is not there. */
  logs(run: string): Log[] | Promise<Log[]>;
}

/** `file` is for errors. */
export function recordsIn(lines: Iterable<string>, file: string): Iterable<LogRecord> {
  return recordsFromLines(lines, file) as Iterable<LogRecord>;
}

export function startOf(first: LogRecord | undefined, file: string): Start {
  if (first?.event === "start") return first;
  throw notALog(file);
}

export function isEnd(record: LogRecord | undefined): record is End {
  return record?.event === "finished" || record?.event === "stopped";
}
