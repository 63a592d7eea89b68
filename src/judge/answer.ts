// From a judgement to its answer. The gates, the exit status, pins, the library and every report go by this.

import { remembered } from "../base/remembered";
import { type Answer, ANSWERS, CODES } from "./codes";
import type { Cause, Issue, Judgement } from "./issue";

/** A stack is ready only if every resource in scope was examined, and none has an issue in the way. */
export function answerOf({ issues, examined, affected }: Judgement): Answer {
  let answer: Answer = examined.none > 0 ? "unjudged" : affected > 0 ? "ready" : "unaffected";
  for (const { cause } of issues) {
    const its = CODES[cause.code].answer;
    if (its !== answer && byAnswer(its, answer) < 0) answer = its;
  }
  return answer;
}

/** Worst first. */
export function byAnswer(a: Answer, b: Answer): number {
  return ANSWERS.indexOf(a) - ANSWERS.indexOf(b);
}

export function isReady(answer: Answer): boolean {
  return answer === "ready" || answer === "unaffected";
}

/** Whether only a person can clear the way: a migration does not. */
export function needsPerson(answer: Answer): boolean {
  return answer === "may-be-replaced" || answer === "needs-change";
}

const writtenCauses = new WeakMap<Cause, Cause>();

/** The issues as they stand once the run's edits are in the state. What the program needs stays as it was. */
export function onceWritten(issues: readonly Issue[]): Issue[] {
  return issues.map((issue) => {
    const { cause } = issue;
    const code = CODES[cause.code].written;
    // A repair that is only shown is no edit of this run.
    if (!code || (cause.code === "repairable" && cause.action === undefined)) return issue;
    return { cause: remembered(writtenCauses, cause, () => ({ ...cause, code })), urn: issue.urn };
  });
}
