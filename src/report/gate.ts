// What `--fail-on` can fail on.

import type { Assessment } from "./assess";
import { HAZARDS_NOT_SOUGHT, ROLLED_BACK } from "./doubts";

/** A result with no record of hazards and versions cannot pass a gate on them. */
const unchecked = ({ doubts }: Assessment): boolean =>
  doubts.some(({ kind }) => kind === HAZARDS_NOT_SOUGHT || kind === ROLLED_BACK);

/** A finding can foresee a replacement that no hazard tells of. */
const replaced = ({ findings }: Assessment): boolean => findings.some((each) => each.replacesRegardless);

export const GATES = {
  stale: ({ stale, stack, findings }) =>
    stale || ["stale", "restored"].includes(stack.status) || findings.some((each) => each.needsAllowReplace),
  hazard: (stack) => stack.hazards.some(({ certain }) => certain) || replaced(stack) || unchecked(stack),
  "possible-hazard": (stack) => stack.hazards.length > 0 || replaced(stack) || unchecked(stack),
  unjudged: ({ doubts }) => doubts.some(({ kind }) => kind.gates),
  outdated: (stack) => stack.outdated.length > 0 || unchecked(stack),
} satisfies Record<string, (stack: Assessment) => boolean>;

export type Gate = keyof typeof GATES;

export const GATE_NAMES = Object.keys(GATES) as Gate[];
