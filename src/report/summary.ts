// What the text report and the page both say, worked out once.

import type { FindingReason, StateFinding } from "../engine/types";
import { type Finding, type Report, type StackReport, type Status, STATUSES } from "../fleet/types";
import { type Risk, RISKS } from "./risks";
import { counted, someOf } from "./words";

/** Findings with one resource type, attribute, verdict and reason. */
export interface Group {
  sample: StateFinding;
  count: number;
  stacks: string[];
}

export interface Summary {
  statuses: [Status, number][];
  resources: number;
  strips: Group[];
  kept: Group[];
  risks: { risk: Risk; groups: Group[] }[];
  /** What could not be judged, a sentence each. */
  gaps: string[];
}

const REASONS: Record<FindingReason, string> = {
  "not-in-schema": "no longer in the schema",
  removed: "attribute removed",
  deprecated: "attribute deprecated",
  "default-removed": "default removed",
  changed: "default changed",
  generated: "looks like a generated name",
  "bridge-default": "set by the bridge",
  live: "still the default",
  unknown: "the schema cannot tell",
};

class Groups {
  private readonly byType = new Map<string, Group[]>();

  add(finding: StateFinding, source: string): void {
    const { type, attribute, verdict, reason } = finding;
    let groups = this.byType.get(type);
    if (!groups) this.byType.set(type, (groups = []));
    let group = groups.find(
      ({ sample }) =>
        sample.attribute === attribute &&
        sample.reason === reason &&
        sample.verdict === verdict &&
        sample.stillSupplied === finding.stillSupplied,
    );
    if (!group) groups.push((group = { sample: finding, count: 0, stacks: [] }));
    group.count++;
    if (group.stacks.at(-1) !== source) group.stacks.push(source);
  }

  sorted(): Group[] {
    const key = ({ sample }: Group): string => `${sample.type} ${sample.attribute} ${sample.reason}`;
    return [...this.byType.values()].flat().sort((a, b) => (key(a) < key(b) ? -1 : 1));
  }
}

export function summarize({ stacks }: Report): Summary {
  const all = new Groups();
  const risks = RISKS.map((risk) => ({ risk, groups: new Groups() }));
  for (const { findings, source } of stacks) {
    for (const finding of findings) {
      all.add(finding, source);
      for (const { risk, groups } of risks) if (risk.applies(finding)) groups.add(finding, source);
    }
  }
  const groups = all.sorted();
  return {
    statuses: STATUSES.map((status): [Status, number] => [
      status,
      stacks.filter((stack) => stack.status === status).length,
    ]).filter(([, count]) => count > 0),
    resources: sum(stacks, (stack) => stack.resources),
    strips: groups.filter(({ sample }) => sample.verdict === "strip"),
    kept: groups.filter(({ sample }) => sample.verdict === "keep"),
    risks: risks
      .map(({ risk, groups }) => ({ risk, groups: groups.sorted() }))
      .filter(({ groups }) => groups.length > 0),
    gaps: gapsIn(stacks),
  };
}

export function notFixed({ schemas }: Report): string {
  const aws7 = schemas.some(({ provider, version }) => provider === "aws" && version?.startsWith("7."));
  const refresh = aws7 ? ", and AWS v7 still needs `pulumi up --refresh --run-program`" : "";
  return `destale does not fix inputs whose shape changed or new defaults that force a replacement${refresh}.`;
}

export function provenance({ schemas, shard }: Report): string {
  const used = schemas.map(
    ({ provider, version, source, assumed }) =>
      `${provider}${version ? ` ${version}` : ""} (${assumed ? "the newest bundled" : source})`,
  );
  const choose = schemas.some(({ assumed }) => assumed) ? ". --to picks another version" : "";
  return `${shard ? `Shard ${shard.index} of ${shard.count}. ` : ""}Schemas: ${used.join(", ") || "none that applies"}${choose}`;
}

export function sum<T>(items: readonly T[], value: (item: T) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

/** The reason, with the schema's former and current defaults. */
export function explain(finding: Finding): string {
  const parts = [REASONS[finding.reason]];
  const former = finding.formerDefaults?.map((value) => JSON.stringify(value));
  if (former) parts.push(`was ${former.join(" or ")}`);
  if (finding.default !== undefined) parts.push(`now ${JSON.stringify(finding.default)}`);
  if (finding.stillSupplied) parts.push("but the plugin still supplies it");
  if (finding.unverified) parts.push("but the plugin could not confirm it");
  if (finding.reason === "changed" && finding.verdict === "keep") {
    if (finding.replaceRisk) parts.push("adopting it replaces the resource");
    else if (finding.replaceUnknown) parts.push("adopting it may replace the resource");
  }
  return parts.join(", ");
}

function gapsIn(stacks: readonly StackReport[]): string[] {
  const union = (names: (stack: StackReport) => string[]): string[] =>
    [...new Set(stacks.flatMap(names))].sort();
  const providers = union((stack) => stack.uncovered);
  const types = union((stack) => stack.uncoveredTypes);
  const sealed = sum(stacks, (stack) => stack.sealedBlocks);
  const unknown = sum(stacks, (stack) => stack.unknown);
  const excluded = sum(stacks, (stack) => stack.excluded);
  return [
    sealed > 0 &&
      `${counted(sealed, "encrypted block")} could not be opened. Set PULUMI_CONFIG_PASSPHRASE or, for other kinds of secrets, use the target \`pulumi:\`.`,
    providers.length > 0 && `No schema covers ${providers.join(", ")}. ${adviceFor(providers)}`,
    types.length > 0 && `Not in their provider's schema: ${someOf(types, 5)}.`,
    unknown > 0 &&
      `${counted(unknown, "entry", "entries")} that the schema says too little about (--all lists them).`,
    excluded > 0 && `${counted(excluded, "finding")} outside the selection.`,
  ].filter((gap) => gap !== false);
}

function adviceFor(uncovered: readonly string[]): string {
  const name = uncovered.length === 1 && /^[\w-]+$/.test(uncovered[0] ?? "") ? uncovered[0] : "NAME";
  const probe = `destale schema probe ${name}@OLD ${name}@NEW --out ${name}.json`;
  return `Make one with \`${probe}\` and pass it with --schema, or deploy through \`destale exec\`, which needs none.`;
}
