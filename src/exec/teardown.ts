// Ends a run: stops the providers that are left, gives the user's home what the run added, and
// removes the stage.

import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { hasCode, messageOf } from "../base/errors";
import { installedPlugins, type PluginFolder } from "../plugins/installed";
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
