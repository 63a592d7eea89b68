// The lines of a run log. A record is a line of JSON, and a torn one was never acted on.

import { deflateRawSync, inflateRawSync } from "node:zlib";
import { DestaleError, messageOf } from "../base/errors";
import { parsedOr } from "../base/json";
import { isRecord } from "../base/objects";
import { printableJson } from "../base/printable";
import type { Cause } from "../judge/issue";
import { Compactor, type CompactStack, expanderFor } from "./compact";
import { isKnownFormat, readStack } from "./read";
import { FORMAT, type StackReport } from "./report";
import { checkShape, LOG_RECORDS } from "./shapes";

/** A run can have millions of findings, and their URNs are much alike. So a record this long is compressed. */
const LONG_LINE = 2 ** 14;

const NOT_A_LOG = `not a run log of format 1 or ${FORMAT}`;

export function recordToLine(record: { event: string; report?: StackReport }): string {
  if (!record.report) return printableJson(record);
  const compactor = new Compactor();
  const line = printableJson({
    ...record,
    report: compactor.compact(record.report),
    causes: compactor.causes,
  });
  if (line.length < LONG_LINE) return line;
  return JSON.stringify({ deflated: deflateRawSync(line, { level: 1 }).toString("base64") });
}

function parsed(line: string): unknown {
  const record = parsedOr(line);
  if (!isRecord(record) || typeof record.deflated !== "string") return record;
  return JSON.parse(inflateRawSync(Buffer.from(record.deflated, "base64")).toString());
}

/** `file` is for errors. */
export function* recordsFromLines(lines: Iterable<string>, file: string): Generator<object, void> {
  let number = 0;
  for (const line of lines) {
    number++;
    let record: object | undefined;
    try {
      record = recordOf(parsed(line));
    } catch (error) {
      throw new DestaleError("unreadable", `${file}: line ${number}: ${messageOf(error)}`);
    }
    if (record) yield record;
  }
}

function recordOf(record: unknown): object | undefined {
  if (!isRecord(record)) return undefined;
  if (record.event === "start" && !isKnownFormat(record.format)) throw new Error(NOT_A_LOG);
  const shape = LOG_RECORDS.get(record.event);
  if (shape) checkShape(record, shape);
  const { report, causes, ...rest } = record;
  // Format 1 had each report as JSON reports do.
  if (report)
    rest.report = causes
      ? expanderFor(causes as Cause[])(report as CompactStack)
      : readStack(report, ["report"]);
  return rest;
}

export function notALog(file: string): DestaleError {
  return new DestaleError("unknown-version", `${file}: ${NOT_A_LOG}`);
}
