// Everything that destale can find, with what it does to a stack's answer and what to do about it. The answers, the
// gates, every report and docs/answers.md are made from this table. Backticks mark code.

import { HAZARDS, RISKS } from "./hazards/codes";

/** Worst first. A stack gets the worst that any of its issues calls for. */
export const ANSWERS = [
  "may-be-replaced",
  "needs-change",
  "unjudged",
  "needs-migrate",
  "ready",
  "unaffected",
] as const;

export type Answer = (typeof ANSWERS)[number];

export interface Meaning {
  /** The best answer that a stack with such an issue can have. */
  answer: Answer;
  title: string;
  /** What to do. A hazard has advice of its own, which reports show in place of this. */
  advice?: string;
  /** It may not come to pass, so `--fail-on hazard` leaves it to `possible-hazard` and `unjudged`. */
  possible?: true;
  /** What JSON calls a hazard. Several codes share a kind. */
  kind?: string;
  /** The code that it has once the run's edits are written. */
  written?: string;
  /** A few words for a stack's line. */
  brief?: string;
  /** Where it stands in a stack's route, if that is not among the edits of the program. */
  step?: "bump" | "pass" | "deploy";
}

/** The verdict on an entry of `__defaults`. */
const VERDICTS = {
  stale: {
    answer: "needs-migrate",
    title: "A stored default is gone from the new version",
    advice: "Run `destale migrate` right before the upgrade.",
    written: "stripped",
  },
  stripped: { answer: "ready", title: "A stale default was stripped" },
  kept: {
    answer: "ready",
    title:
      "A stored default is kept, because the new version has another one or because it may be a generated name",
  },
  listed: { answer: "unaffected", title: "An entry that only `--all` shows" },
} as const satisfies Record<string, Meaning>;

/** What the new plugin said. */
const REHEARSAL = {
  replaced: {
    answer: "may-be-replaced",
    title: "The new plugin would replace these resources, migrated or not",
    advice: "Set each attribute to its present value in the program, or plan for the replacement.",
  },
  tainted: {
    answer: "may-be-replaced",
    title: "These resources are tainted, so the next `pulumi up` replaces them on any version",
    advice: "If you do not want that, run `pulumi state untaint`.",
  },
  protected: {
    answer: "may-be-replaced",
    title: "The new plugin would replace these protected resources, so the deployment fails",
    advice: "Set each attribute to its present value in the program. Keep the protection.",
  },
  refused: {
    answer: "needs-change",
    title: "The new plugin refuses these resources, migrated or not",
    advice:
      "Change the program as the plugin says. If it is the stored state that it refuses, refresh on a version in between, or import the resource again.",
  },
  "type-refused": {
    answer: "needs-change",
    title: "The new plugin does not have these resource types",
    advice:
      "Use the type that lists the old one as an alias. If there is none, take the resource out of the state.",
  },
  "input-repair": {
    answer: "needs-change",
    title: "The new plugin refuses these inputs in their old shape",
    advice: "Give them the new shape in the program. `destale migrate --repair` does the same to the state.",
  },
  "curable-by-exec": {
    answer: "needs-change",
    title: "These resources fail or are replaced because of defaults that the new plugin has dropped",
    advice: "Upgrade under `destale exec`, or migrate with a schema of their provider.",
  },
  "no-answer": {
    answer: "unjudged",
    title: "These resources could not be rehearsed",
    advice: "Run `pulumi preview` on their stacks with the new version.",
    brief: "not all rehearsed",
  },
  repairable: {
    answer: "needs-migrate",
    title: "The new plugin refuses or replaces these resources until their outputs are repaired",
    advice: "`destale migrate --repair` makes these edits.",
    written: "repaired",
  },
  curable: {
    answer: "needs-migrate",
    title: "These resources fail or are replaced as stored, and a migration cures that",
    advice: "Run `destale migrate` before you upgrade.",
    written: "cured",
  },
  pinnable: {
    answer: "needs-migrate",
    title: "These providers can be pinned",
    advice: "`destale migrate --pin` records the version.",
    written: "pinned",
  },
  repaired: {
    answer: "ready",
    title: "These outputs were repaired",
    advice: "A refresh reads a dropped output again.",
  },
  cured: { answer: "ready", title: "These resources would have failed or been replaced, and were cured" },
  pinned: {
    answer: "ready",
    title: "These providers were pinned",
    advice: "Use that version in the program too, or its next deployment records the old one again.",
  },
  updated: {
    answer: "ready",
    title: "The new plugin would update these attributes in place",
    advice: "Expect them in the first preview. Most are attributes that are new in this version.",
  },
} as const satisfies Record<string, Meaning>;

const doubt = (brief: string, title: string, advice: string) =>
  ({ answer: "unjudged", brief, title, advice }) as const;

