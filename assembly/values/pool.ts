// Memory for the nodes of one diff, hash or merge check. Each starts over, so that a state with
// a million sets needs room for its largest alone.

import { allocate, zero } from "../memory/arena";
import { failed } from "../memory/header";
import { job } from "../memory/job";

const FIRST_CHUNK_BYTES = 32768;

/** Tells the present notes on a schema from older ones. Compiled types outlive a job, so this does too. */
export let round: u32 = 0;

export function startNodes(): void {
  job.poolNext = job.poolStart;
  round++;
}

/** Returns 0, and fails the call, when memory runs out. */
@inline export function take(size: u64): usize {
  size = (size + 15) & ~15;
  if (size > <u64>(job.poolEnd - job.poolNext) && !addChunk(size)) return 0;
  const start = job.poolNext;
  job.poolNext += <usize>size;
  return start;
}

@inline export function takeZeroed(size: u64): usize {
  const start = take(size);
  if (start) zero(start, <usize>size);
  return start;
}

function addChunk(needed: u64): bool {
  const size = max<u64>(
    needed,
    min<u64>(max<u64>(<u64>(job.poolEnd - job.poolStart) * 2, FIRST_CHUNK_BYTES), 1 << 26),
  );
  job.poolStart = job.poolNext = failed() ? 0 : allocate(size);
  job.poolEnd = job.poolStart ? job.poolStart + <usize>size : 0;
  return job.poolStart != 0;
}
