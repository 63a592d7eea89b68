import type { Stack } from "../backends/store";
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

export function errorReport({ source, address }: Stack, error: unknown): StackReport {
  // The Pulumi CLI shows no lock. Pending operations are all that it shows of a running deployment.
  const busy =
    hasCode(error, "locked") || (address.kind === "pulumi" && hasCode(error, "pending-operations"));
  return { ...emptyReport(source, busy ? "skipped" : "failed"), error: messageOf(error) };
}

export function hasStrips({ findings }: Pick<StackReport, "findings">): boolean {
  return findings.some(({ verdict }) => verdict === "strip");
}
