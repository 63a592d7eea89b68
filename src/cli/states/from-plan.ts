import { keyOf } from "../../backends/store";
import { findStacks } from "../../backends/targets";
import { usage } from "../../base/errors";
import { checkPlaces } from "../../fleet/saved-plans/places";
import { type Plan, readPlan, rulesOf, tasksOf } from "../../fleet/saved-plans/plan";
import { missingStacks } from "../../fleet/select";
import type { Task } from "../../fleet/types";
import { counted } from "../../report/words";
import { say } from "../terminal";
import type { Flags } from "./flags";
import { listedNames, narrow, type Request } from "./work";

/** The stacks of a saved plan that the targets and the flags pick. */
export async function fromPlan(
  path: string,
  targets: readonly string[],
  flags: Flags,
): Promise<Request & { plan: Plan }> {
  const plan = readPlan(path);
  if (flags.schema ?? flags.to ?? flags.adoptChanged ?? flags.allowReplace) {
    say(
      "warning: the plan alone decides what is stripped, not --schema, --to, --adopt-changed or --allow-replace",
    );
  }
  const unread = plan.stacks.filter(({ error }) => error !== undefined).length + (plan.remaining ?? 0);
  if (unread > 0) say(`warning: the plan leaves out ${counted(unread, "stack")} that its scan did not read`);
  const found = tasksOf(plan);
  const named = targets.length > 0 && found.length > 0 ? await amongTargets(found, targets, flags) : found;
  if (named.length === 0 && found.length > 0) throw usage(`${path} changes no stack of these targets`);

  const names = listedNames(flags);
  const tasks = narrow([...named, ...notInPlan(plan, names ?? [])], flags, names);
  if (targets.length === 0)
    await checkPlaces(
      path,
      tasks.filter(({ error }) => !error),
      say,
    );
  const { rehearsal: planned } = plan.plan;
  const { config, timeout } = flags;
  const rehearsal =
    planned && (await import("../rehearse/rules")).rehearsalRules({ ...planned, config, timeout });
  return { rules: { ...rulesOf(plan), rehearsal }, tasks, found, plan };
}

/** They take the names that the targets give them, which are true here. */
async function amongTargets(
  tasks: readonly Task[],
  targets: readonly string[],
  { organization }: Flags,
): Promise<Task[]> {
  const stacks = await findStacks(targets, undefined, { organization });
  const sources = new Map(stacks.map(({ address, source }) => [keyOf(address), source]));
  return tasks.flatMap((task) => {
    const source = sources.get(keyOf(task.address));
    if (source === undefined) return [];
    if (task.planned) task.planned.result.source = source;
    return { ...task, source };
  });
}

/** A stack with nothing to change has no address in a plan, and its name is the end of its source. */
function notInPlan({ stacks }: Plan, names: readonly string[]): Task[] {
  const known = stacks.map(({ source }) => {
    const name = source.replace(/^(.*#|pulumi:)/s, "");
    return { source, relative: name, address: { kind: "backend", url: "", name } as const };
  });
  return missingStacks(known, names).map((stack) => ({ ...stack, error: "the plan has no such stack" }));
}
