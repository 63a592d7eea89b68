// The stage is the temporary folder of one run. It holds a Pulumi home that mirrors the user's with links,
// but has a shim in place of each provider binary. PATH and PULUMI_DEBUG_PROVIDERS could redirect a provider
// too, but they would send all its versions to one binary.

import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import type { Plugin } from "../../plugins/installed";
import {
  BINARY_PREFIX,
  installedPlugins,
  isProgram,
  pluginsOnPath,
  pulumiHome,
} from "../../plugins/installed";
import { shimScript } from "./shim";

const STAGE_PREFIX = ".destale-exec-";
export const PLUGINS = "plugins";
/** Marks a plugin's folder as a mirror. The engine removes it with the rest when it reinstalls. */
export const MIRROR_MARK = ".destale-mirror";
/** The file of a cached schema: NAME-VERSION, then hashes of a download address or of parameters. */
const CACHED = /^(.+?)(?:-[\da-f]{12})*\.json$/;

export function stageAt(root: string, userHome: string) {
  return {
    root,
    userHome,
    home: join(root, "home"),
    /** Shims for the providers on PATH. */
    bin: join(root, "bin"),
    /** Two named pipes for each running provider, under its process id. */
    launches: join(root, "launches"),
    /** The named pipe on which shims ask for a proxy. */
    requests: join(root, "requests"),
    /** An empty file for each plugin that was in the user's cache when the run began. */
    mirrored: join(root, "mirrored"),
  };
}

export type Stage = ReturnType<typeof stageAt>;

/**
 * It goes in the user's Pulumi home, since /tmp may forbid programs, and a new plugin can then be kept by
 * a rename. Only a read-only home makes it go to /tmp.
 */
export function createStage(): Stage {
  const userHome = pulumiHome();
  try {
    fs.mkdirSync(userHome, { recursive: true, mode: 0o700 });
    return stageAt(fs.mkdtempSync(join(userHome, STAGE_PREFIX)), userHome);
  } catch {
    return stageAt(fs.mkdtempSync(join(tmpdir(), STAGE_PREFIX)), userHome);
  }
}

/** Returns the providers that got a shim, by its id, and the environment that leads the engine to them. */
export function buildStage(stage: Stage): { plugins: Plugin[]; env: NodeJS.ProcessEnv } {
  const plugins: Plugin[] = [];
  const addShim = (folder: string, plugin: Plugin): void => {
    const script = shimScript(stage, plugins.push(plugin) - 1, plugin.binary);
    fs.writeFileSync(join(folder, BINARY_PREFIX + plugin.name), script, { mode: 0o700 });
  };

  for (const folder of [stage.bin, stage.launches, stage.mirrored]) fs.mkdirSync(folder);
  mirror(stage.userHome, stage.home, (name) => name !== PLUGINS && !name.startsWith(STAGE_PREFIX));
  fs.mkdirSync(join(stage.home, PLUGINS));
  for (const [folder, { kind, name, version }] of installedPlugins(join(stage.userHome, PLUGINS))) {
    const [real, mirrored] = [join(stage.userHome, PLUGINS, folder), join(stage.home, PLUGINS, folder)];
    const binary = join(real, BINARY_PREFIX + name);
    const isProvider = kind === "resource" && isProgram(binary);
    // The engine does not follow a link to a plugin's folder, so the links go inside.
    const isLinked = (file: string) => file !== MIRROR_MARK && !(isProvider && file === BINARY_PREFIX + name);
    mirror(real, mirrored, isLinked);
    fs.writeFileSync(join(mirrored, MIRROR_MARK), "");
    fs.writeFileSync(join(stage.mirrored, folder), "");
    if (isProvider) addShim(mirrored, { name, version, binary });
  }
  keepCachedSchemas(stage.userHome, plugins);

  const { PATH = "", PULUMI_CREDENTIALS_PATH } = process.env;
  const ambient = pluginsOnPath(PATH);
  for (const plugin of ambient) addShim(stage.bin, plugin);
  const env = {
    ...process.env,
    PULUMI_HOME: stage.home,
    // A login, a logout or a refreshed token then goes straight to the user's own file.
    PULUMI_CREDENTIALS_PATH: PULUMI_CREDENTIALS_PATH || stage.userHome,
    ...(ambient.length > 0 && { PATH: stage.bin + delimiter + PATH }),
  };
  return { plugins, env };
}

function mirror(from: string, to: string, includes: (name: string) => boolean): void {
  fs.mkdirSync(to);
  for (const name of fs.existsSync(from) ? fs.readdirSync(from) : []) {
    if (includes(name)) fs.symlinkSync(join(from, name), join(to, name));
  }
}

/**
 * The engine trusts a cached Pulumi schema only if it is newer than the plugin's folder, and a mirror is always new. So
 * a YAML program would fetch AWS's whole schema again on every run. This dates forward those that it would have trusted.
 */
function keepCachedSchemas(userHome: string, plugins: readonly Plugin[]): void {
  const folder = join(userHome, "schemas");
  const byLabel = new Map(plugins.map((plugin) => [`${plugin.name}-${plugin.version}`, plugin]));
  // Rounded up, since a folder's time has more digits than a Date.
  const now = new Date(Date.now() + 1);
  try {
    for (const name of fs.readdirSync(folder)) {
      const plugin = byLabel.get(CACHED.exec(name)?.[1] ?? "");
      const path = join(folder, name);
      if (plugin && fs.statSync(path).mtimeMs >= fs.statSync(dirname(plugin.binary)).ctimeMs)
        fs.utimesSync(path, now, now);
    }
  } catch {
    // There is no cache, or it is read-only. That costs only time.
  }
}
