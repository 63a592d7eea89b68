// The engine applies `ignoreChanges` to stored inputs. Those know nothing of schema defaults or of
// drift, so it is applied here again, with the prior state.

import { isRecord } from "../../base/objects";
import { isOutputOnly, type Node } from "../../planning/node";
import { counterparts } from "../../planning/pairing";
import { mapChildren } from "../../planning/values";

const STEP = /\["((?:[^"\\]|\\.)*)"\]|\[([^\]]*)\]|([^.[]+)/g;

/** Takes the prior value at each of these property paths, where `*` is any key or index. */
export function withPriorAt(root: Node, value: unknown, prior: unknown, paths: readonly string[]): unknown {
  return paths.reduce((changed, path) => {
    const steps = [...path.matchAll(STEP)].map(
      ([, quoted, index, name]) => quoted?.replaceAll('\\"', '"') ?? index ?? name ?? "",
    );
    return steps.length > 0 ? restore(root, changed, prior, steps) : changed;
  }, value);
}

function restore(node: Node, value: unknown, prior: unknown, [wanted, ...rest]: string[]): unknown {
  if (node.schema.writeOnly || isOutputOnly(node)) return value;
  if (wanted === undefined) return prior;
  const isWanted = (step: string | number) => wanted === "*" || wanted === String(step);
  const priorOf = counterparts(node, [value], prior);

  if (node.members || Array.isArray(value)) {
    return mapChildren(node, value, (step, child, each) => {
      const isNewElement = !node.members && priorOf(step) === undefined;
      return isWanted(step) && !isNewElement ? restore(child, each, priorOf(step), rest) : each;
    });
  }
  // A map, whose ignored keys may come and go, as when something else tags the resource.
  if (!isRecord(value ?? {}) || !isRecord(prior ?? {})) return value;
  const entries = new Map(Object.entries(value ?? {}));
  for (const key of Object.keys({ ...(value as object), ...(prior as object) }).filter(isWanted)) {
    const restored = restore(node.element ?? node, entries.get(key), priorOf(key), rest);
    if (restored === undefined) entries.delete(key);
    else entries.set(key, restored);
  }
  const wasLeftOut = entries.size === 0 && (value == null || prior == null);
  return wasLeftOut ? undefined : Object.fromEntries(entries);
}
