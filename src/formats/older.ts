// Upgrades format 1, which releases 0.1.0 and 0.2.0 wrote, as it is read. No other folder knows of it.

import { inflateRawSync } from "node:zlib";
import { own } from "../base/objects";
import { type Code, CODES } from "../judge/codes";
import { editsOf, noteOf } from "../judge/issue";
import type { Hazard, Note, ScanResult, StateFinding } from "../judge/types";
import { packageOf } from "../pulumi/urn";
import { passes } from "../rehearsal/types";
import { digestOf, type Plan } from "./plan";
import { noteStrayProviders, type Report, type StackFacts, type StackJson, unnamedStacks } from "./report";

const HOW_TO_OPEN = "Set PULUMI_CONFIG_PASSPHRASE, or use the target `pulumi:`.";

/** For each kind that format 1 had, the code of a certain hazard and that of a possible one. */
export const CODES_OF_KINDS = {
  replacement: ["replacement", "possible-replacement"],
  "type-removed": ["type-removed", "possible-type-removed"],
  "input-removed": ["input-removed", "possible-input-removed"],
  "shape-changed": ["input-reshaped", "output-reshaped"],
  "ignored-default": ["ignored-default", "ignored-default"],
  "newer-state": ["newer-state", "possible-newer-state"],
} as const;

type OlderHazard = Omit<Hazard, "code" | "kind"> & { kind: keyof typeof CODES_OF_KINDS };

/** 0.1.0 did not look for hazards, and has none of the optional fields. */
export interface OlderStack
  extends StackFacts, Pick<ScanResult, "resources" | "sealedBlocks" | "unknown" | "excluded" | "warnings"> {
  findings: (StateFinding & { emptiesDefaults?: true })[];
  uncovered: string[];
  uncoveredTypes: string[];
  notes: string[];
  unjudged?: string[];
  unjudgedCauses?: Record<string, Code[]>;
  hazards?: OlderHazard[];
  providers?: ScanResult["providers"];
  /** In a run log, long lists were compressed. */
  packed?: { findings: string; hazards?: string };
}

export function upgradeStack(older: OlderStack): StackJson {
  const { packed, providers = [], resources } = older;
  const found = packed ? unpacked<StateFinding>(packed.findings) : older.findings;
  const sought = packed?.hazards === undefined ? older.hazards : unpacked<OlderHazard>(packed.hazards);
  const passed = passedIn(older);
  const hazards = (sought ?? []).map((hazard): Hazard => ({
    ...hazard,
    code: codeOf(hazard, passed(hazard)),
  }));
  const replaced = new Set(
    hazards.filter(({ kind }) => kind === "replacement").map(({ urn, path }) => urn + path),
  );
  const findings = (found as OlderStack["findings"]).map(({ replacesRegardless, ...finding }) => {
    const { urn, type, path } = finding;
    const advice =
      "The upgrade replaces the resource, stripped or not, unless the program sets the former value.";
    if (replacesRegardless && !replaced.has(urn + path))
      hazards.push({ urn, type, path, kind: "replacement", certain: true, code: "replacement", advice });
    delete finding.emptiesDefaults;
    return finding.replaceRisk && passed(finding) ? { ...finding, passedRehearsal: true as const } : finding;
  });

  // Format 1 did not record what examined each resource. Its doubts stand for those that nothing did.
  const affected = sought ? providers.reduce((sum, use) => sum + use.resources, 0) : resources;
  const plugin = Math.min(
    affected,
    Object.values(older.rehearsal?.counts ?? {}).reduce((a, b) => a + b, 0),
  );
  const examined = { schema: affected - plugin, plugin, outOfScope: resources - affected, none: 0 };
  const unjudged = doubtsOf(older, sought);
  return {
    ...older,
    answer: "unjudged",
    affected,
    examined,
    providers,
    unjudged,
    notices: [],
    hazards,
    findings,
  };
}

