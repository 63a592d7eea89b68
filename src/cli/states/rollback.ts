import { usage } from "../../base/errors";
import { printable } from "../../base/printable";
import { runsFolder } from "../../fleet/runs/home";
import { listRuns, Run } from "../../fleet/runs/runs";
import type { Task } from "../../fleet/types";
import { paintFor } from "../../report/style";
import { formatRollback } from "../../report/text";
import { counted, someOf } from "../../report/words";
import { checkCanAsk, confirm } from "../terminal";
import type { Flags } from "./flags";
import { exitStatus } from "./show";
import { narrow, work } from "./work";

export async function rollback(name: string | undefined, flags: Flags): Promise<number> {
  if (name === undefined) {
    if (flags.yes) throw usage("name the run to undo, or say `latest`. `destale rollback` alone lists them");
    showRuns(flags);
    return 0;
  }
  const run = name === "latest" ? listRuns()[0] : new Run(name);
  if (!run?.writes.size) {
    throw usage(`${runsFolder()} has no run ${name === "latest" ? "" : `${name} `}that changed anything`);
  }
  const tasks = narrow(tasksOf(run), flags);
  if (!flags.yes) {
    checkCanAsk("pass --yes to roll back");
    process.stderr.write(`${describe(run)}\n`);
    if (!(await confirm(`Restore ${counted(tasks.length, "stack")}?`))) throw usage("nothing was changed");
  }

  const journal = await run.begin("rollback", []);
  const { report, interrupted } = await work({ mode: "rollback", log: journal.path }, tasks, flags);
  const undone = report.stacks.filter(({ error }) => error === undefined).length;
  if (undone === run.writes.size) await journal.append({ event: "finished" }).catch(() => undefined);
  const stacks = report.stacks.map(({ source, status, error }) => ({ source, status, error }));
  const json = { format: 1, command: "rollback", run: run.name, remaining: report.remaining, stacks };
  process.stdout.write(
    flags.json ? `${JSON.stringify(json)}\n` : formatRollback(report, paintFor(process.stdout)),
  );
  return interrupted ? 1 : exitStatus(report.stacks, flags);
}

function tasksOf(run: Run): Task[] {
  const tasks = [...run.writes.values()].flatMap((writes) =>
    writes
      .slice(0, 1)
      .map(({ address, report: { source }, size }) => ({ source, address, relative: source, size, writes })),
  );
  return tasks.sort((a, b) => (a.source < b.source ? -1 : 1));
}

function showRuns({ json }: Flags): void {
  const runs = listRuns();
  const text = json
    ? JSON.stringify({ format: 1, runs: runs.map(outline) })
    : runs.map(describe).join("\n") || printable(`No run in ${runsFolder()} has changed anything.`);
  process.stdout.write(`${text}\n`);
}

function outline(run: Run): {
  name: string;
  started?: string;
  targets: string[];
  stacks: number;
  status: string;
} {
  return {
    name: run.name,
    started: run.starts[0]?.time,
    targets: [...new Set(run.starts.flatMap(({ targets }) => targets))],
    stacks: run.writes.size,
    status: run.rolledBack
      ? run.finished
        ? "rolled-back"
        : "partly-rolled-back"
      : run.finished
        ? "finished"
        : "unfinished",
  };
}

function describe(run: Run): string {
  const { name, started, targets, stacks, status } = outline(run);
  return printable(`${name}  ${started}  ${status}  ${counted(stacks, "stack")}  ${someOf(targets, 2)}`);
}
