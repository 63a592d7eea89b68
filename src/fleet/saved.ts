// Reading back reports and plans, which people may have edited, or saved through PowerShell.

import { readNamedFile } from "../files/named";
import { isRecord } from "../base/objects";
import { formatPath } from "../pulumi/property-paths";
import { parseJson } from "../files/json";
import { type Report, STATUSES } from "./types";

/** A type's name, the allowed strings, an array's one element, or members. A name with `?` is optional. */
export type Shape =
  "any" | "string" | "number" | "boolean" | Set<unknown> | [Shape] | { [member: string]: Shape };

const FINDING: Shape = {
  ...{ urn: "string", type: "string", path: "string", attribute: "string", reason: "string" },
  ...{ verdict: new Set(["strip", "keep"]), replaceRisk: "boolean", inSet: "boolean", ignored: "boolean" },
  "formerDefaults?": ["any"],
};

const STACK: Shape = {
  ...{
    source: "string",
    status: new Set(STATUSES),
    "error?": "string",
    "out?": "string",
    "backup?": "string",
  },
  ...{ resources: "number", sealedBlocks: "number", unknown: "number", excluded: "number" },
  ...{ uncovered: ["string"], uncoveredTypes: ["string"], notes: ["string"], warnings: ["string"] },
  findings: [FINDING],
};

const REPORT: Shape = {
  command: new Set(["scan", "migrate"]),
  "runs?": ["string"],
  "shard?": { index: "number", count: "number" },
  schemas: [{ provider: "string", "version?": "string", source: "string" }],
  "remaining?": "number",
  stacks: [STACK],
};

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
  const expected = (what: string): Error => new Error(`${formatPath(steps)}: expected ${what}`);
  if (typeof shape === "string") {
    if (shape !== "any" && typeof value !== shape) throw expected(`a ${shape}`);
  } else if (shape instanceof Set) {
    if (!shape.has(value)) throw expected(`one of ${[...shape].join(", ")}`);
  } else if (Array.isArray(shape)) {
    if (!Array.isArray(value)) throw expected("an array");
    value.forEach((element, index) => checkShape(element, shape[0], [...steps, index]));
  } else {
    if (!isRecord(value)) throw expected("an object");
    for (const [member, inner] of Object.entries(shape)) {
      const name = member.replace("?", "");
      if (name === member || value[name] !== undefined) checkShape(value[name], inner, [...steps, name]);
    }
  }
}
