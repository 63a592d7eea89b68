// From the flags to the plugins to ask.

import { usage } from "../../base/errors";
import { isRecord } from "../../base/objects";
import { parseJson } from "../../files/json";
import { readNamedFile } from "../../files/named";
import { targetPlugins } from "../../rehearsal/targets";
import { DEFAULT_TIMEOUT_SECONDS, type RehearsalRules } from "../../rehearsal/types";
import type { Flags } from "../states/flags";
import { say } from "../terminal";

export function rehearsalRules({ to = [], pin, repair, config, timeout, provider }: Flags): RehearsalRules {
  const names = [...to, ...(pin ?? [])];
  if (names.length === 0) throw usage("name the installed plugin to ask with --to, such as --to aws@7.1.0");
  const unversioned = pin?.find((name) => !name.includes("@"));
  if (unversioned)
    throw usage(`--pin ${unversioned} lacks the version to record, as in ${unversioned}@1.2.3`);
  const plugins = targetPlugins(
    names,
    config === undefined ? undefined : readNamedFile(config, "usage", parseSettings),
  );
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

function parseSettings(saved: Uint8Array): Record<string, unknown> {
  const settings = parseJson(saved);
  if (isRecord(settings)) return settings;
  throw new Error("expected an object of provider settings");
}