/** What is about a provider, a resource type or the whole stack, and not about one resource. */
const NOTES = {
  "component-holds-provider": {
    answer: "needs-change",
    step: "bump",
    title: "A component package holds the provider below the target",
    advice: "The package makes its resources with a provider version of its own choosing, so upgrade it too.",
  },
  "component-to-check": {
    answer: "ready",
    step: "bump",
    title: "A component package makes some of these resources",
    advice:
      "Check that its release takes the new provider version. Otherwise its resources stay on the old one.",
  },
  "upgrade-guide": { answer: "ready", title: "These providers have an upgrade guide" },
  "guide-before": { answer: "ready", step: "pass", title: "An upgrade guide has a step for the old version" },
  "guide-deploy": {
    answer: "ready",
    step: "deploy",
    title: "An upgrade guide has advice for the first deployment",
  },
  "type-retiring": {
    answer: "ready",
    title: "The next major version no longer has these resource types",
    advice: "They still work after this upgrade.",
  },
  "no-schema": doubt(
    "no schema",
    "No schema covers these providers",
    "Name the providers that you upgrade, with `--to NAME@VERSION`. The others are then left out.",
  ),
  "not-described": doubt(
    "types not described",
    "The schema does not say enough about these resource types",
    "`destale rehearse` needs no schema.",
  ),
  "newer-provider": doubt(
    "newer than the bundle",
    "These providers are newer than the newest bundled schema",
    "Name the release that you move to with `--to`.",
  ),
  parameterized: doubt(
    "parameterized provider",
    "Another plugin, such as terraform-provider, stands in for these providers",
    "Its types and versions are not those of Pulumi's own provider. Give its schema with --schema, or read `pulumi preview`.",
  ),
  sealed: doubt(
    "sealed values",
    "Encrypted values of these resource types could not be opened",
    "They may hide a stale default or a hazard.",
  ),
  "unknown-value": doubt(
    "unknown values",
    "The state lacks values that decide whether these resource types are replaced",
    "Run `pulumi refresh`, and scan again.",
  ),
  "replace-unknown": doubt(
    "a lost default",
    "The schema does not say whether a lost default replaces these resource types",
    "`destale rehearse` asks the plugin.",
  ),
  "schema-version-unknown": doubt(
    "unknown schema version",
    "The schema does not say whether the target can read the state of these resource types",
    "`destale rehearse` asks the plugin.",
  ),
  "unknown-entry": doubt(
    "unknown defaults",
    "The schema cannot tell whether some stored defaults of these resource types are stale",
    "They are kept, and --all lists them. `destale rehearse` asks the plugin.",
  ),
  "pending-delete": doubt(
    "a pending delete",
    "Resources of these types are waiting to be deleted, and the new version lacks the type",
    "Run `pulumi up` on the old version first, which deletes them.",
  ),
  "broken-reference": doubt(
    "broken references",
    "Pulumi refuses the state, because a resource of these types names another that does not come before it, is there twice, or is a component with an ID",
    "Run `pulumi state repair`, and scan again. It names what it cannot repair, such as a missing provider: correct that in an export, and import it.",
  ),
  "pending-operations": doubt(
    "pending operations",
    "A deployment is running, or was interrupted",
    "Let it finish, or clear its pending operations with `pulumi refresh`, and scan again. Only in a terminal does that ask about a pending create. Elsewhere, add --clear-pending-creates once you know that nothing was created.",
  ),
  "unknown-feature": doubt(
    "unknown feature",
    "The state uses a feature of Pulumi that this release of destale does not know",
    "Use a newer release of destale.",
  ),
  "not-rehearsed": doubt(
    "not all rehearsed",
    "The plugin was not asked about these resource types",
    "Run `pulumi preview` on their stacks with the new version.",
  ),
  "hazards-not-sought": doubt(
    "not checked for hazards",
    "Only stale defaults were looked for",
    "Scan again. In the library, pass `hazards: true`.",
  ),
  "left-out": doubt(
    "findings left out",
    "--only, --exclude or an edit of the plan left findings out",
    "Scan without them to see the whole answer.",
  ),
  "no-such-provider": doubt("nothing judged", "No stack uses what --provider names", "Check its spelling."),
  unread: doubt(
    "failed or skipped",
    "These stacks failed or were skipped",
    "Remove the cause, and run again.",
  ),
  "rolled-back": doubt(
    "rolled back since",
    "The migration was rolled back, so what it stripped is there again",
    "Scan again.",
  ),
  "risks-of-earlier-wave": doubt(
    "its strips had risks",
    "The strips of these stacks were made earlier, and had risks to deal with",
    "`destale report` shows them for the plan.",
  ),
  "saved-earlier": doubt(
    "saved by an earlier release",
    "An earlier release of destale saved this result, and it leaves something open",
    "Scan again.",
  ),
} as const satisfies Record<string, Meaning>;

const TABLES = { VERDICTS, HAZARDS, RISKS, REHEARSAL, NOTES };

export type HazardCodeName = keyof typeof HAZARDS;
export type HazardKind = Extract<(typeof HAZARDS)[HazardCodeName], { kind: string }>["kind"];
export type Code = { [Table in keyof typeof TABLES]: keyof (typeof TABLES)[Table] }[keyof typeof TABLES];

export interface Row extends Meaning {
  table: keyof typeof TABLES;
  kind?: HazardKind;
  written?: Code;
}

export const CODES = Object.fromEntries(
  Object.entries(TABLES).flatMap(([table, rows]) =>
    Object.entries<Meaning>(rows).map(([code, meaning]) => [code, { ...meaning, table }]),
  ),
) as Record<Code, Row>;
