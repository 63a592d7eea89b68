// What the main thread and a worker say to each other. It travels as JSON, which is quicker than a structured
// clone for many small objects, and many stacks share a message.

import { Compactor, expanderFor } from "../../formats/compact";
import type { StackReport } from "../../formats/report";
import type { Cause } from "../../judge/issue";
import type { Job, Outcome, Task } from "../types";
import type { Sweep } from "./sweep";

/** A worker is either sent the stacks of a job, or claims its own in a sweep. */
export type WorkerOrders = { job: Job; lanes: number } | { sweep: Sweep };

export type Assignment = [id: number, task: Task];
export type Reply = [id: number, outcome: Outcome];

/** Gives a copy of an item, with each stack's report in it converted. */
type Converter<Item> = (item: Item, convert: (report: StackReport) => StackReport) => Item;

function codec<Item>(converted: Converter<Item>) {
  return {
    encode(items: readonly [number, Item][]): string {
      const compactor = new Compactor();
      const compact = (report: StackReport) => compactor.compact(report) as unknown as StackReport;
      return JSON.stringify([items.map(([id, item]) => [id, converted(item, compact)]), compactor.causes]);
    },
    decode(json: string): [number, Item][] {
      const [items, causes] = JSON.parse(json) as [[number, Item][], Cause[]];
      const expand = expanderFor(causes);
      const expanded = (report: StackReport) => expand(report);
      return items.map(([id, item]) => [id, converted(item, expanded)]);
    },
  };
}

export const assignments = codec<Task>((task, convert) => {
  const { planned, writes } = task;
  if (!planned && !writes) return task;
  return {
    ...task,
    planned: planned && { ...planned, result: convert(planned.result) },
    writes: writes?.map((write) => ({ ...write, report: convert(write.report) })),
  };
});

/** A worker's first message has none, and says that it is ready. */
export const replies = codec<Outcome>((outcome, convert) => {
  outcome.report &&= convert(outcome.report);
  return outcome;
});
