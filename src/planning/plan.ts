import { DestaleError } from "../base/errors";
import { isRecord } from "../base/objects";
import type { Catalog } from "../schema/catalog";
import { Diagnostics } from "./diagnostics";
import { applyDefaults, markUnknown, nullWriteOnly } from "./fill";
import { Modification } from "./modify";
import { type Node, resourceNode } from "./node";
import { propose } from "./propose";
import { read } from "./read";
import { keepSecrets } from "./secrets";
import type { PlanResult } from "./types";
import { distinct, equal } from "./values";
import { opened, type Values } from "./wire";

/** `engine.plan`. `config` is undefined on destroy and `prior` on create. Both are in wire form. */
export async function planResource(
  catalog: Catalog,
  type: string,
  config: object | null | undefined,
  prior?: object | null,
): Promise<PlanResult> {
  const root = nodeOfType(catalog, type);
  expectObject("config", config);
  expectObject("prior state", prior);
  const { planned, requiresReplace, diagnostics } = await plan(root, config, prior);
  return { planned: keepSecrets(root, planned, config, prior) as Values, requiresReplace, diagnostics };
}

export function nodeOfType(catalog: Catalog, type: string): Node {
  const entry = catalog.find(type);
  if (!entry) throw new DestaleError("invalid-value", `the schema has no resource type "${type}"`);
  return resourceNode(entry.resource, entry.schema.complete ?? false);
}

export function expectObject(what: string, value: unknown): void {
  if (value == null || isRecord(opened(value))) return;
  throw new DestaleError("invalid-value", `the ${what} must be an object`);
}

/** A plan in plain values. */
export interface Plan extends PlanResult {
  /** Step 4 found a difference, and marked the computed attributes unknown. */
  marked: boolean;
}

export async function plan(root: Node, wireConfig: unknown, wirePrior: unknown): Promise<Plan> {
  const diagnostics = new Diagnostics(root, wireConfig);
  const modification = new Modification(diagnostics);
  const config = distinct(root, read(root, wireConfig, diagnostics.error)) as Values | undefined;
  // A state outlives its schema, so what no longer fits is dropped without a word.
  const state = read(root, wirePrior) as Values | undefined;

  let planned: unknown;
  let marked = false;
  if (config && diagnostics.errors === 0) {
    planned = propose(root, config, state);
    planned = await applyDefaults(root, planned, config, [], diagnostics);
    planned = nullWriteOnly(root, planned);
    marked = diagnostics.errors === 0 && !equal(root, planned, state);
    if (marked) planned = markUnknown(root, planned, config);
    planned = await modification.attributes(root, { config, state, plan: planned as Values });
  }
  planned = await modification.resource(root, { config, state, plan: planned as Values | undefined });
  return {
    planned: distinct(root, planned) as Values | undefined,
    requiresReplace: [...modification.replaced].sort(),
    diagnostics: diagnostics.all,
    marked,
  };
}
