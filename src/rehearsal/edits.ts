// Repairs and pins, in the terms in which plans and approvals know any edit.

import type { Pin, Rehearsal, Repair } from "./types";

/** A strip, a repair or a pin. */
export interface Edit {
  urn: string;
  type: string;
  path: string;
  /** The path without its indexes. */
  attribute: string;
  /** What is done there, with the risks that approving it accepts, such as `strip, under ignoreChanges`. */
  action: string;
}

/** The repairs and pins that a run writes. Repairs that it only shows are left out. */
export function editsIn(rehearsal: Rehearsal | undefined): Edit[] {
  if (!rehearsal) return [];
  const { repairing, resources = [], pins = [] } = rehearsal;
  const repaired = repairing ? resources : [];
  return [
    ...repaired.flatMap((resource) => (resource.repairs ?? []).map((repair) => repairEdit(resource, repair))),
    ...pins.map(pinEdit),
  ];
}

export function repairEdit({ urn, type }: { urn: string; type: string }, repair: Repair): Edit {
  const { path, kind } = repair;
  const attribute = path.replace(/\[\d+]/g, "");
  return { urn, type, path, attribute, action: `repair in the ${repair.in}, ${kind}` };
}

export function pinEdit({ urn, type, to }: Pin): Edit {
  return { urn, type, path: "version", attribute: "version", action: `pin to ${to}` };
}
