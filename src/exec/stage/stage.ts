// The stage is the temporary folder of one run. It holds a Pulumi home that mirrors the user's with links,
// but has a shim in place of each provider binary. PATH and PULUMI_DEBUG_PROVIDERS could redirect a provider
// too, but they would send all its versions to one binary.

import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import {
  BINARY_PREFIX,
  installedPlugins,
  isProgram,
  type Plugin,
  pluginsOnPath,
  pulumiHome,
} from "../../plugins/installed";
import { keepCachedSchemas } from "./schema-cache";
import { shimScript } from "./shim";

const STAGE_PREFIX = ".destale-exec-";
export const PLUGINS = "plugins";
/** Marks a plugin's folder as a mirror. The engine removes it with the rest when it reinstalls. */
export const MIRROR_MARK = ".destale-mirror";

export class Stage {
  readonly home: string;
  /** Shims for the providers on PATH. */
  readonly bin: string;
  /** Two named pipes for each running provider, under its process id. */
  readonly launches: string;
  /** The named pipe on which shims ask for a proxy. */
  readonly requests: string;
  /** An empty file for each plugin that was in the user's cache when the run began. */
  readonly mirrored: string;

  constructor(
    readonly root: string,
    readonly userHome: string,
  ) {
    this.home = join(root, "home");
    this.bin = join(root, "bin");
    this.launches = join(root, "launches");
    this.requests = join(root, "requests");
    this.mirrored = join(root, "mirrored");
  }

  /**
   * It goes in the user's Pulumi home, since /tmp may forbid programs, and a new plugin can then be kept by
   * a rename. Only a read-only home makes it go to /tmp.
   */
  static create(): Stage {
    const userHome = pulumiHome();
    try {
      fs.mkdirSync(userHome, { recursive: true, mode: 0o700 });
      return new Stage(fs.mkdtempSync(join(userHome, STAGE_PREFIX)), userHome);
    } catch {
      return new Stage(fs.mkdtempSync(join(tmpdir(), STAGE_PREFIX)), userHome);
    }
  }

  /** Returns the providers that got a shim, by its id, and the environment that leads the engine to them. */
  build(): { plugins: Plugin[]; env: NodeJS.ProcessEnv } {
    const plugins: Plugin[] = [];
    const addShim = (folder: string, plugin: Plugin): void => {
      const script = shimScript(this, plugins.push(plugin) - 1, plugin.binary);
      fs.writeFileSync(join(folder, BINARY_PREFIX + plugin.name), script, { mode: 0o700 });
    };

    for (const folder of [this.bin, this.launches, this.mirrored]) fs.mkdirSync(folder);
    mirror(this.userHome, this.home, (name) => name !== PLUGINS && !name.startsWith(STAGE_PREFIX));
    fs.mkdirSync(join(this.home, PLUGINS));
    for (const [folder, { kind, name, version }] of installedPlugins(join(this.userHome, PLUGINS))) {
      const [real, mirrored] = [join(this.userHome, PLUGINS, folder), join(this.home, PLUGINS, folder)];
      const binary = join(real, BINARY_PREFIX + name);
      const isProvider = kind === "resource" && isProgram(binary);
      // The engine does not follow a link to a plugin's folder, so the links go inside.
      const isLinked = (file: string) =>
        file !== MIRROR_MARK && !(isProvider && file === BINARY_PREFIX + name);
      mirror(real, mirrored, isLinked);
      fs.writeFileSync(join(mirrored, MIRROR_MARK), "");
      fs.writeFileSync(join(this.mirrored, folder), "");
      if (isProvider) addShim(mirrored, { name, version, binary });
    }
    keepCachedSchemas(this.userHome, plugins);

    const { PATH = "", PULUMI_CREDENTIALS_PATH } = process.env;
    const ambient = pluginsOnPath(PATH);
    for (const plugin of ambient) addShim(this.bin, plugin);
    const env = {
      ...process.env,
      PULUMI_HOME: this.home,
      // A login, a logout or a refreshed token then goes straight to the user's own file.
      PULUMI_CREDENTIALS_PATH: PULUMI_CREDENTIALS_PATH || this.userHome,
      ...(ambient.length > 0 && { PATH: this.bin + delimiter + PATH }),
    };
    return { plugins, env };
  }
}

function mirror(from: string, to: string, includes: (name: string) => boolean): void {
  fs.mkdirSync(to);
  for (const name of fs.existsSync(from) ? fs.readdirSync(from) : []) {
    if (includes(name)) fs.symlinkSync(join(from, name), join(to, name));
  }
}
