import { allocate, zero } from "./arena";

const SINK = memory.data(64, 8);

/**
 * A growable array of unmanaged records in the arena. Growing moves them, so hold an index, not a
 * record, across a `push`.
 */
@unmanaged
export class Vector<T> {
  data: usize;
  length: u32;
  capacity: u32;

  @inline at(index: u32): T {
    return changetype<T>(this.data + index * offsetof<T>());
  }

  /** Out of memory, the call fails and the record goes nowhere, so callers need no check. */
  @inline push(): T {
    if (this.length == this.capacity && !this.reserve(1)) return changetype<T>(SINK);
    return this.at(this.length++);
  }

  /** Appends records for the caller to fill, or returns false. */
  @inline grow(count: u32): bool {
    if (count > this.capacity - this.length && !this.reserve(count)) return false;
    this.length += count;
    return true;
  }

  /** Appends zeroed records, or returns false. */
  @inline extend(count: u32): bool {
    if (!this.grow(count)) return false;
    // Past the records lies spare room, or the zeros after the allocation.
    zero(changetype<usize>(this.at(this.length - count)), count * offsetof<T>());
    return true;
  }

  /** Makes room for this many more, or returns false. */
  reserve(count: u32): bool {
    const capacity = max<u64>(max<u64>(<u64>this.capacity * 2, 256), <u64>this.length + count);
    const data = allocate(capacity * offsetof<T>());
    if (!data) return false;
    if (this.length) memory.copy(data, this.data, this.length * offsetof<T>());
    this.data = data;
    this.capacity = <u32>capacity;
    return true;
  }
}

@unmanaged
export class Word {
  value: u32;
}
