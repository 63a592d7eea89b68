// Turns plans into states, and states into inputs.

import type { Plain } from "../../planning/forms";
import type { Spec } from "../../planning/spec";
import { isOutputOnly } from "../../schema/resolve";
import { counterparts, grewFrom, sourcesOfPlan } from "../../planning/pairing";
import { holdsConfigured } from "../../planning/steps";
import { childrenOf, equal, mapChildren, type Path } from "../../planning/values";
import { UNKNOWN } from "../../pulumi/special-values";

/**
 * Puts the prior values back where a plan marked computed attributes unknown, so that the diff does not
 * count them as changes. `before` is the old inputs, or unknown where the host does not send them.
 */
export function settle(spec: Spec, planned: Plain, config: Plain, prior: Plain, before: Plain): Plain {
  if (planned === UNKNOWN && config == null) {
    const wasDeleted = before != null && spec.schema.optional && holdsConfigured(spec, prior);
    return wasDeleted ? planned : prior;
  }
  if (!spec.nested || prior == null) return planned;
  const { configOf, priorOf } = sourcesOfPlan(spec, planned, config, prior);
  const beforeOf = counterparts(spec, [planned], before, grewFrom);
  return mapChildren(spec, planned, (step, child, each) =>
    settle(child, each, configOf(step), priorOf(step), beforeOf(step)),
  );
}

export function withoutUnknowns(spec: Spec, value: Plain): Plain {
  if (value === UNKNOWN) return undefined;
  return mapChildren(spec, value, (_, child, each) => withoutUnknowns(child, each));
}

/** The least that a program must say to get this state: what an import proposes. */
export function inputsFor(spec: Spec, state: Plain): Plain {
  if (isOutputOnly(spec.schema)) return undefined;
  if (spec.default?.value !== undefined && equal(spec, state, spec.default.value)) return undefined;
  return spec.nested ? mapChildren(spec, state, (_, child, each) => inputsFor(child, each)) : state;
}

/** The attributes that change by taking their default. */
export function arrivingDefaults(
  spec: Spec,
  planned: Plain,
  config: Plain,
  prior: Plain,
  path: Path = [],
): [Path, Spec][] {
  if (config == null && spec.default) return equal(spec, planned, prior) ? [] : [[path, spec]];
  if (!spec.nested || prior == null) return [];
  const { configOf, priorOf } = sourcesOfPlan(spec, planned, config, prior);
  return childrenOf(spec, planned).flatMap(([step, child, each]) =>
    // A map's keys may be secret.
    arrivingDefaults(child, each, configOf(step), priorOf(step), [...path, spec.kind === "map" ? "*" : step]),
  );
}
