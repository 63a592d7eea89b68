// What the main thread and a worker say to each other. It travels as JSON, which is quicker than a structured
// clone for many small objects, and many stacks share a message.

import { fromStored, toStored } from "../packing";
import type { Job, Outcome, StackReport, Task } from "../types";

export interface WorkerData {
  job: Job;
  lanes: number;
  core: WebAssembly.Module;
}

export type Assignment = [id: number, task: Task];
export type Reply = [id: number, outcome: Outcome];

type Convert = (report: StackReport) => StackReport;

export function encodeAssignments(assignments: readonly Assignment[]): string {
  return JSON.stringify(assignments.map(([id, task]) => [id, convertTask(task, toStored)]));
}

export function decodeAssignments(json: string): Assignment[] {
  return (JSON.parse(json) as Assignment[]).map(([id, task]) => [id, convertTask(task, fromStored)]);
}

/** A worker's first message has no replies, and says that it is ready. */
export function encodeReplies(replies: readonly Reply[]): string {
  return JSON.stringify(replies.map(([id, outcome]) => [id, convertOutcome(outcome, toStored)]));
}

export function decodeReplies(json: string): Reply[] {
  return (JSON.parse(json) as Reply[]).map(([id, outcome]) => [id, convertOutcome(outcome, fromStored)]);
}

function convertTask(task: Task, convert: Convert): Task {
  const { planned, writes } = task;
  if (!planned && !writes) return task;
  return {
    ...task,
    planned: planned && { ...planned, result: convert(planned.result) },
    writes: writes?.map((write) => ({ ...write, report: convert(write.report) })),
  };
}

function convertOutcome(outcome: Outcome, convert: Convert): Outcome {
  outcome.report &&= convert(outcome.report);
  return outcome;
}
