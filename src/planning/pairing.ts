// Finds, for each child of one value, the same child in another. A set's elements have no place or
// name, so they go by content.

import type { Spec } from "./spec";
import { childAt, childrenOf, equal, isNull, keyOf, type Step } from "./values";
import { UNKNOWN } from "./wire";

export type Match = (element: Spec, wanted: unknown, candidate: unknown) => boolean;

/**
 * For each wanted element, the index of the first free candidate that matches. Each further version
 * of the wanted elements is another chance for those still unpaired.
 */
export function pairElements(
  element: Spec,
  versions: readonly unknown[],
  candidates: unknown,
  matches: Match = grewInto,
): (number | undefined)[] {
  const pairs: (number | undefined)[] = [];
  if (!Array.isArray(candidates)) return pairs;
  const fingerprint = fingerprinter(element, [...versions, candidates].filter(Array.isArray).flat());
  const free = new Map<string, number[]>();
  candidates.forEach((candidate, index) => {
    const key = fingerprint(candidate);
    if (!free.get(key)?.push(index)) free.set(key, [index]);
  });
  for (const version of versions) {
    if (!Array.isArray(version)) continue;
    version.forEach((wanted, index) => {
      if (pairs[index] !== undefined) return;
      const alike = free.get(fingerprint(wanted)) ?? [];
      const found = alike.findIndex((each) => matches(element, wanted, candidates[each]));
      if (found >= 0) pairs[index] = alike.splice(found, 1)[0];
    });
  }
  return pairs;
}

/** Gives what any two matching elements share, so that a large set is not compared pair by pair. */
function fingerprinter(element: Spec, all: unknown[]): (value: unknown) => string {
  if (!element.nested) return (value) => keyOf(element, value);
  const isAlwaysKnown = (name: string) => all.every((each) => (childAt(each, name) ?? UNKNOWN) !== UNKNOWN);
  const telling = [...(element.members ?? [])].filter(
    ([name, member]) =>
      !member.nested && !member.schema.writeOnly && (!isFilledIn(member) || isAlwaysKnown(name)),
  );
  return (value) => telling.map(([name, member]) => keyOf(member, childAt(value, name))).join();
}

/** Its value in a state may be other than in the config. */
function isFilledIn({ schema, default: fallback }: Spec): boolean {
  return Boolean(schema.computed || schema.writeOnly || fallback);
}

/** `later` is `earlier` with nothing changed but what a plan or a provider fills in. */
function grewInto(spec: Spec, earlier: unknown, later: unknown): boolean {
  if (spec.schema.writeOnly || (isFilledIn(spec) && (earlier == null || earlier === UNKNOWN))) return true;
  if (!spec.nested || isNull(spec, earlier) || isNull(spec, later)) return equal(spec, earlier, later);
  if (earlier === UNKNOWN || later === UNKNOWN) return earlier === later;
  const children = childrenOf(spec, earlier);
  if (spec.element && children.length !== childrenOf(spec, later).length) return false;
  const find = counterparts(spec, [earlier], later);
  return children.every(([step, child, each]) => grewInto(child, each, find(step)));
}

/** Looks up the child of `other` that belongs with each child of `versions[0]`. */
export function counterparts(
  spec: Spec,
  versions: readonly unknown[],
  other: unknown,
  matches?: Match,
): (step: Step) => unknown {
  if (spec.kind !== "set" || !spec.element || other === UNKNOWN) return (step) => childAt(other, step);
  const pairs = pairElements(spec.element, versions, other, matches);
  return (step) => childAt(other, pairs[Number(step)] ?? -1);
}

/** For pairing a plan or a state with the config that it came from. */
export const grewFrom: Match = (spec, later, earlier) => grewInto(spec, earlier, later);

/** Looks up the config and the prior value of each child of a planned value. */
export function sourcesOfPlan(
  spec: Spec,
  planned: unknown,
  config: unknown,
  prior: unknown,
  inConfigOrder = false,
) {
  const configOf = inConfigOrder
    ? (step: Step) => childAt(config, step)
    : counterparts(spec, [planned], config, grewFrom);
  // An element whose default has changed no longer matches its prior self, but its config does.
  const configs = Array.isArray(planned) ? planned.map((_, index) => configOf(index)) : undefined;
  return { configOf, priorOf: counterparts(spec, [planned, configs], prior) };
}
