import type { Stack } from "../backends/store";
import { hasCode, messageOf } from "../base/errors";
import { byText } from "../base/order";
import type { ScanResult } from "../engine/types";
import { hasEdits } from "./edits";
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

export function reportOf({ source }: Stack, result: ScanResult, changed: "stale" | "migrated"): StackReport {
  const status = result.sealedBlocks > 0 ? "partial" : hasEdits(result) ? changed : "clean";
  // A planned result has both already, and a report starts with them.
  const report = Object.assign({ source, status }, result, { source, status } as const);
  report.findings = inOrder(report.findings);
  report.hazards &&= inOrder(report.hazards);
  return report;
}

export function errorReport({ source, address }: Stack, error: unknown): StackReport {
  // The Pulumi CLI shows no lock. Pending operations are all that it shows of a running deployment.
  const busy =
    hasCode(error, "locked") || (address.kind === "pulumi" && hasCode(error, "pending-operations"));
  return { ...emptyReport(source, busy ? "skipped" : "failed"), error: messageOf(error) };
}

/** By URN. A deployment that changes nothing may save the resources in another order, but sorts their keys. */
export function inOrder<T extends { urn: string }>(items: T[]): T[] {
  const compare = (a: T, b: T): number => byText(a.urn, b.urn);
  return items.every((item, index) => index === 0 || compare(items[index - 1] as T, item) <= 0)
    ? items
    : items.toSorted(compare);
}
