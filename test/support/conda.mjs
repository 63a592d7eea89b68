import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { CACHE } from "./places.mjs";

/** Installs a conda-forge package such as `jq=1.8.1` into the cache, once, and returns its prefix. */
export function condaPrefix(spec) {
  const prefix = join(CACHE, "conda", spec.replace(/[^\w.-]+/g, "-"));
  const marker = join(prefix, ".installed");
  if (existsSync(marker)) return prefix;
  mkdirSync(join(CACHE, "conda"), { recursive: true });
  const create = ["micromamba", "create", "-q", "-y", "-p", prefix, "-c", "conda-forge", spec];
  // Test files run side by side, and two may want the same package.
  const unlessInstalled = ["sh", "-c", 'test -e "$0" || { "$@" && touch "$0"; }', marker];
  execFileSync("flock", [`${prefix}.lock`, ...unlessInstalled, ...create], { stdio: ["ignore", 2, 2] });
  return prefix;
}
