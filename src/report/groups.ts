// Findings and concerns repeat across a fleet. A group counts the equal ones, and names a few.

import { byText } from "../base/order";
import { remembered } from "../base/remembered";
import type { FindingReason } from "../engine/types";
import type { Finding } from "../fleet/types";
import { byAnswer } from "./answer";
import type { Concern, Topic } from "./concern";

const NAMES_KEPT = 4;

/** Counts names, and keeps the first few. A name that repeats the one before it counts once. */
export class Sample {
  count = 0;
  names: readonly string[] = [];
  private last: string | undefined;

  add(name: string): void {
    if (name === this.last) return;
    this.last = name;
    // `push` would make room for seventeen, and there may be millions of samples.
    if (this.count++ < NAMES_KEPT) this.names = this.names.concat(name);
  }
}

export interface Group<T> {
  first: T;
  count: number;
  stacks: Sample;
  urns: Sample;
}

class Groups<T extends { urn: string; type: string; attribute: string }> {
  /** By type, variant and attribute. One joined key would have to be hashed anew for every item. */
  private readonly byType = new Map<string, Map<string, Map<string, Group<T>>>>();

  /** `variant` tells apart the groups of one type and attribute. */
  add(item: T, variant: string, source: string): void {
    const group = this.byType.get(item.type)?.get(variant)?.get(item.attribute) ?? this.start(item, variant);
    group.count++;
    group.stacks.add(source);
    group.urns.add(item.urn);
  }

  /** By type, attribute and variant. */
  sorted(): Group<T>[] {
    return inKeyOrder(this.byType).flatMap((byVariant) =>
      inKeyOrder(byVariant)
        .flatMap((byAttribute) => [...byAttribute.values()])
        .sort((a, b) => byText(a.first.attribute, b.first.attribute)),
    );
  }

  private start(first: T, variant: string): Group<T> {
    const group = { first, count: 0, stacks: new Sample(), urns: new Sample() };
    const byVariant = remembered(this.byType, first.type, () => new Map());
    remembered(byVariant, variant, () => new Map()).set(first.attribute, group);
    return group;
  }
}

function inKeyOrder<T>(map: ReadonlyMap<string, T>): T[] {
  return [...map].sort(([a], [b]) => byText(a, b)).map(([, value]) => value);
}

export class FindingGroups {
  private readonly byVerdict = { strip: new Groups<Finding>(), keep: new Groups<Finding>() };

  add(findings: readonly Finding[], source: string): void {
    for (const finding of findings) this.byVerdict[finding.verdict].add(finding, reasonOf(finding), source);
  }

  with(verdict: Finding["verdict"]): Group<Finding>[] {
    return this.byVerdict[verdict].sorted();
  }
}

/** All the concerns of one topic. */
export interface Notice {
  topic: Topic;
  groups: Group<Concern>[];
}

export class ConcernGroups {
  private readonly byTopic = new Map<Topic, Groups<Concern>>();

  add(concerns: readonly Concern[], source: string): this {
    for (const concern of concerns) {
      const groups = remembered(this.byTopic, concern.topic, () => new Groups());
      groups.add(concern, concern.detail ?? "", source);
    }
    return this;
  }

  /** Worst first. */
  notices(): Notice[] {
    return [...this.byTopic]
      .sort(
        ([a], [b]) =>
          byAnswer(a.answer, b.answer) ||
          Number(!b.possible) - Number(!a.possible) ||
          (a.title < b.title ? -1 : 1),
      )
      .map(([topic, groups]) => ({ topic, groups: groups.sorted() }));
  }
}

/** Says once, as the topic's advice, a last sentence that the details of all its groups share. */
export function withSharedAdvice(notice: Notice): Notice {
  const { topic, groups } = notice;
  const ending = groups[0]?.first.detail?.split(/(?<=\.) (?=[A-Z])/).at(-1);
  if (!ending || groups.length < 2 || !groups.every(({ first }) => first.detail?.endsWith(`. ${ending}`)))
    return notice;
  return {
    topic: { ...topic, advice: topic.advice ? `${ending} ${topic.advice}` : ending },
    groups: groups.map((group) => ({
      ...group,
      first: { ...group.first, detail: group.first.detail?.slice(0, -ending.length - 1) },
    })),
  };
}

/** The largest groups, in the order that they had. */
export function largest<T>(groups: readonly Group<T>[], most: number): readonly Group<T>[] {
  if (groups.length <= most) return groups;
  const chosen = new Set(groups.toSorted((a, b) => b.count - a.count).slice(0, most));
  return groups.filter((group) => chosen.has(group));
}

export function totalOf(groups: readonly Group<unknown>[]): number {
  return groups.reduce((total, { count }) => total + count, 0);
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

function reasonOf(finding: Finding): string {
  return finding.reason + (caveatOf(finding) ?? "");
}

/** The reason, with the schema's former and current defaults, each as `quote` writes it. */
export function explain(finding: Finding, quote = (json: string): string => json): string {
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
