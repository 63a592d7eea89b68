// Ends a run: stops the providers that are left, gives the user's home what the run added, and
// removes the stage.

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { hasCode, messageOf } from "../../base/errors";
import { installedPlugins } from "../../plugins/installed";
import { stopLanguageHosts, stopProviders, systemPath } from "./processes";
import { MIRROR_MARK, PLUGINS, type Stage } from "./stage";

/** macOS takes the lock as it opens a file with this flag. */
const O_EXLOCK = 0x20;
const PATIENCE_MS = 10 * 60_000;

/** Returns warnings: of what could not be kept, and of providers that were installed during the run. */
export function tearDown(stage: Stage, { hasFailed }: { hasFailed: boolean }): string[] {
  stopProviders(stage);
  if (hasFailed) stopLanguageHosts(stage);
  const warnings: string[] = [];
  const keep = (name: string, move: (from: string, to: string) => void): void => {
    const to = join(stage.userHome, name);
    try {
      move(join(stage.home, name), to);
    } catch (error) {
      warnings.push(`could not keep ${to}: ${messageOf(error)}`);
    }
  };

  for (const [folder, { kind, name, version }] of installedPlugins(join(stage.home, PLUGINS))) {
    if (fs.existsSync(join(stage.home, PLUGINS, folder, MIRROR_MARK))) continue;
    keep(join(PLUGINS, folder), (from, to) => {
      keepPlugin(from, to, { isReinstall: fs.existsSync(join(stage.mirrored, folder)) });
      const installed = `${name} ${version} was installed during the run, so it was not behind the proxy.`;
      if (kind === "resource") warnings.push(`${installed} It is kept, and will be next time.`);
    });
  }
  for (const entry of fs.existsSync(stage.home) ? fs.readdirSync(stage.home, { withFileTypes: true }) : []) {
    if (entry.name !== PLUGINS && !entry.isSymbolicLink()) keep(entry.name, merge);
  }
  // A helper that was just killed may still finish a system call in there.
  fs.rmSync(stage.root, { recursive: true, force: true, maxRetries: 3 });
  return warnings;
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

/**
 * Every Pulumi process holds flock(2) on `FOLDER.lock` while it writes a plugin's folder, and Node has no such call.
 * This waits for any other writer. The file stays, since a lock on a deleted file keeps nobody out.
 */
function whileLocked(folder: string, work: () => void): void {
  const isMac = process.platform === "darwin";
  const lock = fs.openSync(
    `${folder}.lock`,
    fs.constants.O_RDWR | fs.constants.O_CREAT | (isMac ? O_EXLOCK : 0),
  );
  try {
    // The lock belongs to the open file, so it outlasts the program that takes it.
    const env = { ...process.env, PATH: systemPath() };
    if (!isMac)
      execFileSync("flock", ["0"], { stdio: [lock, "ignore", "ignore"], env, timeout: PATIENCE_MS });
    work();
  } finally {
    fs.closeSync(lock);
  }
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
