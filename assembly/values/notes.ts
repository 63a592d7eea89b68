// What one diff, hash or merge check has worked out about an attribute. A note lies in the attribute's
// own record with the number of the round that wrote it, so that old notes need no clearing.
//
// This file and build.ts import each other, because they are one recursion: a block's hash depends on
// its attributes' defaults, and a default is itself a value to build.

import { json } from "../json/cursor";
import { Attribute } from "../schema/records";
import { buildAsItIs } from "./build";
import { ABSENT, Variant, ValueNode } from "./node";
import { round } from "./pool";

@inline function freshen(attribute: Attribute): void {
  if (attribute.noteRound == round) return;
  attribute.noteRound = round;
  attribute.noteDefault = attribute.noteLoose = 0;
}

/** The schema's default value, or ABSENT. */
@inline export function defaultOf(attribute: Attribute): ValueNode {
  if (!attribute.defaultValue) return ABSENT;
  freshen(attribute);
  if (!attribute.noteDefault) {
    attribute.noteDefault = changetype<usize>(buildAsItIs(json, attribute.defaultValue, attribute));
  }
  return changetype<ValueNode>(attribute.noteDefault);
}

/** What a provider sees for one child of a block. */
@inline export function effective(child: ValueNode, attribute: Attribute): ValueNode {
  return child.isAbsent || child.variant == Variant.Stale ? defaultOf(attribute) : child;
}

/** A loose attribute may differ between two set elements that are the same one. */
export function loosen(attribute: Attribute): void {
  freshen(attribute);
  attribute.noteLoose = 1;
}

@inline export function isLoose(attribute: Attribute): bool {
  return attribute.noteRound == round && attribute.noteLoose != 0;
}
