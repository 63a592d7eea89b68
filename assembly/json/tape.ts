// Where each value of a state's inputs and outputs lies. The first pass notes it while it checks them, so that
// the second pass can list a container's items without reading its text again.

import { MAX_DEPTH } from "../../src/wasm/abi";
import { allocate } from "../memory/arena";
import { failed } from "../memory/header";
import { job, Scratch, scratch } from "../memory/job";
import { byteAt, Char, startOf, Text } from "../memory/text";
import { Vector, Word } from "../memory/vector";
import { readContainer } from "./containers";
import { closerOf, skipInput } from "./scanner";
import { skipScalar, skipString } from "./tokens";

/** A larger state's tape would leave the caches, and cost more in fresh pages than it saves. */
const LARGEST_TAPED: usize = 4 << 20;
/** Few states have more values than one in this many bytes, so the tape seldom has to move. */
const BYTES_PER_VALUE: usize = 32;
const SLOT_BYTES: usize = 16;

/** One value. Those inside it follow at once, in the order of the text. */
@unmanaged
class Entry {
  key: Text;
  start: usize;
  value: usize;
  end: usize;
  /** How many entries it takes, with those inside it. */
  span: u32;
  /** Of a container. It is never set for a signed object, such as a secret. */
  holdsOnlyStrings: u32;

  @inline plus(count: u32): Entry {
    return changetype<Entry>(changetype<usize>(this) + count * offsetof<Entry>());
  }
}

const tape = changetype<Vector<Entry>>(scratch(Scratch.Tape));

export function startTape(): void {
  const length = job.documentEnd - job.documentStart;
  if (length > LARGEST_TAPED || !tape.reserve(<u32>(length / BYTES_PER_VALUE))) return;
  job.tapeSlots = allocate((length / SLOT_BYTES + 1) * offsetof<Word>());
}

@inline export function hasTape(): bool {
  return job.tapeSlots != 0;
}

/** Holds the index of the last container that starts in the same 16 bytes. If none does, it holds anything. */
@inline function slotFor(at: usize): Word {
  return changetype<Word>(job.tapeSlots + ((at - job.documentStart) / SLOT_BYTES) * offsetof<Word>());
}

/** The index of the last entry that is not a string, or that may be a signature. */
let lastNonString: u32 = 0;

@unmanaged
class Recorder {
  @inline readItem(key: Text, start: usize, value: usize, depth: u32): usize {
    const index = tape.length;
    const entry = pushEntry(key, start, value);
    const char = byteAt(value);
    const isString = char == Char.Quote;
    lastNonString = select<u32>(lastNonString, index, (<i32>isString) & (<i32>!mayBeSignatureKey(key)));
    if (isString) return (entry.end = skipString(value));
    if (char != Char.OpenBrace && char != Char.OpenBracket) return (entry.end = skipScalar(value));
    slotFor(value).value = index;
    if (byteAt(value + 1) == closerOf(char) && depth < <u32>MAX_DEPTH) return (entry.end = value + 2);
    return recordItems(index, value, depth);
  }
}

@inline function pushEntry(key: Text, start: usize, value: usize): Entry {
  const entry = tape.push();
  entry.key = key;
  entry.start = start;
  entry.value = value;
  entry.span = 1;
  entry.holdsOnlyStrings = 1;
  return entry;
}

/** The key of a signature starts with `4`, as few others do. */
@inline export function mayBeSignatureKey(key: Text): bool {
  return byteAt(startOf(key)) == Char.Zero + 4;
}

function recordItems(index: u32, container: usize, depth: u32): usize {
  const end = readContainer(changetype<Recorder>(0), container, depth);
  if (failed()) return 0;
  const entry = tape.at(index);
  entry.span = tape.length - index;
  entry.holdsOnlyStrings = <u32>(lastNonString == index);
  return (entry.end = end);
}

/** As `skipValue`, for an object, and puts it on the tape. */
@inline export function recordObject(at: usize, depth: u32): usize {
  const index = (slotFor(at).value = lastNonString = tape.length);
  pushEntry(0, at, at);
  return recordItems(index, at, depth);
}

@inline function entryOf(container: usize): Entry | null {
  if (!hasTape() || container - job.documentStart >= job.documentEnd - job.documentStart) return null;
  let index = slotFor(container).value;
  // Below zero, the index wraps around and ends the loop.
  while (index < tape.length) {
    const distance = tape.at(index).value - container;
    if (!distance) return tape.at(index);
    if (distance >= SLOT_BYTES) break;
    index--;
  }
  return null;
}

/** False too for a container that is not on the tape. */
export function holdsOnlyStrings(container: usize): bool {
  const entry = entryOf(container);
  return entry != null && entry.holdsOnlyStrings != 0;
}

export interface ItemVisitor {
  visitItem(key: Text, start: usize, value: usize, end: usize, holdsOnlyStrings: bool): void;
}

@unmanaged
class FromText<V> {
  @inline readItem(key: Text, start: usize, value: usize, depth: u32): usize {
    const end = skipInput(value, depth);
    changetype<V>(this).visitItem(key, start, value, end, false);
    return end;
  }
}

/** Hands the visitor each item of a container that has been checked, from the tape if it is there. */
@inline export function visitItems<V extends ItemVisitor>(visitor: V, at: usize): void {
  const container = entryOf(at);
  if (container) {
    const end = container.plus(container.span);
    for (let item = container.plus(1); item != end; item = item.plus(item.span)) {
      visitor.visitItem(item.key, item.start, item.value, item.end, item.holdsOnlyStrings != 0);
    }
  } else {
    readContainer(changetype<FromText<V>>(visitor), at, 0);
  }
}
