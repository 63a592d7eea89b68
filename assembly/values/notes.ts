// What one job has worked out about an attribute. It lies in the attribute's own record, stamped
// with the job, so that nothing has to be cleared.

import { json } from "../json/cursor";
import { Attribute } from "../schema";
import { buildAsItIs } from "./build";
import { ABSENT, Form, Node } from "./node";
import { job } from "./pool";

@inline function freshen(attribute: Attribute): void {
  if (attribute.noteJob == job) return;
  attribute.noteJob = job;
  attribute.noteDefault = attribute.noteLoose = 0;
}

/** The schema's default value, or ABSENT. */
@inline export function defaultOf(attribute: Attribute): Node {
  if (!attribute.defaultValue) return ABSENT;
  freshen(attribute);
  if (!attribute.noteDefault) {
    attribute.noteDefault = changetype<usize>(buildAsItIs(json, attribute.defaultValue, attribute));
  }
  return changetype<Node>(attribute.noteDefault);
}

/** What a provider sees for one child of a block. */
@inline export function effective(child: Node, attribute: Attribute): Node {
  return child.isAbsent || child.form == Form.Stale ? defaultOf(attribute) : child;
}

/** A loose attribute may differ between two set elements that are the same one. */
export function loosen(attribute: Attribute): void {
  freshen(attribute);
  attribute.noteLoose = 1;
}

@inline export function isLoose(attribute: Attribute): bool {
  return attribute.noteJob == job && attribute.noteLoose != 0;
}
