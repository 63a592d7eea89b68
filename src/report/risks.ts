import type { StateFinding } from "../engine/types";

export interface Risk {
  title: string;
  /** Said of one finding. */
  label: string;
  advice: string;
  /** It can destroy a resource. */
  severe: boolean;
  applies(finding: StateFinding): boolean;
}

const stripped = ({ verdict }: StateFinding): boolean => verdict === "strip";
const adopted = (finding: StateFinding): boolean => stripped(finding) && finding.reason === "changed";
const mayReplace = (finding: StateFinding): boolean => finding.replaceRisk || finding.replaceUnknown === true;

/** Worst first. */
export const RISKS: readonly Risk[] = [
  {
    title: "The upgrade replaces these resources, stripped or not",
    label: "replaced by the upgrade, stripped or not",
    advice: "To prevent that, set the former value in the program before you upgrade.",
    severe: true,
    applies: (finding) => finding.replacesRegardless === true,
  },
  {
    title: "Adopting the new default may replace these resources",
    label: "adopting it may replace the resource",
    advice: "Leave out --allow-replace, or --exclude them, unless that is what you want.",
    severe: true,
    applies: (finding) => adopted(finding) && mayReplace(finding),
  },
  {
    title: "A change to these values replaces the resource",
    label: "a change replaces the resource",
    advice:
      "Look for replacements in `pulumi preview`. If there is one, set the former value in the program.",
    severe: true,
    applies: (finding) =>
      stripped(finding) && finding.replaceRisk && !adopted(finding) && !finding.replacesRegardless,
  },
  {
    title: "Without these values, two elements of a set are equal, and the set loses one",
    label: "its set element becomes equal to another",
    advice:
      "Set the value in the program on the element that needs it, and look for a delete in `pulumi preview`.",
    severe: true,
    applies: (finding) => stripped(finding) && finding.mergesElements === true,
  },
  {
    title: "The next deployment changes these values to the new default",
    label: "the value changes at the next deployment",
    advice: "That changes real infrastructure. Check it in `pulumi preview`.",
    severe: false,
    applies: (finding) => adopted(finding) && !mayReplace(finding),
  },
  {
    title: "These are in set elements, whose hash changes",
    label: "in a set element",
    advice:
      "The next plan shows one rearrangement (for security-group rules, a delete and a create), and none after it.",
    severe: false,
    applies: (finding) => stripped(finding) && finding.inSet,
  },
  {
    title: "These are under ignoreChanges",
    label: "under ignoreChanges",
    advice:
      "Once stripped, a value that the program sets there has no effect until the path leaves ignoreChanges.",
    severe: false,
    applies: (finding) => stripped(finding) && finding.ignored,
  },
];
