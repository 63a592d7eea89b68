import { DestaleError } from "../base/errors";
import { isRecord } from "../base/objects";
import { fromOutside, opened, type Plain, type PlainObject, type Wire, type WireObject } from "./forms";
import type { Catalog } from "../schema/catalog";
import { Diagnostics } from "./diagnostics";
import { applyDefaults, markUnknown, nullWriteOnly, propose, runModifiers } from "./steps";
import { type Spec, resourceSpec } from "./spec";
import { lostValueIn, read } from "./read";
import { Redactor } from "./redaction";
import { keepSecrets } from "./secrets";
import type { PlanResult } from "./types";
import { distinct, equal } from "./values";

/** `engine.plan`. `config` is undefined on destroy and `prior` on create. Both are in wire form. */
export async function planResource(
  catalog: Catalog,
  type: string,
  config: object | null | undefined,
  prior?: object | null,
): Promise<PlanResult> {
  const root = specOfType(catalog, type);
  expectObject("config", config);
  expectObject("prior state", prior);
  const given = [fromOutside(config), fromOutside(prior)] as const;
  const { planned, requiresReplace, diagnostics } = await planPlain(root, ...given);
  const lost = planned && lostValueIn(root, given[1], requiresReplace.length > 0 ? {} : read(root, config));
  if (lost) diagnostics.push({ severity: "error", summary: lost, path: "" });
  return { planned: keepSecrets(root, planned, ...given) as WireObject, requiresReplace, diagnostics };
}

export function specOfType(catalog: Catalog, type: string): Spec {
  const entry = catalog.find(type);
  if (!entry) throw new DestaleError("invalid-value", `the schema has no resource type "${type}"`);
  return resourceSpec(entry.resource, entry.schema.complete ?? false);
}

export function expectObject(what: string, value: unknown): void {
  if (value == null || isRecord(opened(value as Wire))) return;
  throw new DestaleError("invalid-value", `the ${what} must be an object`);
}

/** A plan whose secrets have not been put back yet. */
interface PlainPlan extends PlanResult {
  planned: PlainObject | undefined;
  /** The plan differs from the prior state, so its computed attributes were marked unknown. */
  marked: boolean;
}

export async function planPlain(
  root: Spec,
  wireConfig: Wire,
  wirePrior: Wire,
  redactor = new Redactor(root, { values: [wireConfig, wirePrior] }),
): Promise<PlainPlan> {
  const diagnostics = new Diagnostics(root, wireConfig, redactor);
  const replaced = new Set<string>();
  const config = distinct(root, read(root, wireConfig, diagnostics.error)) as PlainObject | undefined;
  const state = read(root, wirePrior) as PlainObject | undefined;

  let planned: Plain;
  let marked = false;
  if (config && diagnostics.errors === 0) {
    planned = propose(root, config, state);
    planned = await applyDefaults(root, planned, config, [], diagnostics);
    planned = nullWriteOnly(root, planned);
    marked = diagnostics.errors === 0 && !equal(root, planned, state);
    if (marked) planned = markUnknown(root, planned, config);
    planned = await runModifiers(
      root,
      { config, state, plan: planned as PlainObject },
      diagnostics,
      replaced,
    );
  }
  const { modifyPlan } = root.behaviour;
  if (modifyPlan && diagnostics.errors === 0) {
    const whole = { config, state, plan: planned as PlainObject | undefined };
    const response = await diagnostics.call("modifyPlan", [], () => modifyPlan(structuredClone(whole)));
    for (const path of response?.requiresReplace ?? []) replaced.add(path);
    if (response?.plan && planned) planned = diagnostics.accept("modifyPlan", root, response.plan, []);
    else if (response?.plan)
      diagnostics.error([], "modifyPlan gave a plan for a resource that is being destroyed");
  }
  return {
    planned: distinct(root, planned) as PlainObject | undefined,
    requiresReplace: [...replaced].sort(),
    diagnostics: diagnostics.all,
    marked,
  };
}
