// Reading back reports and plans, which people may have edited, or saved through PowerShell.

import { readNamedFile } from "../../files/named";
import { isRecord } from "../../base/objects";
import {
  anything,
  atLeast,
  boolean,
  listOf,
  number,
  oneOf,
  optional,
  type Shape,
  text,
} from "../../base/shape";
import { formatPath } from "../../pulumi/property-paths";
import { parseJson } from "../../files/json";
import { type Report, STATUSES } from "../types";

const texts = listOf(text);

const FINDING = atLeast({
  ...{ urn: text, type: text, path: text, attribute: text, reason: text },
  ...{ verdict: oneOf(["strip", "keep"]), replaceRisk: boolean, inSet: boolean, ignored: boolean },
  formerDefaults: optional(listOf(anything)),
});

const STACK = atLeast({
  ...{ source: text, status: oneOf(STATUSES) },
  ...{ error: optional(text), out: optional(text), backup: optional(text) },
  ...{ resources: number, sealedBlocks: number, unknown: number, excluded: number },
  ...{ uncovered: texts, uncoveredTypes: texts, notes: texts, warnings: texts },
  findings: listOf(FINDING),
});

const REPORT = atLeast({
  command: oneOf(["scan", "migrate"]),
  runs: optional(texts),
  shard: optional(atLeast({ index: number, count: number })),
  schemas: listOf(atLeast({ provider: text, version: optional(text), source: text })),
  remaining: optional(number),
  stacks: listOf(STACK),
});

/** `refine` checks what else the file must hold, and its errors get the file's name too. */
export function readReport<T>(path: string, refine: (report: Report) => T): T {
  return readNamedFile(path, "unreadable", (saved) => {
    const report = parseJson(saved);
    if (!isRecord(report) || !("stacks" in report)) throw new Error("not a report or a plan of destale's");
    if (report.format !== 1) throw new Error("not of format 1, the only one that this release reads");
    checkShape(report, REPORT);
    return refine(report as unknown as Report);
  });
}

export function checkShape(value: unknown, shape: Shape, steps: (string | number)[] = []): void {
  const problem = shape(value, 0);
  if (problem) throw new Error(`${formatPath([...steps, ...problem.steps])}: ${problem.cause}`);
}
