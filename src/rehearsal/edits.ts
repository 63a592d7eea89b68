// Repairs and pins, in the terms in which plans and approvals know any edit.

import type { Pin, Rehearsal, Repair } from "./types";

export interface RehearsedEdit {
  urn: string;
  type: string;
  path: string;
  /** The path without its indexes. */
  attribute: string;
  action: string;
}

/** Those that a run writes, as against the repairs that it only shows. */
export function editsIn(rehearsal: Rehearsal | undefined): RehearsedEdit[] {
  const { repairing, resources = [], pins = [] } = rehearsal ?? {};
  const repaired = repairing ? resources : [];
  return [
    ...repaired.flatMap((resource) => (resource.repairs ?? []).map((repair) => repairEdit(resource, repair))),
    ...pins.map(pinEdit),
  ];
}

export function repairEdit({ urn, type }: { urn: string; type: string }, repair: Repair): RehearsedEdit {
  const { path, kind } = repair;
  return {
    urn,
    type,
    path,
    attribute: path.replace(/\[\d+]/g, ""),
    action: `repair in the ${repair.in}, ${kind}`,
  };
}

export function pinEdit({ urn, type, to }: Pin): RehearsedEdit {
  return { urn, type, path: "version", attribute: "version", action: `pin to ${to}` };
}
