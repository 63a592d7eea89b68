// The one thing that a report says first about each stack.

/** Worst first. A stack gets the first that applies to it. */
export const ANSWERS = ["may-be-replaced", "needs-change", "unjudged", "needs-migrate", "ready"] as const;

export type Answer = (typeof ANSWERS)[number];

const PHRASES: Record<Answer, [one: string, many: string]> = {
  "may-be-replaced": ["may have resources replaced", "may have resources replaced"],
  "needs-change": ["needs a change of the program", "need a change of the program"],
  unjudged: ["could not be judged", "could not be judged"],
  "needs-migrate": ["needs only `destale migrate`", "need only `destale migrate`"],
  ready: ["is ready", "are ready"],
};

/** What follows "1 stack" or "2 stacks". */
export function phraseFor(answer: Answer, stacks: number): string {
  return PHRASES[answer][stacks === 1 ? 0 : 1];
}

export function byAnswer(a: Answer, b: Answer): number {
  return ANSWERS.indexOf(a) - ANSWERS.indexOf(b);
}
