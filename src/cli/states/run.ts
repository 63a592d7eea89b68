import { findStacks } from "../../backends/targets";
import { countStrips } from "../../engine/findings";
import { Pipeline } from "../../fleet/pipeline";
import { chooseSchemas, describeSchemas } from "../../fleet/schemas";
import type { Job, Report, Task } from "../../fleet/types";
import { paintFor } from "../../report/style";
import { formatText } from "../../report/text";
import { counted } from "../../report/words";
import { type Flags, stateOptions, usage } from "./flags";
import { withOutputs } from "./outputs";
import { checkCanAsk, confirm, say } from "./terminal";

export async function runStates(command: Job["command"], targets: string[], flags: Flags): Promise<number> {
  const out = command === "migrate" ? (flags.out ?? (targets.includes("-") ? "-" : undefined)) : undefined;
  const inPlace = command === "migrate" && out === undefined;
  if (inPlace && !flags.yes) checkCanAsk("pass --yes to migrate in place, or --out PATH to write a copy");
  const job: Job = { command, schemas: chooseSchemas(flags.schema ?? []), options: stateOptions(flags) };
  const stacks = findStacks(targets);
  const tasks = out === undefined ? stacks : withOutputs(stacks, targets, out);

  if (inPlace && !flags.yes) {
    const preview = await runJob({ ...job, command: "scan" }, tasks);
    const stale = preview.stacks.filter(({ findings }) => countStrips(findings) > 0).length;
    if (stale > 0) process.stderr.write(formatText(preview, paintFor(process.stderr)));
    if (stale > 0 && !(await confirm(`Migrate ${counted(stale, "stack")} in place?`))) {
      throw usage("nothing was changed");
    }
  }
  if (inPlace) {
    const time = new Date()
      .toISOString()
      .replace(/[-:]|\..*/g, "")
      .replace("T", "-");
    job.writer = { id: `${time}-${Math.random().toString(16).slice(2, 8)}` };
  }
  const report = await runJob(job, tasks);
  if (report.stacks.length === 0) throw usage(`no Pulumi state found in ${targets.join(", ")}`);
  const stream = out === "-" ? process.stderr : process.stdout;
  stream.write(flags.json ? `${JSON.stringify(report)}\n` : formatText(report, paintFor(stream)));
  return exitStatus(report, flags);
}

async function runJob(job: Job, tasks: Task[]): Promise<Report> {
  const pipeline = new Pipeline(job);
  const report: Report = {
    format: 1,
    command: job.command,
    schemas: describeSchemas(job.schemas),
    stacks: [],
  };
  let unused: string[] = [];
  for (const task of tasks) {
    const { report: stack, unmatched } = await pipeline.run(task);
    unused = unmatched;
    if (!stack) say(`${task.source}: passed over, since it is not a Pulumi state`);
    else report.stacks.push(stack);
    if (stack?.error) say(`${task.source}: ${stack.error}`);
    for (const warning of stack?.warnings ?? []) say(`warning: ${task.source}: ${warning}`);
  }
  for (const glob of unused) say(`warning: no finding matches ${glob}`);
  return report;
}

function exitStatus({ stacks }: Report, { check }: Flags): number {
  if (stacks.some(({ status }) => status === "failed")) return 1;
  if (check && stacks.some(({ findings }) => countStrips(findings) > 0)) return 2;
  return stacks.some(({ status }) => status === "skipped" || status === "partial") ? 3 : 0;
}
