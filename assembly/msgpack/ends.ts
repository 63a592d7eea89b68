// Where containers end, noted while a document is checked. msgpack gives only their counts, so
// without this each level of a walk would step through all the levels below it again.

import { allocate, zero } from "../arena";

/** A container has the slot for the 16 bytes in which it starts. A smaller one is quick to step through. */
const SLOT_SHIFT = 4;
const SMALLEST_NOTED: usize = 16;

@unmanaged
class Slot {
  start: usize;
  end: usize;
}

let slots: usize = 0;
let firstByte: usize = 0;

/** Makes room for the document from `start` to `end`. Out of memory, the call fails. */
export function expectContainers(start: usize, end: usize): void {
  const size = (((end - start) >> SLOT_SHIFT) + 1) * offsetof<Slot>();
  slots = allocate(size);
  firstByte = start;
  if (slots) zero(slots, size);
}

@inline function slotFor(start: usize): Slot {
  return changetype<Slot>(slots + ((start - firstByte) >> SLOT_SHIFT) * offsetof<Slot>());
}

@inline export function noteEnd(start: usize, end: usize): void {
  if (end - start < SMALLEST_NOTED) return;
  slotFor(start).start = start;
  slotFor(start).end = end;
}

/** 0 if it was not noted, or an outer container has taken its slot. */
@inline export function notedEnd(start: usize): usize {
  return slotFor(start).start == start ? slotFor(start).end : 0;
}
