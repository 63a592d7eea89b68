// From the targets on a command line to the states that they name.

import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { messageOf } from "../base/errors";
import type { Stack } from "./store";

const STATE_FILE = /\.json(\.gz|\.zst)?$/i;

/** In the order given, and each state once, however many names it has. */
export function findStacks(targets: readonly string[]): Stack[] {
  const found = new Map<string, Stack>();
  for (const stack of targets.flatMap(stacksOf)) {
    const key = JSON.stringify(stack.address);
    const first = found.get(key);
    if (first) first.guessed &&= stack.guessed;
    else found.set(key, stack);
  }
  return [...found.values()];
}

function stacksOf(target: string): Stack[] {
  if (target === "-") return [{ source: "-", address: { kind: "stdin" }, relative: "stdin.json" }];
  return onDisk(target);
}

/** `root` is the folder that is being searched, if any. */
function onDisk(path: string, root?: string): Stack[] {
  const names = { source: path, relative: root === undefined ? basename(path) : relative(root, path) };
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) return search(path, root ?? path);
    const guessed = root !== undefined;
    // A pipe has no real path, and one that a search met may never be written to.
    if (!stats.isFile()) return guessed ? [] : [{ ...names, address: { kind: "file", path: resolve(path) } }];
    return [
      { ...names, address: { kind: "file", path: realpathSync.native(path) }, size: stats.size, guessed },
    ];
  } catch (error) {
    return [{ ...names, address: { kind: "file", path: resolve(path) }, error: messageOf(error) }];
  }
}

/** Links to files are followed. Links to folders are not, since they can loop. */
function search(folder: string, root: string): Stack[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => {
      if (entry.name.startsWith(".")) return false;
      if (entry.isDirectory()) return entry.name !== "node_modules";
      if (!STATE_FILE.test(entry.name)) return false;
      return entry.isFile() || !statSync(join(folder, entry.name), { throwIfNoEntry: false })?.isDirectory();
    })
    .map(({ name }) => name)
    .sort()
    .flatMap((name) => onDisk(join(folder, name), root));
}
