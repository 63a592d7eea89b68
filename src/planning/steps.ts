// The steps of a plan, in their order. docs/providers.md lists them.
// Until the modifiers run, sets are in the config's order, so an element's config is the one at the same index.

import { isRecord } from "../base/objects";
import { formatPath } from "../pulumi/property-paths";
import { UNKNOWN } from "../pulumi/special-values";
import type { Diagnostics } from "./diagnostics";
import type { Plain, PlainObject } from "./forms";
import { counterparts, sourcesOfPlan } from "./pairing";
import { type Spec, UNLISTED } from "./spec";
import { childAt, childrenOf, equal, isNull, mapChildren, mapChildrenInTurn, type Path } from "./values";

/** As Terraform itself starts a plan: the config, with the prior value wherever a computed attribute is null. */
export function propose(spec: Spec, config: Plain, prior: Plain): Plain {
  if (config == null && spec.schema.computed) {
    return spec.schema.optional && holdsConfigured(spec, prior) ? undefined : prior;
  }
  if (!spec.nested || prior == null) return config;
  const priorOf = counterparts(spec, [config], prior, couldBePriorOf);
  const proposed = mapChildren(spec, config, (step, child, each) => propose(child, each, priorOf(step)));
  if (!spec.open || !isRecord(proposed)) return proposed;
  const unlisted = childrenOf(spec, prior).filter(([, child]) => child === UNLISTED);
  return { ...Object.fromEntries(unlisted.map(([key, , each]) => [key, each])), ...proposed };
}

/** Whether a prior value has an attribute that is not computed, and so must have come from a config. */
export function holdsConfigured(spec: Spec, prior: Plain): boolean {
  if (!spec.nested) return false;
  return childrenOf(spec, prior).some(
    ([, child, each]) =>
      each != null && ((spec.members && !child.schema.computed) || holdsConfigured(child, each)),
  );
}

/** Terraform's test for set elements. It walks the prior value only, and never enters an inner set. */
function couldBePriorOf(spec: Spec, config: Plain, prior: Plain): boolean {
  if (equal(spec, config, prior)) return true;
  if (spec.kind === "set") return false;
  if (!spec.nested) return config == null && Boolean(spec.schema.computed || spec.default);
  return childrenOf(spec, prior).every(([step, child, each]) => {
    const reachable = spec.members ? !isNull(spec, config) : config === UNKNOWN || has(config, step);
    return reachable && couldBePriorOf(child, childAt(config, step), each);
  });
}

function has(collection: Plain, step: string | number): boolean {
  return typeof collection === "object" && collection !== null && Object.hasOwn(collection, step);
}

/** A default is taken whole: the defaults of the attributes inside it do not apply. */
export async function applyDefaults(
  spec: Spec,
  plan: Plain,
  config: Plain,
  path: Path,
  diagnostics: Diagnostics,
): Promise<Plain> {
  if (config == null && spec.default) return resolveDefault(spec, path, diagnostics);
  if (!spec.nested) return plan;
  return mapChildrenInTurn(spec, plan, (step, child, each) =>
    applyDefaults(child, each, childAt(config, step), [...path, step], diagnostics),
  );
}

export async function resolveDefault(spec: Spec, path: Path, diagnostics: Diagnostics): Promise<Plain> {
  const request = { path: formatPath(path) };
  const response = await diagnostics.call("the default", path, () => spec.default?.resolve(request));
  return diagnostics.accept("the default", spec, response?.value, path);
}

export function nullWriteOnly(spec: Spec, plan: Plain): Plain {
  if (spec.schema.writeOnly) return undefined;
  return spec.nested ? mapChildren(spec, plan, (_, child, each) => nullWriteOnly(child, each)) : plan;
}

/** As in the Framework, an element of a configured set keeps the prior values that `propose` gave it. */
export function markUnknown(spec: Spec, plan: Plain, config: Plain, inSet = false): Plain {
  if (config == null && spec.schema.computed && !spec.default) return inSet ? (plan ?? UNKNOWN) : UNKNOWN;
  if (!spec.nested) return plan;
  const inside = inSet || (spec.kind === "set" && config != null);
  return mapChildren(spec, plan, (step, child, each) =>
    markUnknown(child, each, childAt(config, step), inside),
  );
}

/** Runs each attribute's plan modifiers, outside in, and adds to `replaced` the paths that need a new resource. */
export function runModifiers(
  root: Spec,
  whole: { config: PlainObject; state: PlainObject | undefined; plan: PlainObject },
  diagnostics: Diagnostics,
  replaced: Set<string>,
): Promise<Plain> {
  async function visit(spec: Spec, given: Plain, config: Plain, prior: Plain, steps: Path): Promise<Plain> {
    const configValue = isNull(spec, config) ? undefined : config;
    let planValue = given;
    for (const modifier of spec.modifiers) {
      if (diagnostics.errors > 0) break;
      const path = formatPath(steps);
      const changed = !equal(spec, planValue, prior);
      const request = { path, configValue, stateValue: prior, planValue, changed, ...whole };
      const response = await diagnostics.call("a plan modifier", steps, () => modifier.modify(request));
      if (response?.requiresReplace) replaced.add(path);
      if (response?.planValue === undefined) continue;
      planValue = diagnostics.accept("a plan modifier", spec, response.planValue, steps);
    }
    if (!spec.nested) return planValue;
    // A modifier may have put a set in another order than its config's.
    const { configOf, priorOf } = sourcesOfPlan(spec, planValue, config, prior, planValue === given);
    return mapChildrenInTurn(spec, planValue, (step, child, each) =>
      visit(child, each, configOf(step), priorOf(step), [...steps, step]),
    );
  }
  return visit(root, whole.plan, whole.config, whole.state, []);
}
