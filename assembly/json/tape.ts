// Where each value of a state's inputs and outputs lies. The first pass notes it while it checks them, so that
// the second pass can list a container's items without reading its text again.

import { MAX_DEPTH, CoreStatus } from "../../src/wasm/abi";
import { allocate } from "../memory/arena";
import { fail } from "../memory/header";
import { job, Scratch, scratch } from "../memory/job";
import { byteAt, Char, startOf, Text, textAt } from "../memory/text";
import { Vector, Word } from "../memory/vector";
import { readContainer } from "./containers";
import { unescape } from "./escapes";
import { closerOf, skipInput, skipValue } from "./scanner";
import { finishString, isOpener, skipColon, skipPlain, skipScalar, skipSpace, skipString } from "./tokens";

/** A larger state's tape would leave the caches, and cost more in fresh pages than it saves. */
const LARGEST_TAPED: usize = 4 << 20;
/** Few states have more values than one in this many bytes. One that does goes without a tape. */
const BYTES_PER_VALUE: usize = 16;
const SLOT_BYTES: usize = 16;

/** One value. Those inside it follow at once, in the order of the text. */
@unmanaged
class Entry {
  key: Text;
  start: usize;
  value: usize;
  end: usize;
  /** How many entries it takes, with those inside it. While it is being read, the index of the container around it. */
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

/** The key of a signature starts with `4`, as few others do. */
@inline export function mayBeSignatureKey(key: Text): bool {
  return byteAt(startOf(key)) == Char.Zero + 4;
}

/** As `skipValue`, and puts the value on the tape. If the tape fills up, the whole state goes without one. */
export function recordValue(value: usize, outerDepth: u32): usize {
  let at = value;
  let depth = outerDepth;
  let closer = 0;
  let container: u32 = 0;
  // The index of the last entry that is not a string, or that may be a signature.
  let lastNonString: u32 = 0;
  for (let index = tape.length; index < tape.capacity; index++) {
    const entry = tape.at(index);
    entry.start = at;
    let key: Text = 0;
    if (closer == Char.CloseBrace) {
      if (byteAt(at) != Char.Quote) return fail(CoreStatus.ExpectedKey, at);
      const first = at + 1;
      at = skipPlain(first);
      if (byteAt(at) == Char.Quote) key = textAt(first, at++ - first);
      else if ((at = finishString(at))) key = unescape(first, at - 1);
      if (mayBeSignatureKey(key)) lastNonString = index;
      at = skipColon(at);
    }
    entry.key = key;
    entry.value = at;
    entry.span = entry.holdsOnlyStrings = 1;
    const char = byteAt(at);
    if (char == Char.Quote) {
      at = skipString(at);
    } else if (isOpener(char)) {
      if (depth >= <u32>MAX_DEPTH) return fail(CoreStatus.TooDeep, at);
      slotFor(at).value = lastNonString = index;
      at = skipSpace(at + 1);
      if (byteAt(at) != closerOf(char)) {
        entry.span = container;
        container = index;
        closer = closerOf(char);
        depth++;
        continue;
      }
      at++;
    } else {
      lastNonString = index;
      at = skipScalar(at);
    }
    entry.end = at;
    while (true) {
      if (depth == outerDepth) {
        tape.length = index + 1;
        return at;
      }
      if (byteAt(at) == Char.Comma) break;
      at = skipSpace(at);
      if (byteAt(at) == Char.Comma) break;
      if (byteAt(at) != closer) return fail(CoreStatus.ExpectedComma, at);
      const closed = tape.at(container);
      const outer = closed.span;
      closed.end = ++at;
      closed.span = index + 1 - container;
      closed.holdsOnlyStrings = <u32>(lastNonString == container);
      container = outer;
      closer = closerOf(byteAt(tape.at(outer).value));
      depth--;
    }
    at = skipSpace(at + 1);
  }
  job.tapeSlots = 0;
  return skipValue(value, outerDepth);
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
