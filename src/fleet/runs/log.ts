// What one process did in a run. A record is a line of JSON, and a torn one was never acted on.

import type { Address } from "../../backends/store";
import { DestaleError } from "../../base/errors";
import { parsedOr } from "../../base/json";
import { isRecord } from "../../base/objects";
import { atLeast, listOf, oneOf, type Shape, text } from "../../base/shape";
import { formatPath } from "../../pulumi/property-paths";
import type { Intent, Report, Write } from "../types";
import type { StoredReport } from "../packing";
import type { Owner } from "./processes";

export const LOG_FORMAT = 1;

/** A process's id, which starts with its time so that logs sort. */
export const WRITER_ID = /^\d{8}-\d{9}-[\da-f]{8}/;

/** Logs of 0.1.0 lack the optional fields, and the events `outcome`, `summary` and `stopped`. */
export interface Start extends Owner, Pick<Report, "destale" | "planSha256" | "shard" | "onlyProviders"> {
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
  | { event: "outcome"; report: StoredReport }
  /** Of a plan's stack that has no edits. */
  | { event: "untouched"; report: StoredReport }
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
export interface Archive {
  label: string;
  names(): string[] | Promise<string[]>;
  /** Oldest first. None for a run that is not there. */
  logs(run: string): Log[] | Promise<Log[]>;
}

const ADDRESSED = { address: atLeast({ kind: oneOf(["file", "backend", "pulumi"]) }) };
const REPORTED = { report: atLeast({ source: text, findings: listOf(atLeast({})) }) };
const SHAPES = new Map<unknown, Shape>([
  ["start", atLeast({ command: oneOf(["migrate", "rollback"]), time: text, targets: listOf(text) })],
  ["writing", atLeast({ ...ADDRESSED, ...REPORTED, before: text, after: text, backup: text })],
  ["written", atLeast(ADDRESSED)],
  ["abandoned", atLeast(ADDRESSED)],
  ["outcome", atLeast(REPORTED)],
  ["untouched", atLeast(REPORTED)],
]);

/** `file` is for errors. */
export function* recordsIn(lines: Iterable<string>, file: string): Generator<LogRecord, void> {
  let number = 0;
  for (const line of lines) {
    number++;
    const record = parsedOr(line, undefined);
    if (!isRecord(record)) continue;
    if (record.event === "start" && record.format !== LOG_FORMAT) throw notALog(file);
    const problem = SHAPES.get(record.event)?.(record, 0);
    if (problem) {
      const place = `${file}: line ${number}: ${formatPath(problem.steps)}`;
      throw new DestaleError("unreadable", `${place}: ${problem.cause}`);
    }
    yield record as LogRecord;
  }
}

export function startOf([first]: Iterable<LogRecord>, file: string): Start {
  if (first?.event === "start") return first;
  throw notALog(file);
}

export function isEnd(record: LogRecord | undefined): record is End {
  return record?.event === "finished" || record?.event === "stopped";
}

function notALog(file: string): DestaleError {
  return new DestaleError("unknown-version", `${file}: not a run log of format ${LOG_FORMAT}`);
}