export function upgradeReport(report: Report & { remaining?: number }): void {
  if (report.remaining) report.unreached ??= unnamedStacks(report.remaining, report.shard);
  delete report.remaining;
  noteStrayProviders(report);
}

export function upgradePlan({ plan, stacks }: Plan): void {
  for (const stack of stacks) {
    if (!stack.state || stack.state.edits !== undefined) continue;
    // 0.1.0 kept no digest of the edits, and only the schemas of the types that had some.
    stack.state.edits = digestOf(editsOf(stack));
    plan.lacksTypes = true;
  }
  // Stacks without edits had no address, so applying the plan cannot see whether they have changed.
  plan.unplaced = noteOf(
    "saved-earlier",
    "",
    "The plan does not say where this stack is, so it was not read again.",
  );
}

function codeOf({ kind, certain, inInputs }: OlderHazard, hasPassed: boolean): Code {
  if (inInputs) return kind === "shape-changed" ? "input-reshaped" : "input-undeclared";
  return !certain && hasPassed ? "passed-rehearsal" : CODES_OF_KINDS[kind][certain ? 0 : 1];
}

function passedIn({ rehearsal }: OlderStack): (resource: { urn: string; type: string }) => boolean {
  const failing = rehearsal?.resources.filter(
    ({ repaired, migrated }) => !passes((rehearsal.repairing && repaired) || migrated),
  );
  const urns = new Set(failing?.map(({ urn }) => urn));
  return ({ urn, type }) => rehearsal?.providers?.includes(packageOf(type)) === true && !urns.has(urn);
}

function doubtsOf(older: OlderStack, hazards: OlderHazard[] | undefined): Note[] {
  const note = (code: Code, count = 1, more?: Partial<Note>): Note => ({
    code,
    count,
    advice: "",
    detail: code === "sealed" ? HOW_TO_OPEN : undefined,
    ...more,
  });
  if (older.error !== undefined) return [note("unread")];
  if (older.status === "restored") return [note("rolled-back")];
  const rehearsed = older.rehearsal?.providers ?? [];
  const isAllRehearsed =
    rehearsed.length > 0 && older.providers?.every(({ name }) => rehearsed.includes(name));
  const gone = new Set(hazards?.filter(({ kind }) => kind === "type-removed").map(({ type }) => type));
  const names = [...new Set([...older.uncovered, ...older.uncoveredTypes, ...(older.unjudged ?? [])])];
  const remarks = [...older.notes, ...older.warnings];
  const causesOf = (name: string): Code[] =>
    own(older.unjudgedCauses ?? {}, name)?.filter((code) => own(CODES, code)?.table === "NOTES") ?? [
      name.includes(":") ? "not-described" : "no-schema",
    ];
  return [
    ...(hazards || rehearsed.length > 0 ? [] : [note("hazards-not-sought")]),
    ...(older.sealedBlocks > 0 ? [note("sealed", older.sealedBlocks)] : []),
    ...(older.unknown > 0 && !isAllRehearsed ? [note("unknown-entry", older.unknown)] : []),
    ...(older.excluded > 0 ? [note("left-out", older.excluded)] : []),
    ...names
      .filter((name) => !gone.has(name) && !rehearsed.includes(packageOf(name)))
      .flatMap((name) => causesOf(name).map((code) => note(code, 1, { name }))),
    ...(remarks.length > 0
      ? [note("saved-earlier", remarks.length, { detail: `It says: ${remarks.join("; ")}.` })]
      : []),
  ];
}

/** Each row is a sample's index times two, plus one where the next URN begins. */
function unpacked<Item extends { urn: string }>(text: string): Item[] {
  const json = inflateRawSync(Buffer.from(text, "base64")).toString();
  const [urns, samples, rows] = JSON.parse(json) as [string[], Item[], number[]];
  let urn = -1;
  return rows.map((row) => ({ ...(samples[row >> 1] as Item), urn: urns[(urn += row & 1)] ?? "" }));
}
