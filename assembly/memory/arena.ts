import { CoreStatus } from "../../src/wasm/abi";
import { fail } from "./header";

/** Zero bytes after each allocation: they end every text, and make a vector load at its end safe. */
const PADDING: u64 = 48;
const PAGE: u64 = 65536;
const LIMIT: u64 = 0xffff0000;

let floor: usize = (__heap_base + 15) & ~15;
let top: usize = floor;
/** The size of memory, as last seen. */
let available: u64 = 0;

/** Returns 0, and fails the call, when memory runs out. */
export function allocate(size: u64): usize {
  const start = top;
  const end = (<u64>start + size + PADDING + 15) & ~15;
  if (end > available && !growTo(end)) return fail(CoreStatus.OutOfMemory, 0);
  top = <usize>end;
  terminate(start + <usize>size);
  return start;
}

@inline export function terminate(end: usize): void {
  v128.store(end, i8x16.splat(0));
  v128.store(end, i8x16.splat(0), 16);
  v128.store(end, i8x16.splat(0), 32);
}

/** Zeroes in steps of sixteen bytes. `memory.fill` calls out of WebAssembly, which is slower for small sizes. */
@inline export function zero(start: usize, size: usize): void {
  for (let at = start; at < start + size; at += 16) v128.store(at, i8x16.splat(0));
}

function growTo(end: u64): bool {
  if (end > LIMIT) return false;
  const missing = <i32>((end + PAGE - 1) / PAGE) - memory.size();
  // Growing is slow and untouched pages are free, so ask for some to spare.
  if (missing > 0 && memory.grow(missing + 64 + (memory.size() >> 2)) < 0) memory.grow(missing);
  available = min(<u64>memory.size() * PAGE, LIMIT);
  return end <= available;
}

/** Makes everything allocated so far outlive `releaseAll`. */
export function keepAllocations(): void {
  floor = top;
}

export function releaseAll(): void {
  top = floor;
}
