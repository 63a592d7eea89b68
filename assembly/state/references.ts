// Pulumi refuses a whole state in which a resource names another that does not come before it, or is there twice
// (`VerifyIntegrity` in its source).

import { Doubt, ResourceFlag } from "../../src/wasm/abi";
import { json } from "../json/cursor";
import { isOpener, skipSpace, skipString } from "../json/tokens";
import { failed } from "../memory/header";
import { Scratch, scratch } from "../memory/job";
import { byteAt, Char, lengthOf, sameText, Text } from "../memory/text";
import { Vector, Word } from "../memory/vector";
import { indexOf, intern } from "./intern";
import { Resource, resources } from "./resources";

@unmanaged
class Urn {
  name: Text;
  /** 1 once it has had a resource that is not due to be deleted. It may have only one. */
  isTaken: u32;
}

/** Those of the resources before the one being checked. */
const urns = changetype<Vector<Urn>>(scratch(Scratch.Urns));
const slots = changetype<Vector<Word>>(scratch(Scratch.UrnSlots));

/** The last dependency that was found. A property's is mostly the one that its resource has just named. */
let knownDependency: Text = 0;

export function checkReferences(): void {
  urns.length = slots.length = 0;
  knownDependency = 0;
  let knownParent: Text = 0;
  for (let index: u32 = 0; index < resources.length && !failed(); index++) {
    const resource = resources.at(index);
    // Neighbours mostly share their parent, whose name is long to hash.
    const lacksParent = !sameText(resource.parent, knownParent) && isMissing(resource.parent);
    if (!lacksParent) knownParent = resource.parent;
    let isBroken = lacksParent || resource.isRefused != 0 || lacksDependency(resource);
    const own = intern(urns, slots, resource.urn);
    if (!failed() && !(resource.flags & ResourceFlag.Deleted)) {
      if (urns.at(own).isTaken) isBroken = true;
      urns.at(own).isTaken = 1;
    }
    if (isBroken) resource.doubts |= Doubt.BrokenReference;
  }
}

function lacksDependency(resource: Resource): bool {
  return (
    namesMissing(resource.deletedWith) ||
    namesMissing(resource.dependencies) ||
    namesMissing(resource.replaceWith) ||
    (hasFilledList(resource.propertyDependencies, resource.propertyDependenciesEnd) &&
      namesMissing(resource.propertyDependencies))
  );
}

/** Most resources have only empty lists there. A bracket in a key costs no more than a closer look. */
@inline function hasFilledList(at: usize, end: usize): bool {
  for (; at < end; at += 16) {
    const opens = i8x16.eq(v128.load(at), i8x16.splat(<i8>Char.OpenBracket));
    const closes = i8x16.eq(v128.load(at, 1), i8x16.splat(<i8>Char.CloseBracket));
    const filled = i8x16.bitmask(v128.andnot(opens, closes));
    if (filled) return at + ctz(filled) < end;
  }
  return false;
}

/** Whether any string in a value, other than a key, names a missing resource. The first pass has checked the text. */
function namesMissing(at: usize): bool {
  let depth = 0;
  while (at) {
    const start = at;
    const char = byteAt(at);
    at = skipSpace(char == Char.Quote ? skipString(at) : at + 1);
    if (isOpener(char)) depth++;
    else if (char == Char.CloseBracket || char == Char.CloseBrace) depth--;
    else if (char == Char.Quote && byteAt(at) != Char.Colon) {
      const urn = json.text(start);
      if (!sameText(urn, knownDependency) && isMissing(urn)) return true;
      knownDependency = urn;
    }
    if (!depth) break;
  }
  return false;
}

function isMissing(urn: Text): bool {
  return lengthOf(urn) != 0 && indexOf(urns, slots, urn) < 0;
}
