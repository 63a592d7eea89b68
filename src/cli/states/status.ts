// From a report's answers to the command's exit status.

import { remembered } from "../../base/remembered";
import { everyStack, type Report, type StackReport, strayProviders } from "../../formats/report";
import { answerOf, needsPerson } from "../../judge/answer";
import { CODES } from "../../judge/codes";
import { failedGates, type Gate } from "../../judge/gates";
import { Sample } from "../../report/groups";
import { outdatedIn } from "../../report/versions";
import { counted } from "../../report/words";

/** The first that applies: 1 for a failure, 2 for an upgrade that a plugin has shown to go wrong, 3 for work left undone. */
export function exitStatus({ stacks, command }: Pick<Report, "stacks" | "command">): number {
  let status = 0;
  for (const stack of stacks) {
    if (stack.status === "failed") return 1;
    const its = stack.status === "skipped" || stack.status === "partial" ? 3 : 0;
    if (status !== 2) status = (stack.rehearsal && rehearsalStatus(stack, command)) || its || status;
  }
  return status;
}

/** `rehearse` goes by the whole answer. A migration goes by the plugin's word on what it leaves. */
function rehearsalStatus(stack: StackReport, command: Report["command"]): number {
  const left = stack.issues.flatMap(({ cause }) =>
    CODES[cause.code].table === "REHEARSAL" && cause.action === undefined ? cause.code : [],
  );
  const answers = [
    ...left.map((code) => CODES[code].answer),
    ...(command === "rehearse" ? [answerOf(stack)] : []),
  ];
  if (answers.some(needsPerson) || left.includes("repairable")) return 2;
  return answers.includes("unjudged") ? 3 : 0;
}

/** For each gate that fails, the stacks that fail it. */
export function gatesFailedIn(report: Report): Map<Gate, Sample> {
  const failed = new Map<Gate, Sample>();
  const fail = (gates: Iterable<Gate>, name: string): void => {
    for (const gate of gates) remembered(failed, gate, () => new Sample()).add(name);
  };
  for (const stack of everyStack(report)) {
    fail(failedGates(stack, outdatedIn(stack, report.schemas).length > 0), stack.source);
    // Deleting its findings from a plan leaves a stack as stale as it was.
    if (stack.status === "stale") fail(["stale"], stack.source);
  }
  if (report.unreached)
    fail(["not-ready", "unjudged"], `${counted(report.unreached.length, "stack")} not reached`);
  for (const name of strayProviders(report)) fail(["not-ready", "unjudged"], `--provider ${name}`);
  return failed;
}
