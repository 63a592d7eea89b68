import { resolve } from "node:path";
import { keyOf, type Stack } from "../../backends/store";
import { findStacks } from "../../backends/targets";
import { usage } from "../../base/errors";
import { checkPlaces } from "../../fleet/saved-plans/places";
import { type Plan, readPlan, rulesOf, tasksOf } from "../../fleet/saved-plans/plan";
import { withFields } from "../../fleet/packing";
import { emptyReport } from "../../fleet/reports";
import { inShard, missingStacks, select } from "../../fleet/select";
import type { Report, StackReport, Task } from "../../fleet/types";
import { assess } from "../../report/assess";
import { counted } from "../../report/words";
import { say } from "../terminal";
import type { Flags } from "./flags";
import { listedNames, narrow, type Request } from "./work";

/** The stacks of a saved plan that the targets and the flags pick. */
export async function fromPlan(
  path: string,
  targets: readonly string[],
  flags: Flags,
): Promise<Request & { plan: Plan; untouched: StackReport[] }> {
  const plan = readPlan(path);
  if (flags.schema ?? flags.to ?? flags.adoptChanged ?? flags.allowReplace) {
    say(
      "warning: the plan alone decides what is stripped, not --schema, --to, --adopt-changed or --allow-replace",
    );
  }
  const unread = plan.stacks.filter(({ error }) => error !== undefined).length + (plan.remaining ?? 0);
  if (unread > 0) say(`warning: the plan leaves out ${counted(unread, "stack")} that its scan did not read`);
  const found = tasksOf(plan);
  const { organization } = flags;
  const among =
    targets.length > 0 && found.length > 0
      ? await findStacks(targets, undefined, { organization })
      : undefined;
  const named = among ? amongTargets(found, among) : found;
  if (named.length === 0 && found.length > 0) throw usage(`${path} changes no stack of these targets`);

  const names = listedNames(flags);
  const planned = new Set(found.map(({ planned }) => planned?.result));
  const others = [
    ...plan.stacks.filter((stack) => !planned.has(stack)),
    ...(plan.unreached ?? []).map(notReached),
  ];
  const tasks = narrow([...named, ...notInPlan(plan, names ?? [])], flags, names);
  const changing = tasks.filter(({ error }) => !error);
  if (targets.length === 0) await checkPlaces(path, changing, say);
  const { rehearsal: saved } = plan.plan;
  const { config, timeout } = flags;
  const rehearsal =
    saved && (await import("../rehearse/rules")).rehearsalRules({ ...saved, config, timeout });
  const untouched = picked(others, among, flags, names).map(asPlanned);
  return { rules: { ...rulesOf(plan), rehearsal }, tasks, found, plan, untouched };
}

function notReached(source: string): StackReport {
  return { ...emptyReport(source, "skipped"), error: "it stopped before this stack" };
}

/** Its address and hash stay in the plan, and its error is not this command's. */
function asPlanned(stack: StackReport): StackReport {
  Reflect.deleteProperty(stack, "state");
  return stack.error === undefined
    ? stack
    : withFields(stack, { error: `the plan's scan did not read it: ${stack.error}` });
}

/** Those of a plan's stacks without edits that the targets and the flags pick. */
function picked(
  stacks: readonly StackReport[],
  among: readonly Stack[] | undefined,
  { organization, project, stack, shard }: Flags,
  names?: readonly string[],
): StackReport[] {
  const wanted =
    among && new Set(among.map(({ address, source }) => resolve("name" in address ? address.name : source)));
  return select(
    stacks.map((report) => ({ ...byName(report), report })),
    { project, stack, names },
  )
    .filter(({ relative }) => wanted?.has(resolve(relative)) !== false)
    .filter(({ relative }) => organization === undefined || relative.startsWith(`${organization}/`))
    .filter((each) => !shard || inShard(each, shard))
    .map(({ report }) => report);
}

/** A stack with nothing to change has no address in a plan, and its name is the end of its source. */
function byName({ source }: StackReport): Stack {
  const name = source.replace(/^(.*#|pulumi:)/s, "");
  return { source, relative: name, address: { kind: "backend", url: "", name } };
}

/** A stack that another run has migrated has no findings left, but what they called for may not be done. */
export function noteEarlierRisks(report: Report, tasks: readonly Task[]): void {
  const approved = new Map(tasks.map(({ source, planned }) => [source, planned?.result]));
  report.stacks = report.stacks.map((stack) => {
    const planned = stack.earlier && stack.status === "clean" ? approved.get(stack.source) : undefined;
    if (!planned) return stack;
    const { answer } = assess(planned, report);
    const isLost =
      (answer === "may-be-replaced" || answer === "needs-change") && answer !== assess(stack, report).answer;
    const note =
      "its strips were made earlier, and had risks to deal with: `destale report` shows them for the plan";
    return isLost ? withFields(stack, { notes: [...stack.notes, note] }) : stack;
  });
}

/** They take the names that the targets give them, which are true here. */
function amongTargets(tasks: readonly Task[], stacks: readonly Stack[]): Task[] {
  const sources = new Map(stacks.map(({ address, source }) => [keyOf(address), source]));
  return tasks.flatMap((task) => {
    const source = sources.get(keyOf(task.address));
    if (source === undefined) return [];
    if (task.planned) task.planned.result.source = source;
    return { ...task, source };
  });
}

function notInPlan({ stacks }: Plan, names: readonly string[]): Task[] {
  return missingStacks(stacks.map(byName), names).map((stack) => ({
    ...stack,
    error: "the plan has no such stack",
  }));
}
