// Step 1, which is Terraform's and not the Framework's: the config, with the prior value wherever a
// computed attribute is null.

import { isRecord } from "../base/objects";
import { type Node, UNLISTED } from "./node";
import { counterparts } from "./pairing";
import { childAt, childrenOf, equal, isNull, mapChildren } from "./values";
import { UNKNOWN } from "./wire";

export function propose(node: Node, config: unknown, prior: unknown): unknown {
  if (config == null && node.schema.computed) {
    return node.schema.optional && holdsConfigured(node, prior) ? undefined : prior;
  }
  if (!node.nested || prior == null) return config;
  const priorOf = counterparts(node, [config], prior, couldBePriorOf);
  const proposed = mapChildren(node, config, (step, child, each) => propose(child, each, priorOf(step)));
  if (!node.open || !isRecord(proposed)) return proposed;
  const unlisted = childrenOf(node, prior).filter(([, child]) => child === UNLISTED);
  return { ...Object.fromEntries(unlisted.map(([key, , each]) => [key, each])), ...proposed };
}

/** Only a config can have set an attribute that is not computed, so that config has been deleted. */
export function holdsConfigured(node: Node, prior: unknown): boolean {
  if (!node.nested) return false;
  return childrenOf(node, prior).some(
    ([, child, each]) =>
      each != null && ((node.members && !child.schema.computed) || holdsConfigured(child, each)),
  );
}

/** Terraform's test for set elements. It walks the prior value only, and never enters an inner set. */
function couldBePriorOf(node: Node, config: unknown, prior: unknown): boolean {
  if (equal(node, config, prior)) return true;
  if (node.kind === "set") return false;
  if (!node.nested) return config == null && Boolean(node.schema.computed || node.default);
  return childrenOf(node, prior).every(([step, child, each]) => {
    const reachable = node.members ? !isNull(node, config) : config === UNKNOWN || has(config, step);
    return reachable && couldBePriorOf(child, childAt(config, step), each);
  });
}

function has(collection: unknown, step: string | number): boolean {
  return typeof collection === "object" && collection !== null && Object.hasOwn(collection, step);
}
