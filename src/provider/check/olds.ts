// Finds the stored object that an object of the new inputs continues.

import { isRecord, mapMembers, withMembers } from "../../base/objects";
import { opened, type Wire } from "../../planning/forms";
import { type Spec, UNLISTED } from "../../planning/spec";
import { pairElements } from "../../planning/pairing";
import { read, reshaped } from "../../planning/read";
import { wireChild } from "../../planning/secrets";
import { childAt, mapChildren, type Step } from "../../planning/values";
import { DEFAULTS_KEY, isSigned } from "../../pulumi/special-values";

/** Undefined when the object has no list, which is not the same as an empty one. */
export function defaultsIn(object: Wire): Wire[] | undefined {
  const list = opened(childAt(opened(object), DEFAULTS_KEY));
  return Array.isArray(list) ? list : undefined;
}

/** A set's elements are paired by what the program set in them, and never by position. */
export function oldElements(spec: Spec, news: Wire, olds: Wire): (step: Step) => Wire {
  if (spec.kind !== "set" || !spec.element) return (step) => wireChild(spec, olds, step);
  const given = (wire: Wire) => read(spec, withoutListed(spec, wire));
  const pairs = pairElements(spec.element, [given(news)], given(olds));
  return (step) => wireChild(spec, olds, pairs[Number(step)] ?? -1);
}

/** What the program set: all but the keys that a `__defaults` lists. */
export function withoutListed(spec: Spec, wire: Wire): Wire {
  const value = reshaped(spec, opened(wire));
  if (!spec.nested || isSigned(value)) return value;
  if (!spec.members) return mapChildren(spec, value, (_, element, each) => withoutListed(element, each));
  if (!isRecord(value)) return value;
  const listed = defaultsIn(value);
  const given = withMembers(value, (key) => !listed?.includes(key));
  return mapMembers(given, (each, key) => withoutListed(spec.members?.get(key) ?? UNLISTED, each));
}
