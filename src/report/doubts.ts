// Every reason why a stack cannot be called ready although nothing wrong was found in it.

import type { Hazard } from "../engine/types";
import type { Finding, StackReport } from "../fleet/types";
import { packageOf } from "../pulumi/urn";
import { counted, someOf } from "./words";

/** How many things were not judged, and the names of those that have one. */
export interface Extent {
  count: number;
  names: readonly string[];
}

export interface DoubtKind {
  /** A few words, for a stack's line. */
  brief(extent: Extent): string;
  /** Whole sentences, with what to do. */
  explain(extent: Extent): string;
  /** Whether `--fail-on unjudged` fails for it. */
  gates?: true;
}

export interface Doubt extends Extent {
  kind: DoubtKind;
}

const UNREAD: DoubtKind = {
  brief: () => "failed or skipped",
  explain: ({ count }) =>
    `${counted(count, "stack")} failed or ${count === 1 ? "was" : "were"} skipped. Remove the cause, and run again.`,
};

const ROLLED_BACK: DoubtKind = {
  brief: () => "rolled back since",
  explain: () => "The migration was rolled back, so what it stripped is there again. Scan again.",
};

export const HAZARDS_NOT_SOUGHT: DoubtKind = {
  brief: () => "not checked for hazards",
  explain: () => "A release of destale that did not look for hazards saved this result. Scan again.",
  gates: true,
};

const SEALED: DoubtKind = {
  brief: ({ count }) => `${counted(count, "block")} sealed`,
  explain: ({ count }) =>
    `${counted(count, "encrypted block")} could not be opened. Set PULUMI_CONFIG_PASSPHRASE or, for other kinds of secrets, use the target \`pulumi:\`.`,
};

const UNCONFIRMED: DoubtKind = {
  brief: ({ count }) => `${counted(count, "strip")} not confirmed`,
  explain: ({ count }) =>
    `The plugin could not confirm ${counted(count, "strip")}, so what the schema calls stale is still there, and may break the upgrade. Leave out --verify to go by the schema alone.`,
  gates: true,
};

const PROVIDERS: DoubtKind = {
  brief: ({ names }) => `no schema for ${someOf(names, 3)}`,
  explain: ({ names }) => {
    const name = names.length === 1 && /^[\w-]+$/.test(names[0] ?? "") ? names[0] : "NAME";
    return `No schema covers ${someOf(names, 10)}. If you upgrade ${names.length === 1 ? "it" : "one"}, name the new version with \`--to ${name}@VERSION\`. If not, limit the run to what you upgrade with --provider.`;
  },
  gates: true,
};

const TYPES: DoubtKind = {
  brief: ({ names }) => `${counted(names.length, "type")} not covered`,
  explain: ({ names }) => `The provider's schema does not cover ${someOf(names, 5)}.`,
  gates: true,
};

const LEFT_ALONE: DoubtKind = {
  brief: () => "resources left alone",
  explain: () => "Some resources were left alone. A note, shown with the stack, says why.",
  gates: true,
};

const UNWRITABLE: DoubtKind = {
  brief: () => "has warnings",
  explain: () => "The state has a warning, shown with its stack. Deal with that first.",
};

const UNKNOWN: DoubtKind = {
  brief: ({ count }) => `${counted(count, "entry", "entries")} unknown`,
  explain: ({ count }) =>
    `The schema says too little about ${counted(count, "entry", "entries")} of __defaults, which --all lists.`,
};

const EXCLUDED: DoubtKind = {
  brief: ({ count }) => `${counted(count, "finding")} left out`,
  explain: ({ count }) => `--only or --exclude left out ${counted(count, "finding")}.`,
};

/** `findings` and `hazards` are the stack's own. They are passed in since reading them from it may be costly. */
export function doubtsAbout(
  stack: StackReport,
  findings: readonly Finding[],
  hazards?: readonly Hazard[],
): Doubt[] {
  if (stack.error !== undefined) return [{ kind: UNREAD, count: 1, names: [] }];
  if (stack.status === "restored") return [{ kind: ROLLED_BACK, count: 1, names: [] }];
  const rehearsed = stack.rehearsal?.providers ?? [];
  // That a type is gone is a verdict on it, and no doubt.
  const gone = new Set(hazards?.filter(({ kind }) => kind === "type-removed").map(({ type }) => type));
  const uncovered = [...new Set([...stack.uncovered, ...stack.uncoveredTypes, ...(stack.unjudged ?? [])])]
    .filter((name) => !gone.has(name) && !rehearsed.includes(packageOf(name)))
    .sort();
  const allRehearsed = rehearsed.length > 0 && stack.providers?.every(({ name }) => rehearsed.includes(name));
  const named = (kind: DoubtKind, names: string[]): Doubt => ({ kind, count: names.length, names });
  const some = (kind: DoubtKind, count: number): Doubt => ({ kind, count, names: [] });
  return [
    some(HAZARDS_NOT_SOUGHT, hazards || rehearsed.length > 0 ? 0 : 1),
    some(SEALED, stack.sealedBlocks),
    some(UNCONFIRMED, findings.filter(({ unverified }) => unverified).length),
    named(
      PROVIDERS,
      uncovered.filter((name) => !name.includes(":")),
    ),
    named(
      TYPES,
      uncovered.filter((name) => name.includes(":")),
    ),
    some(LEFT_ALONE, stack.notes.length),
    some(UNWRITABLE, stack.warnings.length),
    some(UNKNOWN, allRehearsed ? 0 : stack.unknown),
    some(EXCLUDED, stack.excluded),
  ].filter(({ count }) => count > 0);
}

/** The doubts of many stacks, added up by kind. */
export class DoubtTally {
  private readonly byKind = new Map<DoubtKind, { count: number; names: Set<string>; stacks: number }>();

  add(doubts: readonly Doubt[]): void {
    for (const { kind, count, names } of doubts) {
      const tally = this.byKind.get(kind) ?? { count: 0, names: new Set<string>(), stacks: 0 };
      this.byKind.set(kind, tally);
      tally.count += count;
      tally.stacks++;
      for (const name of names) tally.names.add(name);
    }
  }

  /** Those that touch most stacks come first. */
  all(): (Doubt & { stacks: number })[] {
    return [...this.byKind]
      .map(([kind, { count, names, stacks }]) => ({ kind, count, names: [...names].sort(), stacks }))
      .sort((a, b) => b.stacks - a.stacks);
  }
}
