// What a report says about one stack: a line, and a list of things to do.

import type { Answer } from "./answer";
import { type Assessment, statusWord } from "./assess";
import type { Concern } from "./concern";
import { ConcernGroups, type Group, largest } from "./groups";
import { counted, number, resourcesIn, someOf } from "./words";

const STEPS_FOR_A_TOPIC = 10;

export interface Step {
  /** What the stack's answer is at best until this is done. */
  answer: Answer;
  /** Backticks mark code. */
  text: string;
  /** The resource type and attribute that it is about, and the names of those resources. */
  subject?: string;
  resources?: string;
}

/** It is small, however many findings the stack has. */
export interface StackBrief {
  source: string;
  answer: Answer;
  status: string;
  /** What was found or done, in a few words. */
  facts: string[];
  /** The stack's own warnings and notes. */
  remarks: string[];
  backup?: string;
  todo: Step[];
}

export function briefOf(assessment: Assessment): StackBrief {
  const { stack, answer, hazards, doubts, strips, stale } = assessment;
  const facts = [
    hazards.length > 0 && counted(hazards.length, "hazard"),
    strips > 0 && `${number(strips)} ${stale ? "to strip" : "stripped"}`,
    stack.earlier === true && "migrated by an earlier wave",
    ...doubts.map((doubt) => doubt.kind.brief(doubt)),
    stack.out !== undefined && stack.out !== "-" && `written to ${stack.out}`,
  ];
  return {
    source: stack.source,
    answer,
    status: statusWord(assessment),
    facts: stack.error === undefined ? facts.filter((fact) => fact !== false) : [stack.error],
    remarks: [...stack.warnings, ...stack.notes],
    backup: stack.backup,
    todo: todoOf(assessment),
  };
}

export function subjectOf({ type, attribute }: Pick<Concern, "type" | "attribute">): string {
  return `${type} ${attribute}`.trim();
}

/** In the order of doing: the program, the doubts, the migration, the upgrade, and what to expect of it. */
function todoOf({ stack, concerns, doubts, strips, stale, outdated }: Assessment): Step[] {
  const steps = new ConcernGroups()
    .add(concerns, stack.source)
    .notices()
    .flatMap(({ topic, groups }): Step[] => {
      const shown = largest(groups, STEPS_FOR_A_TOPIC);
      const rest = groups.length - shown.length;
      const more = { answer: topic.answer, text: `${number(rest)} more like these are in the JSON report.` };
      return [...shown.map(stepFor), ...(rest > 0 ? [more] : [])];
    });
  const todo = steps.filter(({ answer }) => answer !== "ready");
  for (const doubt of doubts) todo.push({ answer: "unjudged", text: doubt.kind.explain(doubt) });
  if (stale) {
    const text = `Run \`destale migrate\` right before the upgrade, to strip ${counted(strips, "stale default")}.`;
    todo.push({ answer: "needs-migrate", text });
  }
  if (outdated.length > 0) {
    const text = `Upgrade ${someOf(outdated, 5)}, and read \`pulumi preview --refresh --run-program\`.`;
    todo.push({ answer: "ready", text });
  }
  return [...todo, ...steps.filter(({ answer }) => answer === "ready")];
}

function stepFor({ first, urns }: Group<Concern>): Step {
  const { topic, detail } = first;
  // A hazard's own advice says what is wrong, too.
  const sentences =
    topic.chapter === "Hazards" && detail ? [detail] : [`${topic.title}.`, detail, topic.advice];
  return {
    answer: topic.answer,
    text: sentences.filter(Boolean).join(" "),
    subject: subjectOf(first),
    resources: resourcesIn(urns),
  };
}
