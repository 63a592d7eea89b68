import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { Stack } from "../../backends/store";
import type { Task } from "../../fleet/types";
import { usage } from "./flags";

/** Gives each state its place under `--out`, and refuses what would lose one. */
export function withOutputs(stacks: readonly Stack[], targets: readonly string[], out: string): Task[] {
  if (out === "") throw usage("--out needs a path");
  const existing = out === "-" ? undefined : statSync(out, { throwIfNoEntry: false });
  const one = targets.length === 1 && stacks.length === 1 && stacks[0]?.source === targets[0];
  const folder =
    out !== "-" && (existing ? existing.isDirectory() : !one || out.endsWith("/") || out.endsWith(sep));
  if (!folder && stacks.length > 1) {
    throw usage(
      `${stacks.length} states cannot all go to ${out === "-" ? "standard output" : out}: give --out a folder`,
    );
  }
  const tasks = stacks.map((stack) => ({ ...stack, out: folder ? join(out, stack.relative) : out }));
  const inputs = new Set(stacks.map(({ address }) => address.kind === "file" && identity(address.path)));
  const taken = new Map<string, string>();
  for (const { out: path, source } of tasks) {
    if (path === "-") continue;
    const place = identity(path);
    if (inputs.has(place))
      throw usage(`--out would overwrite the input ${path}: to migrate in place, use --yes`);
    const other = taken.get(place);
    if (other)
      throw usage(`${other} and ${source} would both go to ${path}: name the folder that holds them both`);
    taken.set(place, source);
  }
  return tasks;
}

/** A plan or a page must not take the place of a state, or of each other. */
export function checkReportPaths(tasks: readonly Task[], paths: readonly (string | undefined)[]): void {
  const given = paths.filter((path) => path !== undefined);
  if (given.length === 0) return;
  const taken = new Set(
    tasks.flatMap(({ address, out }) =>
      [address.kind === "file" ? address.path : [], out ?? []].flat().map(identity),
    ),
  );
  for (const path of given) {
    if (path === "" || statSync(path, { throwIfNoEntry: false })?.isDirectory())
      throw usage(`"${path}" is not the name of a file`);
    if (taken.has(identity(path)) && !isSavedPlan(path))
      throw usage(`${path} is taken by a state or another output: choose another name`);
    taken.add(identity(path));
  }
}

/** A search of the folder that holds an earlier plan finds that too. */
function isSavedPlan(path: string): boolean {
  return existsSync(path) && /^\s*\{\s*"format"/.test(readFileSync(path).subarray(0, 40).toString());
}

/** The same for all the names of one file. */
function identity(path: string): string {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return resolve(path);
  }
}
