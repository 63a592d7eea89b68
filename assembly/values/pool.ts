// Memory for the nodes of one diff, hash or merge check. Each starts over, so that a state with
// a million sets needs room for its largest alone.

import { allocate, zero } from "../memory/arena";
import { failed } from "../memory/header";

const FIRST_CHUNK_BYTES = 32768;

let chunk: usize = 0;
let next: usize = 0;
let end: usize = 0;

/** Tells the present notes on a schema from older ones. Compiled types outlive a job, so this does too. */
export let round: u32 = 0;

export function startNodes(): void {
  next = chunk;
  round++;
}

/** For when the arena is released. */
export function forgetNodes(): void {
  chunk = next = end = 0;
}

/** Returns 0, and fails the call, when memory runs out. */
@inline export function take(size: u64): usize {
  size = (size + 15) & ~15;
  if (size > <u64>(end - next) && !addChunk(size)) return 0;
  const start = next;
  next += <usize>size;
  return start;
}

@inline export function takeZeroed(size: u64): usize {
  const start = take(size);
  if (start) zero(start, <usize>size);
  return start;
}

function addChunk(needed: u64): bool {
  const size = max<u64>(needed, min<u64>(max<u64>(<u64>(end - chunk) * 2, FIRST_CHUNK_BYTES), 1 << 26));
  chunk = next = failed() ? 0 : allocate(size);
  end = chunk ? chunk + <usize>size : 0;
  return chunk != 0;
}
