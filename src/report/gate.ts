// What `--fail-on` can fail on.

import type { Assessment } from "./assess";
import { HAZARDS_NOT_SOUGHT } from "./doubts";

/** A result that was saved before hazards and versions were looked for cannot pass a gate on them. */
const unchecked = ({ doubts }: Assessment): boolean => doubts.some(({ kind }) => kind === HAZARDS_NOT_SOUGHT);

export const GATES = {
  stale: ({ stale }) => stale,
  hazard: (stack) => stack.hazards.some(({ certain }) => certain) || unchecked(stack),
  "possible-hazard": (stack) => stack.hazards.length > 0 || unchecked(stack),
  unjudged: ({ doubts }) => doubts.some(({ kind }) => kind.gates),
  outdated: (stack) => stack.outdated.length > 0 || unchecked(stack),
} satisfies Record<string, (stack: Assessment) => boolean>;

export type Gate = keyof typeof GATES;

export const GATE_NAMES = Object.keys(GATES) as Gate[];
