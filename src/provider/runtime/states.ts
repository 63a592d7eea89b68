// Turns plans into states, and states into inputs. All in plain values.

import { isOutputOnly, type Node } from "../../planning/node";
import { counterparts, grewFrom, sourcesOfPlan } from "../../planning/pairing";
import { holdsConfigured } from "../../planning/propose";
import { childrenOf, equal, mapChildren, type Path } from "../../planning/values";
import { UNKNOWN } from "../../planning/wire";

/**
 * Puts the prior values back where a plan marked computed attributes unknown: that they may change
 * is no change. `before` is the old inputs, or unknown where the host does not send them.
 */
export function settle(
  node: Node,
  planned: unknown,
  config: unknown,
  prior: unknown,
  before: unknown,
): unknown {
  if (planned === UNKNOWN && config == null) {
    const wasDeleted = before != null && node.schema.optional && holdsConfigured(node, prior);
    return wasDeleted ? planned : prior;
  }
  if (!node.nested || prior == null) return planned;
  const { configOf, priorOf } = sourcesOfPlan(node, planned, config, prior);
  const beforeOf = counterparts(node, [planned], before, grewFrom);
  return mapChildren(node, planned, (step, child, each) =>
    settle(child, each, configOf(step), priorOf(step), beforeOf(step)),
  );
}

export function withoutUnknowns(node: Node, value: unknown): unknown {
  if (value === UNKNOWN) return undefined;
  return mapChildren(node, value, (_, child, each) => withoutUnknowns(child, each));
}

/** The least that a program must say to get this state: what an import proposes. */
export function inputsFor(node: Node, state: unknown): unknown {
  if (isOutputOnly(node)) return undefined;
  if (node.default?.value !== undefined && equal(node, state, node.default.value)) return undefined;
  return node.nested ? mapChildren(node, state, (_, child, each) => inputsFor(child, each)) : state;
}

/** The attributes that change by taking their default. */
export function arrivingDefaults(
  node: Node,
  planned: unknown,
  config: unknown,
  prior: unknown,
  path: Path = [],
): [Path, Node][] {
  if (config == null && node.default) return equal(node, planned, prior) ? [] : [[path, node]];
  if (!node.nested || prior == null) return [];
  const { configOf, priorOf } = sourcesOfPlan(node, planned, config, prior);
  return childrenOf(node, planned).flatMap(([step, child, each]) =>
    // A map's keys may be secret.
    arrivingDefaults(child, each, configOf(step), priorOf(step), [...path, node.kind === "map" ? "*" : step]),
  );
}
