// Where the containers of one resource's inputs end. It serves a state that has no tape. Without
// this, each level of a walk would step through all the levels below it again.

import { job, Scratch, scratch } from "../memory/job";
import { Vector } from "../memory/vector";

/** A container has the slot for the 16 bytes in which it starts. A smaller one is quick to step through. */
const SLOT_SHIFT = 4;
const SMALLEST_NOTED: usize = 16;

@unmanaged
class Slot {
  start: usize;
  end: usize;
}

const slots = changetype<Vector<Slot>>(scratch(Scratch.NotedEnds));

/** Starts over, for the value from `start` to `end`. Containers elsewhere are not noted. */
export function expectContainers(start: usize, end: usize): void {
  slots.length = 0;
  job.notedStart = start;
  job.notedLength = slots.extend(<u32>((end - start) >> SLOT_SHIFT) + 1) ? end - start : 0;
}

@inline function slotFor(start: usize): Slot {
  return slots.at(<u32>((start - job.notedStart) >> SLOT_SHIFT));
}

@inline export function noteEnd(start: usize, end: usize): void {
  if (end - start < SMALLEST_NOTED || start - job.notedStart >= job.notedLength) return;
  slotFor(start).start = start;
  slotFor(start).end = end;
}

/** 0 if it was not noted, or an outer container has taken its slot. */
@inline export function notedEnd(start: usize): usize {
  return start - job.notedStart < job.notedLength && slotFor(start).start == start ? slotFor(start).end : 0;
}
