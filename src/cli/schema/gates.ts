// What `schema diff --fail-on` can fail on.

import type { DefaultChange, SchemaDiff } from "../../schema/diff";
import type { Break } from "../../schema/diff-breaks";

type Count = (diff: SchemaDiff) => number;

const defaults =
  (...kinds: string[]): Count =>
  ({ changes }) =>
    changes.filter(({ change }) => kinds.includes(change)).length;
const breaks =
  (...kinds: Break["change"][]): Count =>
  (diff) =>
    diff.breaks.filter(({ change }) => kinds.includes(change)).length;

/** An unset value already reads as its zero, so a new default of zero changes nothing. */
function replacesUnasked({ change, to, replaces, replacesRegardless }: DefaultChange): boolean {
  const isZero = typeof to === "object" && !to.value;
  return replacesRegardless ?? (change === "added" && replaces === "yes" && !isZero);
}

export const DIFF_GATES = {
  breaking: breaks("type-removed", "input-removed", "shape-changed", "max-items-lowered"),
  "type-removed": breaks("type-removed"),
  "input-removed": breaks("input-removed"),
  "shape-changed": breaks("shape-changed"),
  "max-items-lowered": breaks("max-items-lowered"),
  stale: defaults("removed", "deprecated"),
  "default-changed": defaults("changed"),
  "default-added": defaults("added"),
  replacement: ({ changes }) => changes.filter(replacesUnasked).length,
  unjudged: (diff) => diff.unjudged.length + defaults("uncertain")(diff),
} satisfies Record<string, Count>;

export type DiffGate = keyof typeof DIFF_GATES;

export const DIFF_GATE_NAMES = Object.keys(DIFF_GATES) as DiffGate[];
