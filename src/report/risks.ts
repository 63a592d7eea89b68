// What a finding can do to real infrastructure. test/interop/engine shows each on the real engine.

import type { StateFinding } from "../engine/types";
import type { Answer } from "./answer";
import type { Topic } from "./concern";

interface Risk extends Topic {
  applies(finding: StateFinding): boolean;
  detail?(finding: StateFinding): string | undefined;
}

const stripped = ({ verdict }: StateFinding): boolean => verdict === "strip";
const adopted = (finding: StateFinding): boolean => stripped(finding) && finding.reason === "changed";
const varied = (finding: StateFinding): boolean => stripped(finding) && finding.defaultVaried === true;
/** docs/schema.md asks that advice which holds only for some resources begin so. */
const conditional = ({ advice }: StateFinding): boolean => advice?.startsWith("If ") === true;
const mayReplace = (finding: StateFinding): boolean => finding.replaceRisk || finding.replaceUnknown === true;

function risk(answer: Answer, fields: Omit<Risk, "chapter" | "answer">): Risk {
  return { chapter: "Risks", answer, ...fields };
}

/** A hazard says the same, so this one shows only where there is none, as in a report of the first release. */
export const REPLACED_REGARDLESS = risk("may-be-replaced", {
  title: "The upgrade replaces these resources, stripped or not",
  advice: "To prevent that, set the former value in the program before you upgrade.",
  applies: (finding) => finding.replacesRegardless === true,
});

/** The schema cannot tell whether the value changes. A rehearsal can, and then this one does not show. */
export const REPLACED_ON_CHANGE = risk("may-be-replaced", {
  title: "A change to these values replaces the resource",
  advice: "Look for replacements in `pulumi preview`. If there is one, set the former value in the program.",
  applies: (finding) =>
    stripped(finding) &&
    finding.replaceRisk &&
    !(adopted(finding) || varied(finding) || finding.replacesRegardless),
});

export const RISKS: readonly Risk[] = [
  REPLACED_REGARDLESS,
  risk("may-be-replaced", {
    title: "Adopting the new default may replace these resources",
    advice: "Leave out --allow-replace, or --exclude them, unless that is what you want.",
    applies: (finding) => adopted(finding) && mayReplace(finding),
  }),
  risk("may-be-replaced", {
    title: "These are stale, and kept: once they are stripped, an older provider may replace the resource",
    advice:
      "The default has had several values. Set the stored one in the program, or migrate with --allow-replace and deploy only with the new version.",
    applies: (finding) => finding.needsAllowReplace === true,
  }),
  risk("may-be-replaced", {
    title: "Without these values, a deployment with an older provider may replace the resource",
    advice:
      "The default has had several values, and that provider brings its own. After migrating, deploy only with the new version.",
    applies: (finding) => varied(finding) && mayReplace(finding) && !adopted(finding),
  }),
  REPLACED_ON_CHANGE,
  risk("needs-change", {
    title: "Without these values, two elements of a set are equal, and the set loses one",
    advice:
      "Set the value in the program on the element that needs it, and look for a delete in `pulumi preview`.",
    applies: (finding) => stripped(finding) && finding.mergesElements === true,
  }),
  risk("needs-change", {
    title: "By the provider's upgrade guide, these resources behave differently without the old default",
    applies: (finding) => stripped(finding) && finding.advice !== undefined && !conditional(finding),
    detail: (finding) => finding.advice,
  }),
  risk("ready", {
    title: "The provider's upgrade guide has advice that may apply",
    applies: (finding) => stripped(finding) && conditional(finding),
    detail: (finding) => finding.advice,
  }),
  risk("ready", {
    title: "The next deployment changes these values to the new default",
    advice: "That changes real infrastructure. Check it in `pulumi preview`.",
    applies: (finding) => adopted(finding) && !mayReplace(finding),
  }),
  risk("ready", {
    title: "Without these values, a deployment with an older provider may update the resource",
    advice:
      "The default has had several values, and that provider brings its own. After migrating, deploy only with the new version.",
    applies: (finding) => varied(finding) && !mayReplace(finding) && !adopted(finding),
  }),
  risk("ready", {
    title: "These are in set elements, whose hash changes",
    advice:
      "The next plan shows one rearrangement (for security-group rules, a delete and a create), and none after it.",
    applies: (finding) => stripped(finding) && finding.inSet,
  }),
  risk("ready", {
    title: "These are under ignoreChanges",
    advice:
      "Once stripped, a value that the program sets there has no effect until the path leaves ignoreChanges.",
    applies: (finding) => stripped(finding) && finding.ignored,
  }),
  risk("ready", {
    title: "These are the last entries of their __defaults",
    advice:
      "Deploy the upgrade with no other edit to these resources. With that list empty, a setting that the program drops in a `pulumi up --refresh` silently stays: drop it in a plain `pulumi up`.",
    applies: (finding) => stripped(finding) && finding.emptiesDefaults === true,
  }),
];
