// From the flags to the plugins to ask.

import { usage } from "../../base/errors";
import { targetPlugins } from "../../rehearsal/targets";
import { DEFAULT_TIMEOUT_SECONDS, type RehearsalRules } from "../../rehearsal/types";
import type { Flags } from "../states/flags";
import { readSettings } from "../settings-file";
import { say } from "../terminal";

export function rehearsalRules({ to = [], pin, repair, config, timeout, provider }: Flags): RehearsalRules {
  const names = [...to, ...(pin ?? [])];
  if (names.length === 0) throw usage("name the installed plugin to ask with --to, such as --to aws@7.1.0");
  const unversioned = pin?.find((name) => !name.includes("@"));
  if (unversioned)
    throw usage(`--pin ${unversioned} lacks the version to record, as in ${unversioned}@1.2.3`);
  const plugins = targetPlugins(names, readSettings(config));
  const unasked = provider && plugins.find(({ name }) => !provider.includes(name));
  if (unasked) throw usage(`--provider leaves out ${unasked.name}, which is to be rehearsed`);
  for (const { name, version } of plugins) say(`rehearsing with the plugin ${name} ${version}`);
  return {
    plugins,
    timeoutMs: (timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
    repair,
    pin: pin?.map((name) => name.split("@", 1)[0] ?? ""),
  };
}
