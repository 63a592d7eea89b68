// Finding and compiling a scan's 80 modules takes longer than Node's own start. build.ts joins them
// in one script, with V8's compiled code beside it. Another V8 ignores that code, and compiles anew.

import { existsSync, readFileSync } from "node:fs";
import Module from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";

export const DIST = join(__dirname, "../..");
export const SOURCE = join(__dirname, "modules.js");
export const CODE = join(__dirname, "modules.cache");

type Body = (
  exports: unknown,
  require: (id: string) => unknown,
  module: Module,
  file: string,
  folder: string,
) => void;

/** By path below dist/. `links` has the joined modules that one requires. */
type Modules = Record<string, [links: Record<string, string>, body: Body] | undefined>;

let script: Script | undefined;

export function start(entry: string): void {
  const cachedData = existsSync(CODE) ? readFileSync(CODE) : undefined;
  script = new Script(readFileSync(SOURCE, "utf8"), { filename: SOURCE, cachedData });
  load(script.runInThisContext() as Modules, entry);
}

/** With every function that has run so far. */
export function compiledCode(): Buffer | undefined {
  return script?.createCachedData();
}

/** Through Node's own cache, so that modules which load later from their files get these very ones. */
function load(modules: Modules, name: string): unknown {
  const file = join(DIST, name);
  const loaded = require.cache[file];
  if (loaded) return loaded.exports;
  const [links = {}, body] = modules[name] ?? [];
  const module = (require.cache[file] = Object.assign(new Module(file), { filename: file, loaded: true }));
  const fromFile = (): NodeJS.Require => Module.createRequire(file);
  const requireFrom = (id: string): unknown => {
    const link = links[id];
    return link ? load(modules, link) : (id.startsWith("node:") ? require : fromFile())(id);
  };
  const extras = { cache: require.cache, resolve: (id: string) => fromFile().resolve(id) };
  body?.call(module.exports, module.exports, Object.assign(requireFrom, extras), module, file, dirname(file));
  return module.exports;
}
