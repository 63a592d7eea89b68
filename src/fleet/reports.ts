import type { Stack } from "../backends/store";
import { hasCode, messageOf } from "../base/errors";
import type { ScanResult, StateFinding } from "../engine/types";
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
  const status = result.sealedBlocks > 0 ? "partial" : hasStrips(result) ? changed : "clean";
  // A planned result has both already, and a report starts with them.
  return Object.assign({ source, status }, result, { source, status } as const);
}

export function errorReport({ source, address }: Stack, error: unknown): StackReport {
  // The Pulumi CLI shows no lock. Pending operations are all that it shows of a running deployment.
  const busy =
    hasCode(error, "locked") || (address.kind === "pulumi" && hasCode(error, "pending-operations"));
  return { ...emptyReport(source, busy ? "skipped" : "failed"), error: messageOf(error) };
}

/** A fleet's findings differ in little but their URNs, so they share the rest. */
export class SharedFindings {
  private readonly byType = new Map<string, Map<string, StateFinding>>();

  share({ findings }: StackReport): void {
    findings.forEach((finding) => {
      let byPath = this.byType.get(finding.type);
      if (!byPath) this.byType.set(finding.type, (byPath = new Map<string, StateFinding>()));
      const first = byPath.get(finding.path);
      if (!first) return void byPath.set(finding.path, finding);
      const { type, path, attribute, formerDefaults } = first;
      Object.assign(finding, { type, path, attribute }, formerDefaults && { formerDefaults });
      if (finding.reason === first.reason) finding.reason = first.reason;
    });
  }
}

export function hasStrips({ findings }: Pick<StackReport, "findings">): boolean {
  return findings.some(({ verdict }) => verdict === "strip");
}
