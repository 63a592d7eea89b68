// The second pass over a state, once the host has given each type its schema.

import { Kind } from "../cursor";
import { subject } from "../findings";
import { failed } from "../header";
import { json } from "../json/cursor";
import { skipPlain, skipSpace, skipString } from "../json/tokens";
import { DEFAULTS_KEY } from "../special";
import { byteAt, Char, spells } from "../text";
import { walk } from "../walk";
import { providers, Resource, resources, types } from "./resources";

/** The longest spelling of the key, with its quotes: every character as `\uXXXX`. */
const LONGEST_DEFAULTS_KEY: usize = 62;

export function walkResources(): void {
  for (let index: u32 = 0; index < types.length; index++) types.at(index).newer = 0;
  for (let index: u32 = 0; index < resources.length && !failed(); index++) {
    const resource = resources.at(index);
    if (resource.inputs) walkResource(resource, index);
  }
}

function walkResource(resource: Resource, index: u32): void {
  const type = types.at(resource.type);
  const schema = type.schema;
  if (!schema) {
    if (!type.unjudged) type.unjudged = <u32>listsDefaults(resource.inputs, resource.inputsEnd);
  } else if (providers.at(resource.provider).major > type.major) {
    type.newer++;
  } else {
    subject.index = index;
    subject.urn = resource.urn;
    subject.ignoreChanges = resource.ignoreChanges;
    subject.replaceOnChanges = resource.replaceOnChanges;
    walk(json, resource.inputs, schema.block!, 0, 0);
  }
}

/** Whether any object in this range has a `__defaults` with entries. It hops from string to string. */
function listsDefaults(at: usize, end: usize): bool {
  for (at = skipPlain(at); at < end; at = skipPlain(at)) {
    const start = at++;
    if (byteAt(start) != Char.Quote) continue;
    at = skipString(start);
    if (at - start > LONGEST_DEFAULTS_KEY || !spells(json.text(start), DEFAULTS_KEY)) continue;
    const colon = skipSpace(at);
    if (byteAt(colon) != Char.Colon) continue;
    const list = skipSpace(colon + 1);
    if (json.kind(list) == Kind.Array && byteAt(skipSpace(list + 1)) != Char.CloseBracket) return true;
  }
  return false;
}
