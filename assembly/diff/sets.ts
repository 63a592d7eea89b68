import { AttributeFlag, ChangeKind } from "../../src/wasm/abi";
import { failed } from "../memory/header";
import { job } from "../memory/job";
import { enterIndex, leave } from "../pulumi/path";
import { Attribute } from "../schema/records";
import { ValueNode } from "../values/node";
import { changes, foldChanges, markReplacing } from "./changes";
import { readDifferences } from "./deferred";
import { changeElement, Context, diffValue } from "./diff";
import { OPEN, pairElements, SETTLED } from "./pairing";
import { holdsForceNew } from "./rules";

/** An added or edited element goes by its new index, and a deleted one by its old. */
export function diffSet(before: ValueNode, after: ValueNode, type: Attribute, context: Context): void {
  readDifferences(before, after, type.element);
  if (failed()) return;
  const pairs = pairElements(before, after, type.element);
  if (failed()) return;
  for (let index: u32 = 0; index < after.count; index++) {
    const partner = pairs.oldFor(index);
    if (partner == OPEN) changeElement(ChangeKind.Add, after, index, index, type.element, context);
    else if (partner == SETTLED) continue;
    else if (!diffPair(before.child(partner), after, index, type, context)) pairs.setOldFor(index, SETTLED);
  }
  for (let index: u32 = 0; index < before.count; index++) {
    if (pairs.isTaken(index)) continue;
    // A path can have only one entry. If an edited element is reported under this index, the deletion
    // takes the index that the edited element had before.
    let shownAt = index;
    while (shownAt < after.count && pairs.oldFor(shownAt) < SETTLED) shownAt = pairs.oldFor(shownAt);
    changeElement(ChangeKind.Delete, before, index, shownAt, type.element, context);
  }
}

/** Gives an edited element one entry: at what changed if that is one thing. Returns whether it did. */
function diffPair(old: ValueNode, set: ValueNode, index: u32, type: Attribute, context: Context): bool {
  const first = changes.length;
  const realBefore = job.realChanges;
  const edited = set.child(index);
  if (!set.flat) enterIndex(index);
  diffValue(old, edited, type.element, context);
  // To Terraform an edited element is a new one, in which every attribute has changed. With a hash
  // of the provider's own it may be the same element, and doubt never replaces.
  const isNew = job.realChanges != realBefore && !type.has(AttributeFlag.CustomHash);
  if (isNew && (holdsForceNew(old, type.element) || holdsForceNew(edited, type.element)))
    markReplacing(first);
  if (!set.flat) {
    if (changes.length > first + 1) foldChanges(first);
    leave();
  }
  return changes.length > first;
}
