import { readFileSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import type { Stack } from "../../backends/store";
import { usage } from "../../base/errors";
import { unwrap } from "../../files/saved-form";
import type { Task } from "../../fleet/types";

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

/** A plan or a page takes the place of an earlier one only, and never that of a state. */
export function checkReportPaths(tasks: readonly Task[], paths: readonly (string | undefined)[]): void {
  const taken = new Set(tasks.flatMap(({ out }) => (out === undefined ? [] : resolve(out))));
  for (const path of paths) {
    if (path === undefined) continue;
    const existing = statSync(path, { throwIfNoEntry: false });
    if (path === "" || path === "-" || existing?.isDirectory())
      throw usage(`"${path}" is not the name of a file`);
    if (taken.has(resolve(path)) || (existing?.isFile() && isState(path))) {
      throw usage(`${path} is taken by a state or by another output: choose another name`);
    }
    taken.add(resolve(path));
  }
}

/** Even one that is damaged further on. */
function isState(path: string): boolean {
  try {
    const start = Buffer.from(unwrap(readFileSync(path)).text.subarray(0, 2000)).toString();
    return /"(deployment|checkpoint|latest)"\s*:/.test(start);
  } catch {
    return false;
  }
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
