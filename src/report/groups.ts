// Issues repeat across a fleet. A group counts the equal ones, and names a few.

import { byText } from "../base/order";
import { remembered } from "../base/remembered";
import { byAnswer, isReady } from "../judge/answer";
import { type Code, CODES } from "../judge/codes";
import type { Cause, Issue } from "../judge/issue";
import type { Finding, FindingReason } from "../judge/types";

const EXAMPLES_KEPT = 4;

/** Counts names, and keeps the first few. A name that repeats the one before it counts once. */
export class Sample {
  count = 0;
  names: readonly string[] = [];
  private last: string | undefined;

  add(name: string): void {
    if (name === this.last) return;
    this.last = name;
    // `push` would make room for seventeen, and there may be millions of samples.
    if (this.count++ < EXAMPLES_KEPT) this.names = this.names.concat(name);
  }
}

/** Issues with one code, type, attribute, wording and owner. */
export interface Group {
  cause: Cause;
  owner: string | undefined;
  count: number;
  stacks: Sample;
  /** How many resources have them, and an issue of each of the first few. */
  resources: number;
  examples: Issue[];
  lastUrn: string | undefined;
}

/** All the groups of one code. */
export interface ReportNotice {
  code: Code;
  /** What to do about all of them. */
  advice: string | undefined;
  groups: Group[];
}

export class Groups {
  private readonly byKey = new Map<string, Group>();
  /** Stacks share their causes, so most issues need no key. */
  private readonly byCause = new Map<Cause, Group>();

  add(issues: readonly Issue[], source: string): this {
    for (const issue of issues) {
      const group = (issue.owner === undefined && this.byCause.get(issue.cause)) || this.groupOf(issue);
      group.count += issue.count ?? 1;
      group.stacks.add(source);
      if (issue.urn === group.lastUrn) continue;
      group.lastUrn = issue.urn;
      if (group.resources++ < EXAMPLES_KEPT) group.examples = group.examples.concat(issue);
    }
    return this;
  }

  /** The findings with one verdict, by type and attribute. */
  findings(verdict: Finding["verdict"]): Group[] {
    return [...this.byKey.values()].filter(({ cause }) => cause.finding?.verdict === verdict).sort(bySubject);
  }

  /** Everything but the findings themselves, worst first. */
  notices(): ReportNotice[] {
    const byCode = new Map<Code, Group[]>();
    for (const group of this.byKey.values())
      if (!group.cause.finding) remembered(byCode, group.cause.code, () => []).push(group);
    return [...byCode]
      .sort(([a], [b]) => byAnswer(CODES[a].answer, CODES[b].answer) || ORDER.indexOf(a) - ORDER.indexOf(b))
      .map(([code, groups]) => ({
        code,
        advice: CODES[code].table === "HAZARDS" ? undefined : CODES[code].advice,
        groups: groups.sort(bySubject),
      }));
  }

  private groupOf({ cause, owner }: Issue): Group {
    const { code, type, attribute, detail, finding, hazard } = cause;
    const wording = finding ? finding.reason + (caveatOf(finding) ?? "") : detail;
    const key = [code, type, attribute, wording, hazard?.reason, owner].join("\n");
    const group = remembered(this.byKey, key, () => {
      return { cause, owner, count: 0, stacks: new Sample(), resources: 0, examples: [], lastUrn: undefined };
    });
    if (owner === undefined && this.byCause.size < 100_000) this.byCause.set(cause, group);
    return group;
  }
}

const ORDER = Object.keys(CODES);

function bySubject({ cause: a }: Group, { cause: b }: Group): number {
  return byText(a.type, b.type) || byText(a.attribute, b.attribute) || byText(padded(a), padded(b));
}

/** The detail with its numbers at one width, so that version 7 comes before version 10. */
function padded({ detail = "" }: Cause): string {
  return detail.replace(/\d+/g, (digits) => digits.padStart(9, "0"));
}

export function subjectOf({ type, attribute }: Cause): string {
  return `${type} ${attribute}`.trim();
}

/** What a group adds to its notice. The user cannot edit what a package makes, so there the hazard's own advice is of no use. */
export function detailOf({ cause: { code, detail, hazard }, owner }: Group): string | undefined {
  if (!hazard) return detail;
  if (code === "accepted") return hazard.reason;
  const { answer, advice } = CODES[code];
  if (isReady(answer)) return undefined;
  if (owner === undefined) return detail;
  return answer === "unjudged"
    ? `The component package ${owner} makes these resources. ${advice}`
    : `The component package ${owner} makes these resources, so it takes a newer release of that package.`;
}

/** The largest groups, in the order that they had. */
export function largest(groups: readonly Group[], most: number): readonly Group[] {
  if (groups.length <= most) return groups;
  const chosen = new Set(groups.toSorted((a, b) => b.count - a.count).slice(0, most));
  return groups.filter((group) => chosen.has(group));
}

export function totalOf(groups: readonly Group[]): number {
  return groups.reduce((total, { count }) => total + count, 0);
}

const REASONS: Record<FindingReason, string> = {
  "list-in-map": "a __defaults inside a map",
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

/** Why a finding is kept although its reason alone would strip it, or what adopting it would do. */
function caveatOf(finding: Finding): string | undefined {
  if (finding.verdict === "strip") return undefined;
  if (finding.stillSupplied) return "but the plugin still supplies it";
  if (finding.unverified) return "but the plugin could not confirm it";
  if (finding.needsAllowReplace) return "but stripping it needs --allow-replace";
  if (finding.reason !== "changed") return undefined;
  if (finding.replaceRisk) return "adopting it replaces the resource";
  return finding.replaceUnknown && "adopting it may replace the resource";
}

/** The reason, with the schema's former and current defaults, each as `quote` writes it. */
export function explain({ finding }: Cause, quote = (json: string): string => json): string {
  if (!finding) return "";
  const show = (value: unknown): string => quote(JSON.stringify(value));
  return [
    REASONS[finding.reason] ?? finding.reason,
    finding.formerDefaults && `was ${finding.formerDefaults.map(show).join(" or ")}`,
    finding.default !== undefined && `now ${show(finding.default)}`,
    caveatOf(finding),
  ]
    .filter(Boolean)
    .join(", ");
}
