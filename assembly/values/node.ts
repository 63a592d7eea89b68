// Values in a normal form, whatever their encoding: secrets opened, names resolved, stale defaults
// set aside, and each with a hash that equal values share.

import { mix, Text } from "../memory/text";
import { take, takeZeroed } from "./pool";

export const enum Variant {
  Absent,
  Bool,
  Number,
  String,
  Unknown,
  /** Compared by its bytes alone. */
  Opaque,
  /** A set element that is still its msgpack bytes. Other bytes may yet mean the same. */
  Deferred,
  /** An asset, an archive or a reference. Its one child is what tells it from another. */
  Signed,
  /** A stripped value, its one child. It reads as absent. */
  Stale,
  List,
  Set,
  Map,
  /** A child for each attribute of the schema's block, then a Map of the keys that it lacks. */
  Block,
}

@unmanaged
export class ValueNode {
  hash: u64;
  /** A Text, the bits of a number, a boolean, or the count of a set's distinct elements. */
  content: u64;
  /** For a member of a map. */
  key: Text;
  private children: usize;
  count: u32;
  /** For an element of a set: the index of the first element that is equal to it. */
  twin: u32;
  variant: Variant;
  secret: bool;
  /** A list or set that came as its one element. */
  flat: bool;
  /** A set whose elements have been put in the order of their codes, which spoils its table. */
  sorted: bool;

  @inline child(index: u32): ValueNode {
    return load<ValueNode>(this.children + index * 4);
  }

  @inline setChild(index: u32, child: ValueNode): void {
    store<ValueNode>(this.children + index * 4, child);
  }

  @inline get isAbsent(): bool {
    return this.variant == Variant.Absent;
  }

  /** A set or a map has a hash table of child indexes, plus one, after its children. */
  @inline slot(hash: u32): usize {
    return this.children + (this.count + (hash & (slotCountFor(this.count) - 1))) * 4;
  }

  clearTable(): void {
    memory.fill(this.slot(0), 0, slotCountFor(this.count) * 4);
    this.content = 0;
  }

  /** Out of memory, the call fails and the node stays empty. */
  @inline makeRoom(count: u32): void {
    const hasTable = this.variant == Variant.Set || this.variant == Variant.Map;
    this.children = takeZeroed((<u64>count + (hasTable ? slotCountFor(count) : 0)) * 4);
    this.count = this.children ? count : 0;
  }
}

/** The bytes at address 0 are zero, and so read as an absent value. Nothing writes to it. */
export const ABSENT = changetype<ValueNode>(0);

const SINK = memory.data(offsetof<ValueNode>(), 16);

@inline export function slotCountFor(count: u32): u32 {
  return 4 << (31 - clz(count | 1));
}

/** Out of memory, the call fails and the node goes nowhere, so callers need no check. */
@inline export function newNode(variant: Variant, content: u64, contentHash: u64): ValueNode {
  const at = take(offsetof<ValueNode>());
  const node = changetype<ValueNode>(at ? at : SINK);
  node.hash = variant == Variant.Absent ? 0 : mix(contentHash, variant);
  node.content = content;
  node.count = 0;
  node.variant = variant;
  node.secret = node.flat = node.sorted = false;
  return node;
}

@inline export function newContainer(variant: Variant, count: u32): ValueNode {
  const node = newNode(variant, 0, 0);
  node.makeRoom(count);
  return node;
}

export function wrap(variant: Variant, child: ValueNode): ValueNode {
  const node = newContainer(variant, 1);
  if (node.count) node.setChild(0, child);
  node.hash = mix(node.hash, child.hash);
  return node;
}
