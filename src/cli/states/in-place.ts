import { resolve } from "node:path";
import { keyOf } from "../../backends/store";
import { findStacks } from "../../backends/targets";
import { labelOf } from "../../backends/urls";
import { usage } from "../../base/errors";
import { readPlan, rulesOf, tasksOf } from "../../fleet/saved-plans/plan";
import { hasStrips } from "../../fleet/reports";
import { Run, runFor } from "../../fleet/runs/runs";
import type { Report, Rules, Task } from "../../fleet/types";
import { paintFor } from "../../report/style";
import { formatText } from "../../report/text";
import { counted } from "../../report/words";
import { sha256 } from "../../files/crypto";
import { checkCanAsk, confirm, say } from "../terminal";
import type { Flags } from "./flags";
import { checkReportPaths } from "./outputs";
import { show } from "./show";
import { unchosenVersions } from "./unchosen";
import { narrow, requestOf, work } from "./work";

interface Request {
  rules: Rules;
  tasks: Task[];
  /** What a plan says, of the stacks that are to change. */
  planned?: Report;
}

export async function migrateInPlace(targets: string[], flags: Flags): Promise<number> {
  if (!flags.yes) checkCanAsk("pass --yes to migrate in place, or --out PATH to write a copy");
  const request: Request =
    flags.plan === undefined ? await requestOf(targets, flags) : await fromPlan(flags.plan, targets, flags);
  const { rules, planned } = request;
  checkReportPaths(request.tasks, [flags.html]);

  const { project, stack, stacksFrom, shard } = flags;
  const what = [process.cwd(), targets, flags.plan && resolve(flags.plan), project, stack, stacksFrom, shard];
  // Hazards change no edit. Without them, a run that an earlier release began has the same digest.
  const options = { ...rules.options, hazards: undefined };
  const digest = sha256([Buffer.from(JSON.stringify([what, { command: "migrate", ...rules, options }]))]);
  const run = flags.run === undefined ? runFor(digest) : new Run(flags.run);
  if (flags.yes && planned) warnOfUnchosen(planned);
  const agreed = flags.yes ? request.tasks : await ask(request, flags);
  const tasks = agreed.map((task) => ({ ...task, writes: run.writes.get(keyOf(task.address)) }));

  if (run.writes.size > 0) say(`going on with the run ${run.name}`);
  const journal = await run.begin(
    "migrate",
    flags.plan === undefined ? targets.map(labelOf) : [flags.plan],
    digest,
  );
  const { report, outcomes, interrupted } = await work(
    { mode: "migrate", rules, log: journal.path, request: digest },
    tasks,
    flags,
  );
  const changedAny = run.writes.size > 0 || outcomes.some(({ wrote }) => wrote);
  if (!report.remaining && report.stacks.every(({ error }) => error === undefined)) {
    if (!changedAny && run.starts.length === 0 && flags.run === undefined) run.discard(journal);
    // Without this record, the next run only goes on with this one.
    else await journal.append({ event: "finished" }).catch(() => undefined);
  }

  const runs = changedAny ? [run.name] : undefined;
  const exports = tasks.some(({ address }) => address.kind === "file");
  const status = await show({ ...report, runs, schemas: planned?.schemas ?? report.schemas }, flags, {
    exports,
  });
  return interrupted ? 1 : status;
}

async function fromPlan(path: string, targets: readonly string[], flags: Flags): Promise<Request> {
  const plan = readPlan(path);
  if (flags.schema ?? flags.to ?? flags.adoptChanged ?? flags.allowReplace) {
    say(
      "warning: the plan alone decides what is stripped, not --schema, --to, --adopt-changed or --allow-replace",
    );
  }
  const unread = plan.stacks.filter(({ error }) => error !== undefined).length + (plan.remaining ?? 0);
  if (unread > 0) say(`warning: the plan leaves out ${counted(unread, "stack")} that its scan did not read`);
  let tasks = tasksOf(plan);
  if (targets.length > 0 && tasks.length > 0) {
    const named = new Set((await findStacks(targets)).map(({ address }) => keyOf(address)));
    tasks = tasks.filter(({ address }) => named.has(keyOf(address)));
    if (tasks.length === 0) throw usage(`${path} changes no stack of these targets`);
  }
  tasks = narrow(tasks, flags);
  const sources = new Set(tasks.map(({ source }) => source));
  const stacks = plan.stacks.filter(({ source }) => sources.has(source));
  return { rules: rulesOf(plan), tasks, planned: { ...plan, remaining: undefined, stacks } };
}

function warnOfUnchosen({ schemas, stacks }: Report): void {
  stacks.flatMap(unchosenVersions(schemas)).forEach(say);
}

/** Shows what would change, and holds the run to just that. */
async function ask({ rules, tasks, planned }: Request, flags: Flags): Promise<Task[]> {
  let preview = planned;
  let agreed = tasks;
  if (!preview) {
    const { report, outcomes } = await work({ mode: "scan", rules, hash: true }, tasks, {
      ...flags,
      limit: undefined,
      maxFailures: undefined,
    });
    preview = report;
    agreed = tasks.flatMap((task, index): Task[] => {
      const { report: stack, sha256 } = outcomes[index] ?? {};
      if (!stack) return [];
      return [sha256 ? { ...task, planned: { sha256, result: stack } } : { ...task, error: stack.error }];
    });
  }
  const stale = preview.stacks.filter(hasStrips).length;
  if (stale === 0) return agreed;
  process.stderr.write(`${formatText(preview, paintFor(process.stderr), { asking: true })}\n`);
  warnOfUnchosen(preview);
  const how = flags.limit !== undefined && flags.limit < stale ? `${flags.limit} of these ` : "";
  if (await confirm(`Migrate ${how}${counted(stale, "stack")} in place, keeping backups?`)) return agreed;
  throw usage("nothing was changed");
}
