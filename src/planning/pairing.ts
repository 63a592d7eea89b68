// Finds, for each child of one value, the same child in another. A set's elements have no place or
// name, so they go by content.

import type { Node } from "./node";
import { childAt, childrenOf, equal, isNull, keyOf, type Step } from "./values";
import { UNKNOWN } from "./wire";

export type Match = (element: Node, wanted: unknown, candidate: unknown) => boolean;

/**
 * For each wanted element, the index of the first free candidate that matches. Each further version
 * of the wanted elements is another chance for those still unpaired.
 */
export function pairElements(
  element: Node,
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
function fingerprinter(element: Node, all: unknown[]): (value: unknown) => string {
  if (!element.nested) return (value) => keyOf(element, value);
  const isAlwaysKnown = (name: string) => all.every((each) => (childAt(each, name) ?? UNKNOWN) !== UNKNOWN);
  const telling = [...(element.members ?? [])].filter(
    ([name, member]) =>
      !member.nested && !member.schema.writeOnly && (!isFilledIn(member) || isAlwaysKnown(name)),
  );
  return (value) => telling.map(([name, member]) => keyOf(member, childAt(value, name))).join();
}

/** Its value in a state may be other than in the config. */
function isFilledIn({ schema, default: fallback }: Node): boolean {
  return Boolean(schema.computed || schema.writeOnly || fallback);
}

/** `later` is `earlier` with nothing changed but what a plan or a provider fills in. */
function grewInto(node: Node, earlier: unknown, later: unknown): boolean {
  if (node.schema.writeOnly || (isFilledIn(node) && (earlier == null || earlier === UNKNOWN))) return true;
  if (!node.nested || isNull(node, earlier) || isNull(node, later)) return equal(node, earlier, later);
  if (earlier === UNKNOWN || later === UNKNOWN) return earlier === later;
  const children = childrenOf(node, earlier);
  if (node.element && children.length !== childrenOf(node, later).length) return false;
  const find = counterparts(node, [earlier], later);
  return children.every(([step, child, each]) => grewInto(child, each, find(step)));
}

/** Looks up the child of `other` that belongs with each child of `versions[0]`. */
export function counterparts(
  node: Node,
  versions: readonly unknown[],
  other: unknown,
  matches?: Match,
): (step: Step) => unknown {
  if (node.kind !== "set" || !node.element || other === UNKNOWN) return (step) => childAt(other, step);
  const pairs = pairElements(node.element, versions, other, matches);
  return (step) => childAt(other, pairs[Number(step)] ?? -1);
}

/** For pairing a plan or a state with the config that it came from. */
export const grewFrom: Match = (node, later, earlier) => grewInto(node, earlier, later);

/** Looks up the config and the prior value of each child of a planned value. */
export function sourcesOfPlan(
  node: Node,
  planned: unknown,
  config: unknown,
  prior: unknown,
  inConfigOrder = false,
) {
  const configOf = inConfigOrder
    ? (step: Step) => childAt(config, step)
    : counterparts(node, [planned], config, grewFrom);
  // An element whose default has changed no longer matches its prior self, but its config does.
  const configs = Array.isArray(planned) ? planned.map((_, index) => configOf(index)) : undefined;
  return { configOf, priorOf: counterparts(node, [planned, configs], prior) };
}
