import { resolve } from "node:path";
import { keyOf } from "../../backends/store";
import { labelOf } from "../../backends/passwords";
import { usage } from "../../base/errors";
import { sha256 } from "../../files/crypto";
import { pickCanary } from "../../fleet/canary";
import { print } from "../../files/standard-streams";
import type { Report, StackReport } from "../../formats/report";
import { hasEdits } from "../../judge/issue";
import { Attempt, runFor } from "../../fleet/runs/attempt";
import { localArchive } from "../../fleet/runs/local";
import { isUndone, Run } from "../../fleet/runs/run";
import type { Rules, Task } from "../../fleet/types";
import { paintFor } from "../../report/style";
import { summarize } from "../../report/summary";
import { textOf } from "../../report/text";
import { counted } from "../../report/words";
import { checkCanAsk, confirm, say } from "../terminal";
import { type Flags, RULE_FLAGS, wordsOf } from "./flags";
import { outputsFor } from "./outputs";
import { show } from "./show";
import { unchosenVersions } from "./unchosen";
import { requestOf, work } from "./work";

/** Tasks that are held to what a scan found, and that scan's report. */
interface Previewed {
  tasks: Task[];
  preview: Report;
}

export async function migrateInPlace(targets: string[], flags: Flags): Promise<number> {
  if (!flags.yes) checkCanAsk("pass --yes to migrate in place, or --out PATH to write a copy");
  const planned =
    flags.plan === undefined
      ? undefined
      : await (await import("./from-plan")).fromPlan(flags.plan, targets, flags);
  const { rules, tasks: chosen, found, afterwards } = planned ?? (await requestOf(targets, flags));
  outputsFor(found, flags, flags.plan);

  const request = requestDigest(targets, rules, flags);
  const run = await (flags.run === undefined ? runFor(request) : Run.open(flags.run, localArchive()));
  const writes = await run.readWrites({ withFindings: true });
  const all = chosen.map((task): Task => ({ ...task, writes: writes.get(keyOf(task.address)) }));
  const previewed = planned
    ? { tasks: all, preview: planned.plan }
    : !flags.yes || flags.canary
      ? await scanFirst(rules, all, flags)
      : undefined;
  const { tasks, spared } = previewed ? await agreeOn(previewed, rules, flags) : { tasks: all, spared: [] };

  if (spared.length > 0)
    say(
      `the canary spares ${counted(spared.length, "stack")}, which the same command without --canary migrates`,
    );
  if (writes.size > 0) say(`going on with the run ${run.name}`);
  const planSha256 = planned?.plan.planSha256;
  const onlyProviders = rules.options.providers?.slice();
  const words = planned ? planned.plan.flags : wordsOf(flags, RULE_FLAGS);
  const purpose = { request, planSha256, shard: flags.shard, onlyProviders, flags: words };
  const labels = flags.plan === undefined ? targets.map(labelOf) : [flags.plan];
  const attempt = await Attempt.begin(
    run,
    { command: "migrate", targets: labels, ...purpose },
    tasks,
    planned?.untouched,
  );
  const log = attempt.journal.path;
  const job = { mode: "migrate", rules, log, request, allowMoved: flags.allowMoved } as const;
  const worked = await work(job, tasks, flags, spared);

  const changedAny =
    writes.size > 0 || worked.outcomes.some(({ change }) => change && change !== "abandoned");
  const report: Report = {
    ...worked.report,
    planSha256,
    flags: words,
    runs: changedAny ? [run.name] : undefined,
  };
  if (previewed) report.schemas = previewed.preview.schemas;
  if (planned?.untouched.length) report.untouched = planned.untouched;
  afterwards?.(report);
  const finished = !report.unreached && report.stacks.every(({ error }) => error === undefined);
  if (finished && !changedAny && run.logs.length === 0 && flags.run === undefined) attempt.discard();
  else await attempt.end(worked.outcomes, report, finished, say);

  const status = await show(report, flags, {});
  return worked.interrupted ? 1 : status;
}

/** What makes two commands the same. Run logs hold it, so it must not change for a command that an earlier release could run. */
function requestDigest(targets: readonly string[], rules: Rules, flags: Flags): string {
  const { plan, project, stack, stacksFrom, shard, organization } = flags;
  const what = [process.cwd(), targets, plan && resolve(plan), project, stack, stacksFrom, shard];
  const options = {
    ...rules.options,
    providers: plan ? rules.options.providers : flags.provider,
    hazards: undefined,
  };
  const job = { command: "migrate", ...rules, options, organization };
  return sha256([Buffer.from(JSON.stringify([what, job]))]);
}

async function scanFirst(rules: Rules, tasks: readonly Task[], flags: Flags): Promise<Previewed> {
  const whole = { ...flags, limit: undefined, maxFailures: undefined };
  const { report, outcomes } = await work({ mode: "scan", rules, hash: true }, tasks, whole);
  return {
    preview: report,
    tasks: tasks.flatMap((task, index): Task[] => {
      const { report: result, sha256 } = outcomes[index] ?? {};
      if (!result) return [];
      return [sha256 ? { ...task, planned: { sha256, result } } : { ...task, error: result.error }];
    }),
  };
}

/** Picks the canary if one is wanted, shows what would change, and asks unless `--yes` has answered. */
async function agreeOn(
  previewed: Previewed,
  rules: Rules,
  flags: Flags,
): Promise<{ tasks: Task[]; spared: Task[] }> {
  const spared = flags.canary ? outsideCanary(previewed.tasks) : new Set<Task>();
  const tasks = previewed.tasks.filter((task) => !spared.has(task));
  const stacks = tasks.flatMap(({ planned }) => planned?.result ?? []);
  const preview = { ...previewed.preview, unreached: undefined, stacks };
  const stale = stacks.filter(hasEdits).length;
  const asking = !flags.yes && stale > 0;
  if (asking)
    await print(`${textOf(summarize(preview), paintFor(process.stderr), { asking })}\n`, process.stderr);
  stacks.flatMap(unchosenVersions(rules.schemas)).forEach(say);
  const how = flags.limit !== undefined && flags.limit < stale ? `${flags.limit} of these ` : "";
  if (asking && !(await confirm(`Migrate ${how}${counted(stale, "stack")} in place, keeping backups?`)))
    throw usage("nothing was changed");
  return { tasks, spared: [...spared] };
}

/** The stacks with edits that the canary leaves for later. What the run has migrated is part of it. */
function outsideCanary(tasks: readonly Task[]): Set<Task> {
  const proven: StackReport[] = [];
  const open = new Map<StackReport, Task>();
  for (const task of tasks) {
    const last = task.writes?.at(-1);
    if (last?.done && !isUndone(task.writes ?? [])) proven.push(last.report);
    else if (task.planned && hasEdits(task.planned.result)) open.set(task.planned.result, task);
  }
  for (const stack of pickCanary([...open.keys()], proven)) open.delete(stack);
  return new Set(open.values());
}
