// What `schema diff --fail-on` can fail on.

import type { DefaultChange, SchemaDiff } from "../../schema/diff";
import type { Break } from "../../schema/diff-breaks";

type Count = (diff: SchemaDiff) => number;

function changed(...kinds: (DefaultChange | Break)["change"][]): Count {
  return ({ changes, breaks }) =>
    [...changes, ...breaks].filter(({ change }) => kinds.includes(change)).length;
}

/** An unset value already reads as its zero, so a new default of zero changes nothing. */
function replacesUnasked({ change, to, replaces, replacesRegardless }: DefaultChange): boolean {
  const isZero = typeof to === "object" && !to.value;
  return replacesRegardless ?? (change === "added" && replaces === "yes" && !isZero);
}

export const DIFF_GATES = {
  breaking: changed("type-removed", "input-removed", "shape-changed", "max-items-lowered"),
  "type-removed": changed("type-removed"),
  "input-removed": changed("input-removed"),
  "shape-changed": changed("shape-changed"),
  "max-items-lowered": changed("max-items-lowered"),
  stale: changed("removed", "deprecated"),
  "default-changed": changed("changed"),
  "default-added": changed("added"),
  replacement: ({ changes }) => changes.filter(replacesUnasked).length,
  unjudged: (diff) => diff.unjudged.length + changed("uncertain")(diff),
} satisfies Record<string, Count>;

export type DiffGate = keyof typeof DIFF_GATES;

export const DIFF_GATE_NAMES = Object.keys(DIFF_GATES) as DiffGate[];
