// The engine trusts a cached Pulumi schema only if it is newer than the plugin's folder, and a mirror
// is always new. So a YAML program would fetch AWS's whole schema again on every run.

import { readdirSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Plugin } from "../../plugins/installed";

/** NAME-VERSION, then hashes of a download address or of parameters. */
const CACHED = /^(.+?)(?:-[\da-f]{12})*\.json$/;

/** Dates forward the cached schemas that the engine would have trusted. Call it after the mirrors are made. */
export function keepCachedSchemas(userHome: string, plugins: readonly Plugin[]): void {
  const folder = join(userHome, "schemas");
  const byLabel = new Map(plugins.map((plugin) => [`${plugin.name}-${plugin.version}`, plugin]));
  // Rounded up, since a folder's time has more digits than a Date.
  const now = new Date(Date.now() + 1);
  try {
    for (const name of readdirSync(folder)) {
      const plugin = byLabel.get(CACHED.exec(name)?.[1] ?? "");
      const path = join(folder, name);
      if (plugin && statSync(path).mtimeMs >= statSync(dirname(plugin.binary)).ctimeMs)
        utimesSync(path, now, now);
    }
  } catch {
    // There is no cache, or it is read-only. That costs only time.
  }
}
