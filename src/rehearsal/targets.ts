// From what the user asked for to the plugins that answer.

import { usage } from "../base/errors";
import { isRecord, own } from "../base/objects";
import { cachedPlugin } from "../plugins/binaries";
import { parseRelease } from "../schema/version";
import type { TargetPlugin } from "./types";

/** Each name is `aws@7.1.0`, or `aws@7` or `aws` for the newest such version in Pulumi's plugin cache. */
export function targetPlugins(names: readonly string[], config?: Record<string, unknown>): TargetPlugin[] {
  const plugins = new Map<string, TargetPlugin>();
  for (const wanted of names) {
    const { name, version: asked } = parseRelease(wanted);
    if (!name) throw usage(`${wanted}: expected a provider and its version, such as aws@7.1.0`);
    const { path, version = "" } = cachedPlugin(name, asked);
    if ((plugins.get(name)?.version ?? version) !== version)
      throw usage(`${wanted} is a second version of ${name}: give only one`);
    plugins.set(name, { name, version, path });
  }
  const chosen = [...plugins.values()];
  if (!config) return chosen;
  const stray = Object.keys(config).find((key) => !plugins.has(key) || !isRecord(config[key]));
  if (stray !== undefined && chosen.length > 1) {
    throw usage(`the settings of several providers go under their names, and "${stray}" is not one of them`);
  }
  const isByName = stray === undefined && Object.keys(config).length > 0;
  return chosen.map((plugin) => ({
    ...plugin,
    config: isByName ? (own(config, plugin.name) as typeof config) : config,
  }));
}
