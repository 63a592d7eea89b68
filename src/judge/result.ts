// A judgement as the library returns it, and as JSON reports hold it.

import { defined } from "../base/objects";
import { remembered } from "../base/remembered";
import { answerOf } from "./answer";
import { CODES } from "./codes";
import type { Issue, Judgement } from "./issue";
import type { Finding, Hazard, HazardFacts, Note, ScanResult, StateFinding } from "./types";

export function resultOf(judgement: Judgement): ScanResult {
  const { resources, affected, examined, sealedBlocks, unknown, excluded, providers, warnings } = judgement;
  const findings: StateFinding[] = [];
  const hazards: Hazard[] = [];
  const unjudged = new Map<string, Note>();
  const notices: Note[] = [];
  for (const issue of judgement.issues) {
    const { code, type, detail, finding, hazard } = issue.cause;
    const { answer, table } = CODES[code];
    if (finding) findings.push(findingOf(issue, finding));
    if (hazard) hazards.push(hazardOf(issue, hazard));
    // What is a hazard or a rehearsal's outcome is counted here too, so that this one list misses nothing.
    if (answer === "unjudged") {
      const key = `${code} ${type} ${table === "NOTES" ? detail : ""}`;
      remembered(unjudged, key, () => noteFor(issue, 0)).count += issue.count ?? 1;
    } else if (table === "NOTES") notices.push(noteFor(issue, issue.count ?? 1));
  }
  return {
    answer: answerOf(judgement),
    resources,
    affected,
    examined,
    sealedBlocks,
    unknown,
    excluded,
    providers,
    unjudged: [...unjudged.values()],
    notices,
    warnings,
    hazards,
    findings,
  };
}

/** V8 copies a whole object many times as fast as it spreads one into another. */
const blankFindings = new WeakMap<Finding, StateFinding>();

function findingOf({ cause: { type }, urn }: Issue, finding: Finding): StateFinding {
  const copy = { ...remembered(blankFindings, finding, () => ({ urn: "", type, ...finding })) };
  copy.urn = urn;
  return copy;
}

function hazardOf({ cause, urn, source, owner }: Issue, facts: HazardFacts): Hazard {
  const { type, path, code, detail = "" } = cause;
  return defined({ urn, type, path, ...facts, code, advice: detail, source, owner });
}

function noteFor({ cause: { code, type, detail, command } }: Issue, count: number): Note {
  const { title, advice, table } = CODES[code];
  return defined({
    code,
    name: type || undefined,
    count,
    detail: table === "NOTES" ? detail : undefined,
    command,
    advice: `${title}. ${advice ?? ""}`.trim(),
  });
}
