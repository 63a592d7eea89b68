// Ends a run: stops the providers that are left, gives the user's home what the run added, and
// removes the stage.

import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { hasCode, messageOf } from "../../base/errors";
import { installedPlugins, type PluginFolder } from "../../plugins/installed";
import { whileLocked } from "./plugin-lock";
import { stopLanguageHosts, stopProviders } from "./processes";
import { MIRROR_MARK, PLUGINS, type Stage } from "./stage";

export interface Leftovers {
  /** Plugins that were installed during the run, and are now in the user's cache. */
  installed: PluginFolder[];
  /** What could not be moved to the user's home. */
  problems: string[];
}

export function tearDown(stage: Stage, { hasFailed }: { hasFailed: boolean }): Leftovers {
  stopProviders(stage);
  if (hasFailed) stopLanguageHosts(stage);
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
      keepPlugin(from, to, { isReinstall: fs.existsSync(join(stage.mirrored, folder)) });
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

/** As the engine installs: under its lock, and with a mark that tells readers that the folder is not whole yet. */
function keepPlugin(from: string, to: string, { isReinstall }: { isReinstall: boolean }): void {
  const partial = `${to}.partial`;
  fs.mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
  whileLocked(to, () => {
    // Another job installed the same version meanwhile, and may be running it.
    if (!isReinstall && fs.existsSync(to) && !fs.existsSync(partial)) return;
    fs.writeFileSync(partial, "");
    fs.rmSync(to, { recursive: true, force: true });
    merge(from, to);
    fs.rmSync(partial);
  });
}

/** Where another job made the same folder, its files are replaced by renames, so that nobody reads half of one. */
function merge(from: string, to: string): void {
  try {
    fs.renameSync(from, to);
  } catch (error) {
    if (hasCode(error, "EXDEV"))
      fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    else if (!hasCode(error, "ENOTEMPTY", "EEXIST")) throw error;
    else for (const name of fs.readdirSync(from)) merge(join(from, name), join(to, name));
  }
}
