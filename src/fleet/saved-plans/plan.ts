// A plan is a scan's report, with all that it takes to apply it elsewhere and later: each state's
// address and hash, and the schemas of the resource types that the scan met.

import { type Address, keyOf } from "../../backends/store";
import { remembered } from "../../base/remembered";
import { atLeast, boolean, listOf, number, oneOf, optional, text } from "../../base/shape";
import type { StateOptions } from "../../engine/types";
import { crypto } from "../../files/crypto";
import { PLANNED_REHEARSAL, type PlannedRehearsal, plannedRehearsal } from "../../rehearsal/saved";
import type { SchemaSource } from "../../schema/catalog";
import type { ResourceSchema, Schema } from "../../schema/types";
import { validateSchema } from "../../schema/validate";
import { editsOf, hasEdits } from "../edits";
import { openCatalog } from "../schemas";
import type { Outcome, Report, Rules, StackReport, Task } from "../types";
import { digestOf } from "./follow";
import { checkShape, readReport } from "./read";
import { planPieces } from "./write";

interface PlannedStack extends StackReport {
  /** Only for a stack with edits. Plans of 0.1.0 lack `edits`, the digest of those that the scan found. */
  state?: { address: Address; sha256: string; relative: string; size?: number; edits?: string };
}

const SAVED_OPTIONS = ["adoptChanged", "allowReplace", "only", "exclude", "providers"] as const;

type SavedOptions = Pick<StateOptions, (typeof SAVED_OPTIONS)[number]>;

export interface Plan extends Report {
  plan: { options: SavedOptions; schemas: Schema[]; rehearsal?: PlannedRehearsal };
  stacks: PlannedStack[];
}

const texts = optional(listOf(text));

const OPTIONS = atLeast({
  ...{ adoptChanged: optional(boolean), allowReplace: optional(boolean) },
  ...{ only: texts, exclude: texts, providers: texts },
});

const STATE = atLeast({
  address: atLeast({ kind: oneOf(["file", "backend", "pulumi"]) }),
  ...{ sha256: text, relative: text, size: optional(number), edits: optional(text) },
});

const PLAN = atLeast({
  plan: atLeast({ options: OPTIONS, schemas: listOf(atLeast({})), rehearsal: optional(PLANNED_REHEARSAL) }),
  stacks: listOf(atLeast({ state: optional(STATE) })),
});

/** What a scan did. `outcomes` are those of the first `tasks`. */
export interface Scanned {
  report: Report;
  tasks: readonly Task[];
  outcomes: readonly Outcome[];
  types: Iterable<string>;
}

/** A plan's bytes, made one stack at a time as they are written. `done` gets their SHA-256. */
export function* planFile(
  { report, tasks, outcomes, types }: Scanned,
  rules: Rules,
  done: (hash: string) => void,
): Generator<Buffer> {
  function* stacks(): Generator<PlannedStack> {
    for (const [index, { report: stack, sha256 }] of outcomes.entries()) {
      if (!stack) continue;
      const { address, relative, size } = tasks[index] as Task;
      const planned: PlannedStack = { ...stack };
      const edits = editsOf(planned);
      if (sha256 && edits.length > 0)
        planned.state = { address, sha256, relative, size, edits: digestOf(edits) };
      yield planned;
    }
  }
  const plan: Plan["plan"] = {
    options: savedOptions(rules.options),
    schemas: schemasFor(types, rules),
    rehearsal: plannedRehearsal(rules.rehearsal),
  };
  const hash = crypto().createHash("sha256");
  for (const piece of planPieces({ ...report, stacks: stacks(), plan })) {
    hash.update(piece);
    yield piece;
  }
  done(hash.digest("hex"));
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

export function rulesOf({ plan: { schemas, options } }: Plan): Rules {
  return {
    schemas: { given: schemas.map((schema) => ({ schema, source: "plan" })) },
    options: savedOptions(options),
  };
}

function savedOptions(options: StateOptions): SavedOptions {
  return Object.fromEntries(SAVED_OPTIONS.map((name) => [name, options[name]]));
}

export function tasksOf({ stacks }: Plan): Task[] {
  const tasks = new Map<string, Task>();
  for (const result of stacks) {
    if (!result.state || !hasEdits(result)) continue;
    const { sha256, edits, address, relative, size } = result.state;
    delete result.state;
    const planned = { sha256, result, edits, olderPlan: edits === undefined || undefined };
    tasks.set(keyOf(address), { source: result.source, address, relative, size, planned });
  }
  return [...tasks.values()];
}

/** Types without edits are there too, so that a state which has moved is judged as the scan would judge it. */
function schemasFor(types: Iterable<string>, rules: Rules): Schema[] {
  const catalog = openCatalog(rules.schemas);
  const used = new Map<SchemaSource, Record<string, ResourceSchema>>();
  for (const type of [...types].sort()) {
    const entry = catalog.find(type);
    if (entry) remembered(used, entry.schema, () => ({}))[type] = entry.resource;
  }
  return [...used].map(([{ provider, version, complete }, resources]) => {
    return { format: 1, provider, version, complete, resources };
  });
}
