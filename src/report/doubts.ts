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

const NO_NAMES: readonly string[] = [];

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
  const rehearsed = stack.rehearsal?.providers ?? NO_NAMES;
  const allRehearsed = rehearsed.length > 0 && stack.providers?.every(({ name }) => rehearsed.includes(name));
  const doubts: Doubt[] = [];
  const add = (kind: DoubtKind, count: number): unknown => doubts.push({ kind, count, names: NO_NAMES });
  const unverified = findings.filter((finding) => finding.unverified).length;
  if (!hazards && rehearsed.length === 0) add(HAZARDS_NOT_SOUGHT, 1);
  if (stack.sealedBlocks > 0) add(SEALED, stack.sealedBlocks);
  if (unverified > 0) add(UNCONFIRMED, unverified);
  doubts.push(...unjudgedIn(stack, hazards, rehearsed));
  if (stack.notes.length > 0) add(NOTED, stack.notes.length);
  if (stack.warnings.length > 0) add(UNWRITABLE, stack.warnings.length);
  if (stack.unknown > 0 && !allRehearsed) add(UNKNOWN, stack.unknown);
  if (stack.excluded > 0) add(EXCLUDED, stack.excluded);
  if (stack.status === "stale" && countStrips(findings) === 0 && !hasEdits(stack)) add(EMPTIED, 1);
  return doubts;
}

/** The providers and types that were not judged, by cause. */
function unjudgedIn(
  { uncovered, uncoveredTypes, unjudged, unjudgedCauses }: StackReport,
  hazards: readonly Hazard[] | undefined,
  rehearsed: readonly string[],
): Doubt[] {
  const doubts: (Doubt & { names: string[] })[] = [];
  const names = uncovered.concat(uncoveredTypes, unjudged ?? NO_NAMES);
  if (names.length === 0) return doubts;
  // That a type is gone is a verdict on it, and no doubt.
  const gone =
    hazards?.length && new Set(hazards.filter(({ kind }) => kind === "type-removed").map(({ type }) => type));
  for (const name of names.sort()) {
    if ((gone && gone.has(name)) || rehearsed.includes(packageOf(name))) continue;
    const plain = name.includes(":") ? "not-described" : "no-schema";
    const causes = unjudgedCauses && own(unjudgedCauses, name);
    for (const cause of causes?.length ? causes : [plain]) {
      const kind = own(BY_CAUSE, cause) ?? BY_CAUSE[plain];
      const doubt = doubts.find((each) => each.kind === kind);
      if (!doubt) doubts.push({ kind, count: 1, names: [name] });
      else if (doubt.names.at(-1) !== name) doubt.count = doubt.names.push(name);
    }
  }
  return doubts;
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
