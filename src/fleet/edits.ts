// What a migration changes in a state. Plans, waves and limits ask here, so that they know every sort of edit.

import type { ScanResult, StateFinding } from "../engine/types";
import { type Edit, editsIn } from "../rehearsal/edits";
import type { Rehearsal } from "../rehearsal/types";

export type { Edit };

type Result = ScanResult & { rehearsal?: Rehearsal };

export function editsOf({ findings, rehearsal }: Result): Edit[] {
  return [...findings.filter(({ verdict }) => verdict === "strip").map(stripOf), ...editsIn(rehearsal)];
}

export function stripOf(finding: StateFinding): Edit {
  const { urn, type, path, attribute } = finding;
  let action = "strip";
  if (finding.reason === "changed") action += ", adopting a new default";
  if (finding.replaceRisk) action += ", with a risk of replacement";
  if (finding.mergesElements) action += ", merging set elements";
  if (finding.ignored) action += ", under ignoreChanges";
  return { urn, type, path, attribute, action };
}

/** The same for like edits, in whatever resource and stack they are. */
export function kindOf({ type, attribute, action }: Edit): string {
  return `${type} ${attribute}: ${action}`;
}

const knownTypes = new WeakMap<ScanResult, string[]>();

/** For a report whose findings are slow to read. */
export function rememberEditedTypes(stack: ScanResult, types: string[]): void {
  knownTypes.set(stack, types);
}

/** The resource types that have edits. */
export function editedTypes(stack: Result): string[] {
  const known = knownTypes.get(stack);
  if (known) return known;
  const types = new Set<string>();
  for (const { type, verdict } of stack.findings) if (verdict === "strip") types.add(type);
  for (const { type } of editsIn(stack.rehearsal)) types.add(type);
  return [...types];
}

export function hasEdits(stack: ScanResult): boolean {
  return editedTypes(stack).length > 0;
}
