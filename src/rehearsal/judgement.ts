// A rehearsal's part in a judgement: its outcomes as issues, and its repairs and pins as edits.

import type { Code } from "../judge/codes";
import { causeOf, type Edit, type Issue } from "../judge/issue";
import { withoutIndexes } from "../pulumi/property-paths";
import { packageOf } from "../pulumi/urn";
import { type Pin, passes, type Rehearsal, type RehearsedResource, type Repair } from "./types";

const REPAIRS: Record<Repair["kind"], string> = {
  "list-to-element": "A list of one becomes its element.",
  "element-to-list": "The value becomes a list of one.",
  "to-string": "The value becomes a string.",
  "from-string": "The string becomes a number or a boolean.",
  "drop-empty": "The empty value is dropped.",
  "drop-output": "The value is dropped, for a refresh to read again.",
  "add-zero": "The missing output is added as false, 0 or an empty string.",
};

export function repairEdit({ urn, type }: { urn: string; type: string }, repair: Repair): Edit {
  const { path, kind } = repair;
  return { urn, type, path, attribute: withoutIndexes(path), action: `repair in the ${repair.in}, ${kind}` };
}

/** A pin from another version is another edit, since its proof was of that one. */
export function pinEdit({ urn, type, from, to }: Pin): Edit {
  return { urn, type, path: "version", attribute: "version", action: `pin from ${from} to ${to}` };
}

export function issuesOfRehearsal(rehearsal: Rehearsal): Issue[] {
  const { resources, pins = [] } = rehearsal;
  return [...resources.flatMap((resource) => issuesOf(resource, rehearsal)), ...pins.map(pinIssue)];
}

export function pinIssue(pin: Pin): Issue {
  const { urn, type, path, action } = pinEdit(pin);
  return {
    cause: causeOf("pinnable", type, path, { action, detail: `From ${pin.from} to ${pin.to}.` }),
    urn,
  };
}

function issuesOf(resource: RehearsedResource, { repairing, withoutSchema }: Rehearsal): Issue[] {
  const { urn, type, stored, migrated, paths, message, repairs = [], repaired, cause, successor } = resource;
  const whole = (code: Code, detail = message): Issue => ({
    cause: causeOf(code, type, "", { detail }),
    urn,
  });
  const byPath = (code: Code, type: string): Issue[] =>
    (paths ?? [""]).map((path) => ({ cause: causeOf(code, type, path), urn }));

  const issues = repairs.map((repair): Issue => {
    const action = repairing && repairEdit(resource, repair).action;
    const code = repair.in === "inputs" && !resource.settled ? "input-repair" : "repairable";
    return { cause: causeOf(code, type, repair.path, { action, detail: REPAIRS[repair.kind] }), urn };
  });
  if (!passes(stored) && stored !== "unknown" && passes(migrated))
    issues.push(whole(withoutSchema?.includes(packageOf(type)) ? "curable-by-exec" : "curable"));
  if (resource.settled) return issues;
  if (successor)
    issues.push(whole("type-refused", `It was rehearsed as \`${successor}\`, which takes its place.`));

  const outcome = repaired ?? migrated;
  if (cause === "dropped-default") issues.push(whole("curable-by-exec"));
  else if (cause === "protected" && !repaired) issues.push(...byPath("protected", type));
  else if (outcome === "error") issues.push(whole(cause === "type-removed" ? "type-refused" : "refused"));
  else if (outcome === "unknown") issues.push(whole("no-answer"));
  else if (outcome === "replace")
    issues.push(...(cause === "tainted" ? [whole(cause)] : byPath("replaced", type)));
  // One new attribute tends to reach every type.
  else if (outcome === "update") issues.push(...byPath("updated", paths ? "" : type));
  return issues;
}
