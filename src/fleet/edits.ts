// What a migration changes in a state. Plans, waves and limits ask here, so that they know every sort of edit.

import type { ScanResult } from "../engine/types";

export interface Edit {
  urn: string;
  type: string;
  path: string;
  /** The path without its indexes. */
  attribute: string;
  /** What is done there, and the risks that an approval of it accepts, such as `strip (in a set)`. */
  action: string;
}

export function editsOf({ findings }: ScanResult): Edit[] {
  const edits: Edit[] = [];
  for (const { urn, type, path, attribute, verdict, ...finding } of findings) {
    if (verdict !== "strip") continue;
    const risks = [
      finding.reason === "changed" && "adopting a new default",
      finding.replaceRisk && "with a risk of replacement",
      finding.mergesElements && "merging set elements",
      finding.ignored && "under ignoreChanges",
    ];
    edits.push({ urn, type, path, attribute, action: ["strip", ...risks.filter(Boolean)].join(", ") });
  }
  return edits;
}

const kinds = new WeakMap<ScanResult, string[]>();

/** The distinct edits of a finished report, wherever in the state they are. Each starts with its type. */
export function kindsOf(stack: ScanResult): string[] {
  let known = kinds.get(stack);
  if (!known) {
    known = [
      ...new Set(editsOf(stack).map(({ type, attribute, action }) => `${type} ${attribute}: ${action}`)),
    ];
    kinds.set(stack, known);
  }
  return known;
}

export function hasEdits(stack: ScanResult): boolean {
  return kinds.has(stack)
    ? kindsOf(stack).length > 0
    : stack.findings.some(({ verdict }) => verdict === "strip");
}
