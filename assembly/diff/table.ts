import { slotCountFor } from "../values/node";
import { takeZeroed } from "../values/pool";

@unmanaged
export class Candidates {
  hash: u64;
  /** An element's index plus one on each side, or whatever its user puts there. */
  inOlds: u32;
  inNews: u32;
}

/** A hash table in the pool, keyed by hashes alone. It only proposes pairs, so a collision is harmless. */
@unmanaged
export class Table {
  private mask: u32;

  /** Out of memory, the call fails and the table must not be used. */
  static withRoomFor(count: u32): Table {
    const table = changetype<Table>(takeZeroed((<u64>slotCountFor(count) + 1) * offsetof<Candidates>()));
    if (changetype<usize>(table)) table.mask = slotCountFor(count) - 1;
    return table;
  }

  candidatesFor(hash: u64): Candidates {
    hash |= 1;
    for (let slot = <u32>(hash >> 1); ; slot++) {
      const candidates = changetype<Candidates>(
        changetype<usize>(this) + ((slot & this.mask) + 1) * offsetof<Candidates>(),
      );
      if (!candidates.hash) candidates.hash = hash;
      if (candidates.hash == hash) return candidates;
    }
    return unreachable();
  }
}
