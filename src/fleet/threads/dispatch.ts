// Hands stacks to threads, within the limits on memory, failures and changes.

import { hasEdits } from "../../judge/issue";
import { Mode, type Notify } from "../modes/mode";
import type { Job, Outcome, Task } from "../types";
import { startCore } from "../visit";
import { type Pace, type PaceChoice, paceFor } from "./pace";
import { sweepLocalStates } from "./sweep";
import { startThread, type Thread } from "./workers";

/**
 * Stacks start until their texts add up to this, and a larger one runs alone. Once every thread has work,
 * a further local stack only hides a short wait, which is worth less memory.
 */
const BYTES_IN_FLIGHT = { working: 128 * 2 ** 20, waiting: 32 * 2 ** 20 };

/** How long this thread works without a look at its events. A worker may be waiting for more stacks. */
const LONGEST_TURN_MS = { withWorkers: 1, alone: 20 };

export interface Controls {
  /** Stop after this many stacks with something to strip. */
  limit?: number;
  maxFailures?: number;
  /** Stacks in flight still finish. */
  signal?: AbortSignal;
  onOutcome?(outcome: Outcome, task: Task): void;
  onNote: Notify;
}

/** An outcome for each of the first tasks, in their order. The rest were not reached. */
export async function dispatch(
  job: Job,
  tasks: readonly Task[],
  choice: PaceChoice,
  controls: Controls,
): Promise<Outcome[]> {
  const pace = paceFor(job, tasks, choice);
  // A limit counts in the order of the stacks' names, which a sweep does not keep.
  const isLimited = (controls.limit ?? controls.maxFailures) !== undefined;
  if (job.mode !== "scan" || job.rules.verify || job.rules.rehearsal || isLimited)
    return handOut(job, tasks, pace, controls);

  const outcomes = new Array<Outcome | undefined>(tasks.length).fill(undefined);
  await sweepLocalStates(job, tasks, pace.threads, (index, outcome) => {
    controls.onOutcome?.((outcomes[index] = outcome), tasks[index] as Task);
  });
  const left = tasks.filter((_, index) => !outcomes[index]);
  const rest = left.length > 0 ? await handOut(job, left, paceFor(job, left, choice), controls) : [];
  let next = 0;
  return outcomes.map((outcome) => outcome ?? (rest[next++] as Outcome));
}

async function handOut(job: Job, tasks: readonly Task[], pace: Pace, controls: Controls): Promise<Outcome[]> {
  const { limit = Infinity, maxFailures = Infinity, signal } = controls;
  const outcomes: Outcome[] = [];
  const mode = await Mode.open(job, controls.onNote);
  const own = thisThread(mode, pace);
  const threads = [own];
  let [next, running, bytes, changed, failures] = [0, 0, 0, 0, 0];
  let wake = (): void => undefined;

  const mayStart = (task: Task): boolean =>
    !signal?.aborted &&
    failures < maxFailures &&
    changed + running < limit &&
    (running === 0 ||
      bytes + (task.size ?? 0) <=
        BYTES_IN_FLIGHT[pace.isRemote || running < 2 * pace.threads ? "working" : "waiting"]);

  async function start(thread: Thread, task: Task, index: number): Promise<void> {
    thread.free--;
    running++;
    bytes += task.size ?? 0;
    let outcome = await thread.run(task);
    // Under `ulimit -v`, a worker's core may start and then have no room to grow. This thread's came first.
    if (outcome.hitLimit && thread !== own) {
      outcome = await own.run(task);
      if (!outcome.hitLimit) thread.free = -Infinity;
    }
    outcomes[index] = outcome;
    thread.free++;
    running--;
    bytes -= task.size ?? 0;
    const { report, change } = outcome;
    if (report?.status === "failed") failures++;
    if (limit < Infinity && ("log" in job ? change === "written" : report && hasEdits(report))) changed++;
    controls.onOutcome?.(outcome, task);
    outcome.usage = undefined;
    wake();
  }

  // This thread's instance comes first, in case there is room for only a few.
  if ("rules" in job && pace.threads > 1) startCore();
  const onReady = (thread: Thread): void => {
    threads.unshift(thread);
    wake();
  };
  const workers = Array.from({ length: pace.threads - 1 }, () => startThread(job, pace, onReady));
  try {
    for (;;) {
      for (const thread of threads) {
        for (let task; thread.free > 0 && (task = tasks[next]) && mayStart(task);)
          void start(thread, task, next++);
      }
      if (running === 0) return outcomes;
      await new Promise<void>((resolve) => (wake = resolve));
    }
  } finally {
    for (const worker of workers) void worker.terminate();
    await mode.examiner?.close();
  }
}

function thisThread(mode: Mode, { lanes, threads }: Pace): Thread {
  const longestTurn = LONGEST_TURN_MS[threads > 1 ? "withWorkers" : "alone"];
  let yieldedAt = 0;
  return {
    free: lanes,
    async run(task) {
      // Reading a local file never yields, and workers' results, timers and signals need their turn.
      if (lanes > 1 || Date.now() - yieldedAt > longestTurn) {
        await new Promise(setImmediate);
        yieldedAt = Date.now();
      }
      return mode.run(task);
    },
  };
}
