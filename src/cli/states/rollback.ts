import type { Stack } from "../../backends/store";
import { findStacks } from "../../backends/targets";
import { backendUrl } from "../../backends/urls";
import { labelOf } from "../../backends/passwords";
import { usage } from "../../base/errors";
import { byText } from "../../base/order";
import { printable, printableJson } from "../../base/printable";
import { Attempt } from "../../fleet/runs/attempt";
import { History, type Listed, type ReadRun } from "../../fleet/runs/history";
import { isUndone } from "../../fleet/runs/run";
import { placeOf } from "../../fleet/saved-plans/places";
import { missingStacks } from "../../fleet/select";
import type { LaterWrite, Task, Write } from "../../fleet/types";
import { paintFor } from "../../report/style";
import { formatRollback } from "../../report/text";
import { counted, number, someOf } from "../../report/words";
import { print } from "../../files/standard-streams";
import { FORMAT } from "../../formats/report";
import { checkCanAsk, confirm, say } from "../terminal";
import type { Flags } from "./flags";
import { exitStatus } from "./status";
import { listedNames, narrow, work } from "./work";

const LISTED_STACKS = 20;

export async function rollback(name: string | undefined, flags: Flags): Promise<number> {
  if (name === undefined && flags.yes)
    throw usage("name the run to undo, or say `latest`. `destale rollback` alone lists them");
  const through = flags.backend === undefined ? undefined : await backendUrl(flags.backend);
  const history = await History.open(through, say);
  if (name === undefined) return showRuns(history, flags);

  const read = await (name === "latest" ? history.latest() : history.named(name));
  const { run, writes } = read;
  const all = tasksOf(read, await history.writesAfter(read), flags.backend);
  const names = listedNames(flags);
  const tasks: Task[] = narrow([...all, ...(await misspelt(all, names ?? []))], flags, names);
  if (!flags.yes) await ask(read, tasks);
  else if (name === "latest") say(`undoing the run ${run.name}`);

  const attempt = await Attempt.begin(run, { command: "rollback", targets: [], through }, tasks);
  const job = { mode: "rollback", log: attempt.journal.path } as const;
  const { report, outcomes, interrupted } = await work(job, tasks, flags);
  const left = new Set([...writes.values()].filter((each) => !isUndone(each)));
  outcomes.forEach(({ report: stack }, index) => {
    const { writes: its } = tasks[index] as Task;
    if (its && stack?.error === undefined) left.delete(its);
    else if (its) left.add(its);
  });
  await attempt.end(outcomes, report, left.size === 0, say);

  const { time, destale, unreached } = report;
  const stacks = report.stacks.map(({ source, status, error }) => ({ source, status, error }));
  const json = { format: FORMAT, command: "rollback", time, destale, run: run.name, unreached, stacks };
  await print(flags.json ? `${printableJson(json)}\n` : formatRollback(report, paintFor(process.stdout)));
  return interrupted ? 1 : exitStatus(report);
}

/** With `--backend`, a stack is called by where it is now. */
function tasksOf(
  { writes: all }: ReadRun,
  later: Map<string, LaterWrite[]>,
  backend: string | undefined,
): Task[] {
  const tasks = [...all].map(([key, writes]): Task => {
    const { address, report, size } = writes[0] as Write;
    const source =
      backend !== undefined && "name" in address ? `${labelOf(backend)}#${address.name}` : report.source;
    return { source, address, relative: source, size, writes, later: later.get(key) };
  });
  return tasks.sort((a, b) => byText(a.source, b.source));
}

/** The list that chose a run's stacks may name some that it had no need to change. Those exist. */
async function misspelt(tasks: readonly Task[], names: readonly string[]): Promise<Stack[]> {
  const others = missingStacks(tasks, names).map(({ source }) => source);
  if (others.length === 0) return [];
  const targets = tasks.flatMap(({ address }) =>
    "url" in address ? (address.kind === "pulumi" ? "pulumi:" : "") + address.url : [],
  );
  return missingStacks(await findStacks([...new Set(targets)]).catch(() => []), others);
}

async function ask({ run, writes }: ReadRun, tasks: readonly Task[]): Promise<void> {
  checkCanAsk("pass --yes to roll back");
  const pending = tasks.filter((task) => task.writes && !isUndone(task.writes));
  const lines = pending.slice(0, LISTED_STACKS).map(({ address }) => `  ${placeOf(address)}`);
  const places = new Set(pending.map(({ address }) => placeOf(address).replace(/[#/][^#]*$/, "")));
  if (pending.length > LISTED_STACKS)
    lines.push(`  and ${number(pending.length - LISTED_STACKS)} more. All are in ${someOf([...places], 5)}`);
  const undone = tasks.filter((task) => task.writes).length - pending.length;
  if (undone > 0) lines.push(`It is undone already in ${counted(undone, "stack")}.`);
  const text = [
    describe({ run, stacks: writes.size }),
    "These get back the state that they had before it:",
    ...lines,
  ];
  await print(`${text.map(printable).join("\n")}\n`, process.stderr);
  if (pending.length > 0 && !(await confirm(`Restore ${counted(pending.length, "stack")}?`)))
    throw usage("nothing was changed");
}

async function showRuns(history: History, { json }: Flags): Promise<number> {
  const runs = await history.list();
  const text = json
    ? printableJson({ format: 1, runs: runs.map(outline) })
    : runs.map(describe).join("\n") || printable(`No run in ${history.archive.label} has changed anything.`);
  await print(`${text}\n`);
  return 0;
}

function outline({ run, stacks }: Listed) {
  const [whole, partial] = run.rolledBack
    ? ["rolled-back", "partly-rolled-back"]
    : ["finished", "unfinished"];
  return {
    name: run.name,
    started: run.logs[0]?.start.time,
    targets: [...new Set(run.logs.flatMap(({ start }) => start.targets))],
    stacks,
    status: run.finished ? whole : partial,
  };
}

function describe(listed: Listed): string {
  const { name, started, targets, stacks, status } = outline(listed);
  return printable(`${name}  ${started}  ${status}  ${counted(stacks, "stack")}  ${someOf(targets, 2)}`);
}
