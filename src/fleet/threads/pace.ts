import { availableParallelism } from "node:os";
import { routeOf } from "../../backends/store";
import { hasPassphrases } from "../../keys/passphrases";
import type { Job, Task } from "../types";

/** A worker takes about as long to start as this many stacks, or bytes, take to scan. */
const WORTH_A_THREAD = { stacks: 100, bytes: 64 * 2 ** 20 };
/**
 * At first V8 compiles each thread's code on a second core, for about as long as this many bytes take to scan.
 * A thread that has no core to spare for that slows the others down, unless there is more work than this.
 */
const WORTH_A_CROWDED_THREAD_BYTES = 512 * 2 ** 20;
const MOST_THREADS = 8;
const LONGEST_QUEUE = 63;

/** Stacks in flight: enough to share a disk's flushes, and to hide the waits for an object store and for the Pulumi CLI. */
const IN_FLIGHT = { writing: 64, objects: 128, pulumi: 4, rehearsing: 4 };

export interface Pace {
  /** This one included. */
  threads: number;
  /** How many stacks each thread has in flight. */
  lanes: number;
  /** How many more wait at a worker, so that it never waits for this thread. */
  queue: number;
  /** The states are in an object store. */
  isRemote: boolean;
}

export interface PaceChoice {
  threads?: number;
  concurrency?: number;
  maxFailures?: number;
}

export function paceFor(job: Job, tasks: readonly Task[], chosen: PaceChoice): Pace {
  const isRemote = tasks.some(({ address }) => routeOf(address) === "objects");
  let waits = "log" in job ? IN_FLIGHT.writing : undefined;
  if (isRemote) waits = IN_FLIGHT.objects;
  if (tasks.some(({ address }) => address.kind === "pulumi")) waits = IN_FLIGHT.pulumi;
  const rules = "rules" in job ? job.rules : undefined;
  const concurrency = chosen.concurrency ?? (rules?.rehearsal ? IN_FLIGHT.rehearsing : waits);
  // Standard streams and inherited pipes belong to the main thread, and the CLI is a process of its own.
  const mainOnly = tasks.some(
    ({ size, error, address }) => size === undefined && !error && address.kind !== "backend",
  );
  // Each thread would start its own plugins.
  const wanted =
    mainOnly || rules?.verify || rules?.rehearsal
      ? 1
      : (chosen.threads ?? usefulThreads(tasks, waits !== undefined));
  const threads = Math.max(1, Math.min(wanted, tasks.length, concurrency ?? Infinity));
  if (concurrency === undefined)
    return { threads, lanes: 1, queue: queueFor(tasks, threads, chosen), isRemote };
  // This thread is ready first, and must leave the others their share of a few slow stacks.
  const share = Math.ceil(tasks.length / threads) || 1;
  return { threads, lanes: Math.min(Math.floor(concurrency / threads), share), queue: 0, isRemote };
}

/** A long queue lets many stacks share a message. It stays a small part of the work, so that threads end together. */
function queueFor(tasks: readonly Task[], threads: number, { maxFailures = Infinity }: PaceChoice): number {
  // Any stack may then need half a second for its key.
  if (hasPassphrases()) return 1;
  return Math.min(LONGEST_QUEUE, maxFailures, Math.ceil(tasks.length / threads / 16));
}

/** A thread that `waits` for a disk or a server leaves its core to others. */
function usefulThreads(tasks: readonly Task[], waits: boolean): number {
  const bytes = tasks.reduce((total, { size = 0 }) => total + size, 0);
  const cores = availableParallelism();
  const derivesKeys = hasPassphrases();
  const worth = 1 + tasks.length / (derivesKeys ? 8 : WORTH_A_THREAD.stacks) + bytes / WORTH_A_THREAD.bytes;
  const room = waits || derivesKeys ? cores : Math.ceil(cores / 2) + bytes / WORTH_A_CROWDED_THREAD_BYTES;
  return Math.floor(Math.min(worth, room, cores, MOST_THREADS));
}
