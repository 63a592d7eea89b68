// Reading back reports and plans, which people may have edited, or saved through PowerShell.

import { statSync } from "node:fs";
import { DestaleError, hasCode, messageOf } from "../../base/errors";
import { isRecord } from "../../base/objects";
import {
  anything,
  atLeast,
  boolean,
  listOf,
  nullable,
  number,
  oneOf,
  optional,
  recordOf,
  type Shape,
  text,
} from "../../base/shape";
import type { HazardKind } from "../../engine/types";
import { crypto, sha256 } from "../../files/crypto";
import { parseJson } from "../../files/json";
import { readNamedFile } from "../../files/named";
import { formatPath } from "../../pulumi/property-paths";
import { REHEARSAL } from "../../rehearsal/saved";
import { chunksOf, linesOf } from "../lines";
import { held } from "../packing";
import { type Report, type StackReport, STATUSES } from "../types";
import { parseByLines } from "./large";

/** A smaller file is parsed at once, which also finds a repeated key and gives each error its line. */
const LARGE_BYTES = 16 * 2 ** 20;

const HAZARD_KINDS: HazardKind[] = [
  "type-removed",
  "input-removed",
  "shape-changed",
  "replacement",
  "ignored-default",
  "newer-state",
];

const texts = listOf(text);

const FINDING = atLeast({
  ...{ urn: text, type: text, path: text, attribute: text, reason: text },
  ...{ verdict: oneOf(["strip", "keep"]), replaceRisk: boolean, inSet: boolean, ignored: boolean },
  ...{ formerDefaults: optional(listOf(anything)), advice: optional(text) },
});

const HAZARD = atLeast({
  urn: text,
  type: text,
  path: text,
  kind: oneOf(HAZARD_KINDS),
  certain: boolean,
  advice: text,
});

const STACK = atLeast({
  ...{ source: text, status: oneOf(STATUSES) },
  ...{ earlier: optional(oneOf([true])), copyOnly: optional(oneOf([true])) },
  ...{ error: optional(text), out: optional(text), backup: optional(text) },
  ...{ resources: number, sealedBlocks: number, unknown: number, excluded: number },
  ...{ uncovered: texts, uncoveredTypes: texts, notes: texts, warnings: texts, unjudged: optional(texts) },
  unjudgedCauses: optional(recordOf(texts)),
  findings: listOf(FINDING),
  hazards: optional(listOf(HAZARD)),
  rehearsal: optional(REHEARSAL),
  providers: optional(listOf(atLeast({ name: text, version: nullable(text), resources: number }))),
});

const REPORT = atLeast({
  command: oneOf(["scan", "migrate", "rehearse"]),
  ...{ time: optional(text), destale: optional(text), planSha256: optional(text) },
  ...{ runs: optional(texts), onlyProviders: optional(texts), missingShards: optional(texts) },
  shard: optional(atLeast({ index: number, count: number })),
  schemas: listOf(atLeast({ provider: text, version: optional(text), source: text })),
  ...{ remaining: optional(number), unreached: optional(texts) },
  stacks: listOf(anything),
  untouched: optional(listOf(STACK)),
});

/** `refine` checks what else the file must hold, and its errors get the file's name too. */
export function readReport<T>(path: string, refine: (report: Report) => T): T {
  const finish = (report: Report, hash: string): T =>
    refine("plan" in report ? { ...report, planSha256: hash } : report);
  try {
    const large = path !== "-" && statSync(path).size > LARGE_BYTES ? readLarge(path) : undefined;
    if (large) return finish(checkHead(large.parsed), large.hash);
  } catch (error) {
    throw new DestaleError("unreadable", `${path}: ${messageOf(error)}`);
  }
  return readNamedFile(path, "unreadable", (saved) => {
    const report = checkHead(parseWhole(saved));
    return finish({ ...report, stacks: report.stacks.map(keepStack) }, sha256([saved]));
  });
}

export function checkShape(value: unknown, shape: Shape, steps: (string | number)[] = []): void {
  const problem = shape(value, 0);
  if (problem) throw new Error(`${formatPath([...steps, ...problem.steps])}: ${problem.cause}`);
}

/** Undefined for a file that is compressed, in UTF-16, on one line or damaged: parsing it whole tells which. */
function readLarge(path: string): { parsed: unknown; hash: string } | undefined {
  const hash = crypto().createHash("sha256");
  function* hashed(): Generator<Uint8Array> {
    for (const chunk of chunksOf(path)) {
      hash.update(chunk);
      yield chunk;
    }
  }
  let kept = 0;
  try {
    const parsed = parseByLines(linesOf(hashed()), (stack) => keepStack(stack, kept++));
    return kept > 0 ? { parsed, hash: hash.digest("hex") } : undefined;
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof RangeError) return undefined;
    throw error;
  }
}

function parseWhole(saved: Uint8Array): unknown {
  try {
    return parseJson(saved);
  } catch (error) {
    if (!hasCode(error, "ERR_STRING_TOO_LONG", "limit")) throw error;
    throw new Error(
      `${messageOf(error)}. A file this large is read by lines: keep it as destale wrote it, or as \`jq .\` prints it`,
    );
  }
}

function checkHead(report: unknown): Report {
  if (!isRecord(report) || !("stacks" in report)) throw new Error("not a report or a plan of destale's");
  if (report.format !== 1) throw new Error("not of format 1, the only one that this release reads");
  checkShape(report, REPORT);
  return report as unknown as Report;
}

function keepStack(stack: unknown, index: number): StackReport {
  checkShape(stack, STACK, ["stacks", index]);
  Reflect.deleteProperty(stack as object, "packed");
  return held(stack as StackReport);
}
