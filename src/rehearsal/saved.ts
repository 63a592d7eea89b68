// A rehearsal's part of saved reports and plans.

import { atLeast, boolean, listOf, number, oneOf, optional, text } from "../base/shape";
import { OUTCOMES, type RehearsalRules, REPAIR_KINDS } from "./types";

const texts = listOf(text);

const RESOURCE = atLeast({
  ...{ urn: text, type: text, stored: oneOf(OUTCOMES), migrated: oneOf(OUTCOMES) },
  ...{ paths: optional(texts), message: optional(text), repaired: optional(oneOf(["same", "update"])) },
  repairs: optional(
    listOf(atLeast({ in: oneOf(["inputs", "outputs"]), path: text, kind: oneOf(REPAIR_KINDS) })),
  ),
});

export const REHEARSAL = atLeast({
  counts: atLeast(Object.fromEntries(OUTCOMES.map((outcome) => [outcome, number]))),
  resources: listOf(RESOURCE),
  ...{ providers: optional(texts), withoutSchema: optional(texts), repairing: optional(boolean) },
  pins: optional(listOf(atLeast({ urn: text, type: text, from: text, to: text }))),
});

/** The flags that prove a plan's repairs and pins again. It holds no path of one machine, and no settings. */
export interface PlannedRehearsal {
  to: string[];
  repair?: boolean | undefined;
  pin?: string[] | undefined;
}

export const PLANNED_REHEARSAL = atLeast({ to: texts, repair: optional(boolean), pin: optional(texts) });

/** A rehearsal that adds no edits leaves nothing to prove. */
export function plannedRehearsal(rules: RehearsalRules | undefined): PlannedRehearsal | undefined {
  if (!rules?.repair && !rules?.pin) return undefined;
  const named = (names?: readonly string[]): string[] =>
    rules.plugins
      .filter(({ name }) => names?.includes(name) !== false)
      .map(({ name, version }) => `${name}@${version}`);
  return { to: named(), repair: rules.repair, pin: rules.pin && named(rules.pin) };
}
