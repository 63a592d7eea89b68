// Runs the command's bundle with the compiled code that the build stored beside it. With a plain `require`,
// compiling takes 35 ms of a small scan's 100. Another version of V8 ignores the code, and compiles anew.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import type * as Entries from "./entries";

type Body = (module: { exports: unknown }, require: NodeJS.Require, __dirname: string) => void;

export function loadBundle(): { entries: typeof Entries; script: Script } {
  const filename = join(__dirname, "bundled.js");
  const cachedData = readFileSync(join(__dirname, "bundled.cache"));
  const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData });
  const module = { exports: {} };
  (script.runInThisContext() as Body)(module, require, __dirname);
  return { entries: module.exports as typeof Entries, script };
}
