// Every reason why a stack cannot be called ready although nothing wrong was found in it.

import { own } from "../base/objects";
import { remembered } from "../base/remembered";
import { countStrips } from "../engine/findings";
import type { Hazard, UnjudgedCause } from "../engine/types";
import { hasEdits } from "../fleet/edits";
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

export const ROLLED_BACK: DoubtKind = {
  brief: () => "rolled back since",
  explain: () => "The migration was rolled back, so what it stripped is there again. Scan again.",
  gates: true,
};

export const NO_PROVIDER: DoubtKind = {
  brief: () => "nothing judged",
  explain: ({ names }) =>
    `--provider names only ${someOf(names, 5)}, which no stack uses. Check its spelling.`,
};

export const HAZARDS_NOT_SOUGHT: DoubtKind = {
  brief: () => "not checked for hazards",
  explain: () => "A release of destale that did not look for hazards saved this result. Scan again.",
  gates: true,
};

const OPEN_SECRETS = "Set PULUMI_CONFIG_PASSPHRASE or, for other kinds of secrets, use the target `pulumi:`.";

const SEALED: DoubtKind = {
  brief: ({ count }) => `${counted(count, "block")} sealed`,
  explain: ({ count }) => `${counted(count, "encrypted block")} could not be opened. ${OPEN_SECRETS}`,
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

function aboutTypes(why: string, explain: (types: string) => string): DoubtKind {
  return {
    brief: ({ names }) => `${counted(names.length, "type")} ${why}`,
    explain: ({ names }) => explain(someOf(names, 5)),
    gates: true,
  };
}

const BY_CAUSE: Record<UnjudgedCause, DoubtKind> = {
  "no-schema": PROVIDERS,
  "not-described": aboutTypes(
    "not covered",
    (types) =>
      `The provider's schema does not say enough about ${types}. \`destale rehearse\` needs no schema.`,
  ),
  "newer-provider": aboutTypes(
    "past the target",
    (types) => `A newer major version than the target manages ${types}. Name a newer target with --to.`,
  ),
  sealed: aboutTypes(
    "with sealed values",
    (types) => `Encrypted values of ${types} may hide a hazard. ${OPEN_SECRETS}`,
  ),
  "unknown-value": aboutTypes(
    "with unknown values",
    (types) =>
      `The state lacks values of ${types} that decide a replacement. Run \`pulumi refresh\`, and scan again.`,
  ),
  "replace-unknown": aboutTypes(
    "with a lost default",
    (types) =>
      `The schema does not say whether a lost default replaces ${types}. \`destale rehearse\` asks the plugin.`,
  ),
  "schema-version-unknown": aboutTypes(
    "of an unknown schema version",
    (types) =>
      `The schema does not say whether the target can read the state of ${types}. \`destale rehearse\` asks the plugin.`,
  ),
};

const NOTED: DoubtKind = {
  brief: () => "has a note",
  explain: () => "A note, shown with the stack, says what was not judged.",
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
  gates: true,
};

const EXCLUDED: DoubtKind = {
  brief: ({ count }) => `${counted(count, "finding")} left out`,
  explain: ({ count }) => `--only, --exclude or an edit of the plan left out ${counted(count, "finding")}.`,
};

const EMPTIED: DoubtKind = {
  brief: () => "strips left out",
  explain: () => "Every edit of the stack was deleted from the plan, so it stays stale.",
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
  const isOpen = (name: string): boolean => !gone.has(name) && !rehearsed.includes(packageOf(name));
  const allRehearsed = rehearsed.length > 0 && stack.providers?.every(({ name }) => rehearsed.includes(name));
  const some = (kind: DoubtKind, count: number): Doubt => ({ kind, count, names: [] });
  return [
    some(HAZARDS_NOT_SOUGHT, hazards || rehearsed.length > 0 ? 0 : 1),
    some(SEALED, stack.sealedBlocks),
    some(UNCONFIRMED, findings.filter(({ unverified }) => unverified).length),
    ...unjudgedIn(stack, isOpen),
    some(NOTED, stack.notes.length),
    some(UNWRITABLE, stack.warnings.length),
    some(UNKNOWN, allRehearsed ? 0 : stack.unknown),
    some(EXCLUDED, stack.excluded),
    some(EMPTIED, stack.status === "stale" && countStrips(findings) === 0 && !hasEdits(stack) ? 1 : 0),
  ].filter(({ count }) => count > 0);
}

/** The providers and types that were not judged, by cause. */
function unjudgedIn(stack: StackReport, isOpen: (name: string) => boolean): Doubt[] {
  const { uncovered, uncoveredTypes, unjudged = [], unjudgedCauses = {} } = stack;
  const byKind = new Map<DoubtKind, Set<string>>();
  for (const name of [...uncovered, ...uncoveredTypes, ...unjudged].filter(isOpen).sort()) {
    const plain = BY_CAUSE[name.includes(":") ? "not-described" : "no-schema"];
    const kinds = own(unjudgedCauses, name)?.map((cause) => own(BY_CAUSE, cause) ?? plain) ?? [];
    for (const kind of kinds.length > 0 ? kinds : [plain])
      remembered(byKind, kind, () => new Set()).add(name);
  }
  return [...byKind].map(([kind, names]) => ({ kind, count: names.size, names: [...names] }));
}

/** The doubts of many stacks, added up by kind. */
export class DoubtTally {
  private readonly byKind = new Map<DoubtKind, { count: number; names: Set<string>; stacks: number }>();

  add(doubts: readonly Doubt[]): void {
    for (const { kind, count, names } of doubts) {
      const tally = remembered(this.byKind, kind, () => ({ count: 0, names: new Set<string>(), stacks: 0 }));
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
