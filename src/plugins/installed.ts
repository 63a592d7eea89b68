// Where the engine looks for a provider: on PATH first, then in the plugin cache.

import { accessSync, constants, existsSync, readdirSync, statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { accountHome } from "../pulumi/home";

export interface Plugin {
  name: string;
  /** Not known for a plugin on PATH. */
  version?: string | undefined;
  binary: string;
}

export const BINARY_PREFIX = "pulumi-resource-";

/** The hosts of dynamic providers come with the CLI, which expects to find them beside itself. */
const BUNDLED = ["pulumi-nodejs", "pulumi-python", "pulumi-bun"];
const FOLDER = /^(?<kind>[a-z]+)-(?<name>[\w.-]+)-v(?<version>\d.*)$/;

export interface PluginFolder {
  kind: string;
  name: string;
  version: string;
}

export function pulumiHome(): string {
  return resolve(process.env.PULUMI_HOME || join(accountHome(), ".pulumi"));
}

/** The cache's finished installations, by folder name. */
export function installedPlugins(cache: string): Map<string, PluginFolder> {
  const found = new Map<string, PluginFolder>();
  for (const entry of existsSync(cache) ? readdirSync(cache, { withFileTypes: true }) : []) {
    const { kind, name, version } = FOLDER.exec(entry.name)?.groups ?? {};
    const isUnfinished = /\.tmp\d+$/.test(entry.name) || existsSync(join(cache, `${entry.name}.partial`));
    if (!kind || !name || !version || isUnfinished || !entry.isDirectory()) continue;
    found.set(entry.name, { kind, name, version });
  }
  return found;
}

export function pluginsOnPath(path: string): Plugin[] {
  const found = new Map<string, Plugin>();
  for (const folder of path.split(delimiter)) {
    for (const file of filesIn(folder)) {
      if (!file.startsWith(BINARY_PREFIX)) continue;
      const name = file.slice(BINARY_PREFIX.length);
      const binary = resolve(folder, file);
      if (!found.has(name) && !BUNDLED.includes(name) && isProgram(binary)) found.set(name, { name, binary });
    }
  }
  return [...found.values()];
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
