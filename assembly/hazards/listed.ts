import { Fate, Item, items } from "../document/cursor";
import { json } from "../json/cursor";
import { failed } from "../memory/header";
import { pairEntries, readEntries } from "../strip/entries";

/** Marks those members of an object of inputs, the items from `first` on, that its `__defaults` lists. */
export function markListed(first: u32): void {
  const end = items.length;
  readEntries(json, first);
  if (!failed()) pairEntries(json, end);
  for (let index = end; index < items.length && !failed(); index++) {
    items.at(items.at(index).partner).fate = Fate.Kept;
  }
  items.length = end;
}

/** The provider filled it in, so it is for the verdict to judge, and the program does not set it. */
@inline export function isListed(member: Item): bool {
  return member.fate != Fate.Open;
}
