import { formatPath } from "../pulumi/property-paths";
import { FindingFlag, Policy, Reason } from "../wasm/abi";
import type { RawFinding } from "../wasm/results";
import type { CompiledResource } from "../schema/compile";
import type { Finding, FindingReason, StateFinding, StateOptions } from "./types";

const REASONS: Record<Reason, FindingReason> = {
  [Reason.NotInSchema]: "not-in-schema",
  [Reason.Removed]: "removed",
  [Reason.Deprecated]: "deprecated",
  [Reason.DefaultRemoved]: "default-removed",
  [Reason.Changed]: "changed",
  [Reason.Generated]: "generated",
  [Reason.BridgeDefault]: "bridge-default",
  [Reason.Live]: "live",
  [Reason.Unknown]: "unknown",
};

export function policyOf({ all, adoptChanged, allowReplace }: StateOptions): number {
  return (
    (all ? Policy.ReportAll : 0) |
    (adoptChanged ? Policy.AdoptChanged : 0) |
    (allowReplace ? Policy.AllowReplace : 0)
  );
}

export function isStripped(raw: RawFinding): boolean {
  return (raw.flags & FindingFlag.Stripped) !== 0;
}

export function describeFinding(raw: RawFinding, type: CompiledResource | undefined): Finding {
  return withVerdict({}, raw, type);
}

export function describeStateFinding(
  raw: RawFinding,
  token: string,
  type: CompiledResource | undefined,
): StateFinding {
  return withVerdict({ urn: raw.urn, type: token }, raw, type);
}

/** It fills in an object that is begun, since spreading one into another takes several times as long. */
function withVerdict<T extends object>(
  begun: T,
  raw: RawFinding,
  type: CompiledResource | undefined,
): T & Finding {
  const { steps, flags } = raw;
  const finding = begun as T & Finding;
  finding.path = formatPath(steps);
  finding.attribute =
    steps.length === 1 ? finding.path : formatPath(steps.filter((step) => typeof step === "string"));
  finding.verdict = isStripped(raw) ? "strip" : "keep";
  finding.reason = REASONS[raw.reason];
  finding.replaceRisk = (flags & FindingFlag.ReplaceRisk) !== 0;
  finding.inSet = (flags & FindingFlag.InSet) !== 0;
  finding.ignored = (flags & FindingFlag.Ignored) !== 0;
  if (flags & FindingFlag.ReplaceUnknown) finding.replaceUnknown = true;
  if (flags & FindingFlag.ReplacesRegardless) finding.replacesRegardless = true;
  if (flags & FindingFlag.DefaultVaried) finding.defaultVaried = true;
  if (flags & FindingFlag.NeedsAllowReplace) finding.needsAllowReplace = true;
  if (flags & FindingFlag.MergesElements) finding.mergesElements = true;
  if (flags & FindingFlag.EmptiesDefaults) finding.emptiesDefaults = true;
  const attribute = type?.attributes[raw.attribute];
  if (typeof attribute?.default === "object") finding.default = attribute.default.value;
  if (attribute?.formerDefaults?.length) finding.formerDefaults = attribute.formerDefaults;
  if (attribute?.advice && raw.reason <= Reason.Changed) finding.advice = attribute.advice;
  return finding;
}

/** Brings up to date the marks that depend on which other strips are made, after some were called off. */
export function updateJointMarks(finding: Finding, flags: number): void {
  if (flags & FindingFlag.MergesElements) finding.mergesElements = true;
  else delete finding.mergesElements;
  if (!(flags & FindingFlag.EmptiesDefaults)) delete finding.emptiesDefaults;
}

export function countStrips(findings: readonly Finding[]): number {
  return findings.reduce((count, { verdict }) => count + Number(verdict === "strip"), 0);
}
