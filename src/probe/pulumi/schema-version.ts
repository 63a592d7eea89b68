// No answer of a plugin lists Terraform's schema versions. But the bridge refuses a state from the future,
// and its refusal names the present version.

import { type Supervisor, whyFailed } from "../../plugins/supervisor";
import { Diff } from "../../pulumi/protocol/provider";
import { MARK } from "../mark";

const FUTURE_STATE = { id: MARK, __meta: JSON.stringify({ schema_version: "999999" }) };

/** An older bridge does not refuse, and may crash unconfigured. A restart for each resource would take minutes. */
const MAX_MISSES = 3;

/** Returns a function that asks about one resource, and that gives up on a plugin which does not tell. */
export function schemaVersionAsker(): (plugin: Supervisor, urn: string) => Promise<number | undefined> {
  let missesInARow = 0;
  return async (plugin, urn) => {
    if (missesInARow >= MAX_MISSES) return undefined;
    const answer = await plugin.call(Diff, { id: MARK, urn, olds: FUTURE_STATE, news: {} }).catch(whyFailed);
    const version =
      typeof answer === "string" ? /is greater than schema version (\d+)/.exec(answer)?.[1] : undefined;
    missesInARow = version ? 0 : missesInARow + 1;
    return version ? Number(version) : undefined;
  };
}
