// Ends a run: stops the providers that are left, gives the user's home what the run added, and
// removes the stage.

import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { hasCode, messageOf } from "../base/errors";
import { installedPlugins, type PluginFolder } from "./plugins";
import { MIRROR_MARK, PLUGINS, type Stage } from "./stage";

export interface Leftovers {
  /** Plugins that were installed during the run, and are now in the user's cache. */
  installed: PluginFolder[];
  /** What could not be moved to the user's home. */
  problems: string[];
}

export function tearDown(stage: Stage): Leftovers {
  stopProviders(stage);
  const leftovers: Leftovers = { installed: [], problems: [] };
  const keep = (name: string, move: (from: string, to: string) => void): void => {
    const to = join(stage.userHome, name);
    try {
      move(join(stage.home, name), to);
    } catch (error) {
      leftovers.problems.push(`could not keep ${to}: ${messageOf(error)}`);
    }
  };

  for (const [folder, plugin] of installedPlugins(join(stage.home, PLUGINS))) {
    if (fs.existsSync(join(stage.home, PLUGINS, folder, MIRROR_MARK))) continue;
    keep(join(PLUGINS, folder), (from, to) => {
      replacePlugin(from, to);
      leftovers.installed.push(plugin);
    });
  }
  for (const entry of fs.existsSync(stage.home) ? fs.readdirSync(stage.home, { withFileTypes: true }) : []) {
    if (entry.name !== PLUGINS && !entry.isSymbolicLink()) keep(entry.name, merge);
  }
  // A helper that was just killed may still finish a system call in there.
  fs.rmSync(stage.root, { recursive: true, force: true, maxRetries: 3 });
  return leftovers;
}

/** The engine gives each provider a process group of its own, which outlives an engine that crashes. */
export function stopProviders({ launches }: Stage): void {
  for (const name of fs.existsSync(launches) ? fs.readdirSync(launches) : []) {
    // An id may have gone to another process since, but not while the helper still reads its pipe.
    if (!name.endsWith(".out") || !hasReader(join(launches, name))) continue;
    const pid = parseInt(name, 10);
    if (signal(-pid, "SIGKILL")) continue;
    // Started by something else, in its group. The helper ends by itself once it waits for nothing.
    signal(pid, "SIGKILL");
    tell(join(launches, `${pid}.port`), "");
  }
}

/** Says whether the process, or with a negative id the group, was there. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

/** Writes a line to a named pipe, if anyone is reading it. */
export function tell(pipe: string, line: string): void {
  withWriter(pipe, (descriptor) => fs.writeSync(descriptor, `${line}\n`));
}

function hasReader(pipe: string): boolean {
  return withWriter(pipe, () => {});
}

function withWriter(pipe: string, use: (descriptor: number) => void): boolean {
  let descriptor;
  try {
    descriptor = fs.openSync(pipe, fs.constants.O_WRONLY | fs.constants.O_NONBLOCK);
    use(descriptor);
    return true;
  } catch {
    return false;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

/** As the engine installs: the mark tells every other Pulumi process that the folder is not whole yet. */
function replacePlugin(from: string, to: string): void {
  fs.mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
  fs.writeFileSync(`${to}.partial`, "");
  fs.rmSync(to, { recursive: true, force: true });
  merge(from, to);
  fs.rmSync(`${to}.partial`);
}

function merge(from: string, to: string): void {
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (!hasCode(error, "EXDEV", "ENOTEMPTY", "EEXIST")) throw error;
    fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
  }
}
