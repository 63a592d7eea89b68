// Where the containers of one resource's inputs end. Neither encoding says so at their start, and
// without this each level of a walk would step through all the levels below it again.

import { Vector, VECTOR_BYTES } from "../memory/vector";

/** A container has the slot for the 16 bytes in which it starts. A smaller one is quick to step through. */
const SLOT_SHIFT = 4;
const SMALLEST_NOTED: usize = 16;

@unmanaged
class Slot {
  start: usize;
  end: usize;
}

const slots = changetype<Vector<Slot>>(memory.data(VECTOR_BYTES));
let firstByte: usize = 0;
let span: usize = 0;

/** For when the arena is released. */
export function forgetEnds(): void {
  slots.forget();
  span = 0;
}

/** Starts over, for the value from `start` to `end`. Containers elsewhere are not noted. */
export function expectContainers(start: usize, end: usize): void {
  slots.length = 0;
  firstByte = start;
  span = slots.extend(<u32>((end - start) >> SLOT_SHIFT) + 1) ? end - start : 0;
}

@inline function slotFor(start: usize): Slot {
  return slots.at(<u32>((start - firstByte) >> SLOT_SHIFT));
}

@inline export function noteEnd(start: usize, end: usize): void {
  if (end - start < SMALLEST_NOTED || start - firstByte >= span) return;
  slotFor(start).start = start;
  slotFor(start).end = end;
}

/** 0 if it was not noted, or an outer container has taken its slot. */
@inline export function notedEnd(start: usize): usize {
  return start - firstByte < span && slotFor(start).start == start ? slotFor(start).end : 0;
}
