import { hasCode, messageOf } from "../base/errors";
import type { StackReport, Status } from "./types";

export function emptyReport(source: string, status: Status): StackReport {
  const counts = { resources: 0, sealedBlocks: 0, unknown: 0, excluded: 0 };
  return {
    source,
    status,
    ...counts,
    uncovered: [],
    uncoveredTypes: [],
    notes: [],
    warnings: [],
    findings: [],
  };
}

export function errorReport(source: string, error: unknown): StackReport {
  return { ...emptyReport(source, hasCode(error, "locked") ? "skipped" : "failed"), error: messageOf(error) };
}

export function hasStrips({ findings }: Pick<StackReport, "findings">): boolean {
  return findings.some(({ verdict }) => verdict === "strip");
}
