import { Text } from "../memory/text";
import { Scratch, scratch } from "../memory/job";
import { Vector } from "../memory/vector";

export const enum DataKind {
  Null,
  Bool,
  Number,
  String,
  /** `isContainer` needs these two side by side. */
  Array,
  Object,
  /** msgpack's binary and extension values. */
  Opaque,
}

@inline export function isContainer(kind: DataKind): bool {
  return <u32>(kind - DataKind.Array) < 2;
}

export const enum Fate {
  Open,
  Kept,
  /** Due to go, but the host said no. */
  Vetoed,
  Removed,
}

/** An element of an array or a member of an object. */
@unmanaged
export class Item {
  /** 0 in an array, and for a msgpack key that is not a string. */
  key: Text;
  start: usize;
  value: usize;
  end: usize;
  hash: u32;
  /** The index of the item that this one is paired with. */
  partner: u32;
  fate: Fate;

  @inline get next(): Item {
    return changetype<Item>(changetype<usize>(this) + offsetof<Item>());
  }

  @inline get removed(): bool {
    return this.fate == Fate.Removed;
  }
}

/** The items of the containers being visited, innermost last. A visit pops its own. */
export const items = changetype<Vector<Item>>(scratch(Scratch.Items));

@inline export function pushItem(key: Text, start: usize, value: usize, end: usize): void {
  const item = items.push();
  item.key = key;
  item.start = start;
  item.value = value;
  item.end = end;
  item.fate = Fate.Open;
}

/**
 * What the walk needs from an encoding. A value is the address of its first byte in a document
 * that has been checked. Code takes the cursor as a type parameter, so each encoding gets its own
 * compiled copy and no call is virtual.
 */
export interface Cursor {
  /** Whether a secret may hold its value as JSON inside a string. */
  readonly hasTextSecrets: bool;
  kind(at: usize): DataKind;
  isTrue(at: usize): bool;
  number(at: usize): f64;
  text(at: usize): Text;
  /** The address after a value. */
  end(at: usize): usize;
  /** Pushes the items of an array or an object. */
  read(at: usize): void;
  /** Emits the edit, if any, that a container needs before it loses items. */
  resize(container: usize, kept: u32): void;
  /** Emits the edit that removes one of items `first` to `end`, none of which stays from `tail` on. */
  cut(container: usize, index: u32, first: u32, tail: u32, end: u32): void;
}
