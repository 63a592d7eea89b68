// A plugin is sent the stored inputs, so it goes on refusing what the program has put right.

import type { StackReport } from "../../formats/report";
import { needsPerson } from "../../judge/answer";
import { CODES } from "../../judge/codes";
import type { Issue } from "../../judge/issue";
import { issuesOfRehearsal } from "../../rehearsal/judgement";
import { passes } from "../../rehearsal/types";
import type { Accepted } from "./accepted";

/**
 * Settles the plugin's word on a resource in two cases: all its hazards are fixed, and it passed when it was rehearsed
 * with their cures; or all that the plugin would do is a replacement that was accepted.
 */
export function settleRehearsal(stack: StackReport, accepted: Accepted): void {
  const { rehearsal } = stack;
  if (!rehearsal) return;
  for (const resource of rehearsal.resources) {
    const { urn, cured } = resource;
    const issues = stack.issues.filter((issue) => issue.urn === urn);
    const hazards = issues.filter(({ cause }) => cause.hazard && cause.code !== "passed-rehearsal");
    const objections = issues.filter(
      (issue) => isOfRehearsal(issue) && needsPerson(CODES[issue.cause.code].answer),
    );
    if (objections.length === 0) continue;
    const wasTried = ({ cause }: Issue): boolean =>
      cause.hazard?.cure !== undefined || cause.hazard?.kind === "input-removed";
    const isFixed = hazards.filter(wasTried).every(({ cause }) => cause.code === "fixed-in-program");
    if (cured && passes(cured) && isFixed) {
      resource.settled = true;
      continue;
    }
    const reasons = objections.map(({ cause: { code, type, path } }) =>
      code === "replaced" ? accepted.reasonFor({ urn, type, path, kind: "replacement" }) : undefined,
    );
    if (!reasons.every(Boolean)) continue;
    resource.settled = true;
    for (const [index, { cause, ...issue }] of objections.entries()) {
      if (hazards.some((hazard) => hazard.cause.attribute === cause.attribute)) continue;
      const hazard = { kind: "replacement", certain: true, reason: reasons[index] } as const;
      stack.issues.push({
        ...issue,
        cause: { ...cause, code: "accepted", hazard, detail: "The new plugin would replace the resource." },
      });
    }
  }
  const settled = rehearsal.resources.filter((resource) => resource.settled);
  stack.issues = stack.issues
    .filter((issue) => !isOfRehearsal(issue) || !settled.some(({ urn }) => urn === issue.urn))
    .concat(issuesOfRehearsal({ ...rehearsal, resources: settled, pins: [] }));
}

function isOfRehearsal({ cause }: Issue): boolean {
  return CODES[cause.code].table === "REHEARSAL";
}
