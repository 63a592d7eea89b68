// A plan is a scan's report, with all that it takes to apply it elsewhere and later: each state's
// address and hash, and the part of the schemas that the strips rest on.

import { type Address, keyOf } from "../../backends/store";
import type { StateOptions } from "../../engine/types";
import type { SchemaSource } from "../../schema/catalog";
import type { ResourceSchema, Schema } from "../../schema/types";
import { validateSchema } from "../../schema/validate";
import { atLeast, boolean, listOf, number, oneOf, optional, text } from "../../base/shape";
import { hasStrips } from "../reports";
import { checkShape, readReport } from "./read";
import { openCatalog } from "../schemas";
import type { Outcome, Report, Rules, StackReport, Task } from "../types";

interface PlannedStack extends StackReport {
  /** Only for a stack with strips. */
  state?: { address: Address; sha256: string; relative: string; size?: number };
}

export interface Plan extends Report {
  plan: { options: Pick<StateOptions, "adoptChanged" | "allowReplace">; schemas: Schema[] };
  stacks: PlannedStack[];
}

const OPTIONS = atLeast({ adoptChanged: optional(boolean), allowReplace: optional(boolean) });

const STATE = atLeast({
  address: atLeast({ kind: oneOf(["file", "backend", "pulumi"]) }),
  ...{ sha256: text, relative: text, size: optional(number) },
});

const PLAN = atLeast({
  plan: atLeast({ options: OPTIONS, schemas: listOf(atLeast({})) }),
  stacks: listOf(atLeast({ state: optional(STATE) })),
});

export function makePlan(
  report: Report,
  rules: Rules,
  tasks: readonly Task[],
  outcomes: readonly Outcome[],
): Plan {
  const stacks = tasks.flatMap(({ address, relative, size }, index): PlannedStack[] => {
    const { report: stack, sha256 } = outcomes[index] ?? {};
    if (!stack) return [];
    return [sha256 && hasStrips(stack) ? { ...stack, state: { address, sha256, relative, size } } : stack];
  });
  const { adoptChanged, allowReplace } = rules.options;
  return {
    ...report,
    stacks,
    plan: { options: { adoptChanged, allowReplace }, schemas: schemasFor(stacks, rules) },
  };
}

export function readPlan(path: string): Plan {
  return readReport(path, (report) => {
    if (!("plan" in report)) throw new Error("a report, not a plan: `destale scan --plan FILE` writes one");
    checkShape(report, PLAN);
    const plan = report as Plan;
    plan.plan.schemas.forEach((schema) => validateSchema(schema));
    plan.stacks.forEach(({ state }, index) => {
      const shape = atLeast(state?.address.kind === "file" ? { path: text } : { url: text, name: text });
      if (state) checkShape(state.address, shape, ["stacks", index, "state", "address"]);
    });
    return plan;
  });
}

export function rulesOf({ plan }: Plan): Rules {
  const { adoptChanged, allowReplace } = plan.options;
  const given = plan.schemas.map((schema) => ({ schema, source: "plan" }));
  return { schemas: { given }, options: { adoptChanged, allowReplace } };
}

export function tasksOf({ stacks }: Plan): Task[] {
  const tasks = new Map<string, Task>();
  for (const { state, ...result } of stacks) {
    if (!state || !hasStrips(result)) continue;
    const { sha256, address, relative, size } = state;
    tasks.set(keyOf(address), {
      source: result.source,
      address,
      relative,
      size,
      planned: { sha256, result },
    });
  }
  return [...tasks.values()];
}

function schemasFor(stacks: readonly StackReport[], rules: Rules): Schema[] {
  const catalog = openCatalog(rules.schemas);
  const used = new Map<SchemaSource, Map<string, ResourceSchema>>();
  for (const { findings } of stacks) {
    for (const { type, verdict } of findings) {
      const entry = verdict === "strip" && catalog.find(type);
      if (entry)
        used.set(
          entry.schema,
          (used.get(entry.schema) ?? new Map<string, ResourceSchema>()).set(type, entry.resource),
        );
    }
  }
  return [...used].map(([{ provider, version, complete }, resources]) => {
    return { format: 1, provider, version, complete, resources: Object.fromEntries(resources) };
  });
}
