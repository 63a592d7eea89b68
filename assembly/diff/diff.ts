// Pulumi's detailed diff of two values. docs/library.md has the rules.
//
// sets.ts, pairing.ts and rules.ts import this file back, because the diff is one recursion: to pair
// two set elements, or to call a change harmless, they diff the values inside.

import { isIgnoredHere } from "../pulumi/patterns";
import { AttributeFlag, ChangeKind } from "../../src/wasm/abi";
import { job } from "../memory/job";
import { enterIndex, enterKey, leave } from "../pulumi/path";
import { Attribute, Block, UNTYPED } from "../schema/records";
import { equal, findMember } from "../values/equal";
import { ABSENT, Variant, ValueNode } from "../values/node";
import { effective } from "../values/notes";
import { addChange, changes, dropChanges, foldChanges } from "./changes";
import { holdsForceNew, isHarmless, isNoInput } from "./rules";
import { diffSet } from "./sets";

/** What holds for everything inside a value. */
export const enum Context {
  Forced = 1,
  Harmless = 2,
  Secret = 4,
}

export function diffValue(before: ValueNode, after: ValueNode, type: Attribute, context: Context): void {
  if (equal(before, after, type) || isIgnoredHere()) return;
  if (before.secret || after.secret) context |= Context.Secret;
  if (type.has(AttributeFlag.ForceNew)) context |= Context.Forced;
  const variant = before.variant == after.variant ? after.variant : Variant.Absent;
  if (variant == Variant.Block) diffBlock(before, after, type.block!, context);
  else if (variant == Variant.Set) diffSet(before, after, type, context);
  else if (variant == Variant.List) diffList(before, after, type.element, context);
  else if (variant == Variant.Map) diffMap(before, after, type.element, context);
  else changeWhole(before, after, type, context);
}

/** Whether two values at the current path differ in more than harmless ways. It leaves no entry. */
export function differsReally(before: ValueNode, after: ValueNode, type: Attribute): bool {
  const first = changes.length;
  const realBefore = job.realChanges;
  diffValue(before, after, type, 0);
  const differs = job.realChanges != realBefore;
  dropChanges(first);
  job.realChanges = realBefore;
  return differs;
}

function changeWhole(before: ValueNode, after: ValueNode, type: Attribute, context: Context): void {
  const kind = before.isAbsent ? ChangeKind.Add : after.isAbsent ? ChangeKind.Delete : ChangeKind.Update;
  report(kind, context, holdsForceNew(before, type) || holdsForceNew(after, type));
}

function report(kind: ChangeKind, context: Context, holdsForced: bool): void {
  const isReal = !(context & Context.Harmless);
  if (isReal) job.realChanges++;
  addChange(kind, isReal && (holdsForced || (context & Context.Forced) != 0));
}

function diffBlock(before: ValueNode, after: ValueNode, block: Block, context: Context): void {
  for (let index: u32 = 0; index < block.count; index++) {
    const inOlds = before.child(index);
    const inNews = after.child(index);
    const attribute = block.attribute(index);
    if (inOlds == inNews || isNoInput(attribute, inNews)) continue;
    enterKey(attribute.name, attribute);
    const inner = isHarmless(attribute, inOlds, inNews) ? context | Context.Harmless : context;
    diffValue(effective(inOlds, attribute), effective(inNews, attribute), attribute, inner);
    leave();
  }
  // A provider cannot be replacing anything over a key that its complete schema lacks.
  if (block.complete) context |= Context.Harmless;
  diffMembers(before.child(block.count), after.child(block.count), UNTYPED, context, !job.oldsAreOutputs);
}

function diffMap(before: ValueNode, after: ValueNode, element: Attribute, context: Context): void {
  const first = changes.length;
  diffMembers(before, after, element, context, true);
  // A secret map's keys are as secret as its values.
  if (context & Context.Secret) foldChanges(first);
}

function diffMembers(
  before: ValueNode,
  after: ValueNode,
  element: Attribute,
  context: Context,
  deletes: bool,
): void {
  for (let index: u32 = 0; index < after.count; index++) {
    const member = after.child(index);
    enterKey(member.key, null);
    diffValue(findMember(before, member.key), member, element, context);
    leave();
  }
  for (let index: u32 = 0; deletes && index < before.count; index++) {
    const member = before.child(index);
    if (!findMember(after, member.key).isAbsent) continue;
    enterKey(member.key, null);
    diffValue(member, ABSENT, element, context);
    leave();
  }
}

function diffList(before: ValueNode, after: ValueNode, element: Attribute, context: Context): void {
  for (let index: u32 = 0; index < max(before.count, after.count); index++) {
    if (index >= before.count) changeElement(ChangeKind.Add, after, index, index, element, context);
    else if (index >= after.count) changeElement(ChangeKind.Delete, before, index, index, element, context);
    else {
      if (!after.flat) enterIndex(index);
      diffValue(before.child(index), after.child(index), element, context);
      if (!after.flat) leave();
    }
  }
}

/** Reports that an element came or went, under the index `shownAt`. Even a null one is a change. */
export function changeElement(
  kind: ChangeKind,
  sequence: ValueNode,
  index: u32,
  shownAt: u32,
  element: Attribute,
  context: Context,
): void {
  if (!sequence.flat) enterIndex(shownAt);
  const replaces = element.has(AttributeFlag.ForceNew) || holdsForceNew(sequence.child(index), element);
  if (!isIgnoredHere()) report(kind, context, replaces);
  if (!sequence.flat) leave();
}
