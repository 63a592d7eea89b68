// Steps 2 to 4. Up to here a plan has its config's order, sets included, so an element's config is
// the one at its index.

import { formatPath } from "../pulumi/property-paths";
import type { Diagnostics } from "./diagnostics";
import type { Node } from "./node";
import { childAt, mapChildren, mapChildrenInTurn, type Path } from "./values";
import { UNKNOWN } from "./wire";

/** A default is taken whole: the defaults of the attributes inside it do not apply. */
export async function applyDefaults(
  node: Node,
  plan: unknown,
  config: unknown,
  path: Path,
  diagnostics: Diagnostics,
): Promise<unknown> {
  if (config == null && node.default) return resolveDefault(node, path, diagnostics);
  if (!node.nested) return plan;
  return mapChildrenInTurn(node, plan, (step, child, each) =>
    applyDefaults(child, each, childAt(config, step), [...path, step], diagnostics),
  );
}

export async function resolveDefault(node: Node, path: Path, diagnostics: Diagnostics): Promise<unknown> {
  const request = { path: formatPath(path) };
  const response = await diagnostics.call("the default", path, () => node.default?.resolve(request));
  return diagnostics.accept("the default", node, response?.value, path);
}

export function nullWriteOnly(node: Node, plan: unknown): unknown {
  if (node.schema.writeOnly) return undefined;
  return node.nested ? mapChildren(node, plan, (_, child, each) => nullWriteOnly(child, each)) : plan;
}

/** As in the Framework, an element of a configured set keeps the values that step 1 found for it. */
export function markUnknown(node: Node, plan: unknown, config: unknown, inSet = false): unknown {
  if (config == null && node.schema.computed && !node.default) return inSet ? (plan ?? UNKNOWN) : UNKNOWN;
  if (!node.nested) return plan;
  const inside = inSet || (node.kind === "set" && config != null);
  return mapChildren(node, plan, (step, child, each) =>
    markUnknown(child, each, childAt(config, step), inside),
  );
}
