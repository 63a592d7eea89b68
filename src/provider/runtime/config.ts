// A provider's own config. None of its defaults is recorded: a token from the environment must be
// today's, and must not land in the state.

import { parsedOr } from "../../base/json";
import { mapMembers, own, withMembers } from "../../base/objects";
import { isSecret, opened, type PlainObject, secret, type Wire, type WireObject } from "../../planning/forms";
import type { Spec } from "../../planning/spec";
import { planPlain } from "../../planning/plan";
import { fits, read } from "../../planning/read";
import { keyOf } from "../../planning/values";
import { hideSensitive, keepSecrets } from "../../planning/secrets";
import { isUnknown } from "../../pulumi/special-values";
import { check, formatFailure } from "../check/check";
import type { ConfigKeys } from "./board";
import { type HostCall, report } from "./call";

/** Keys that the engine adds. */
const ENGINE_KEYS = /^(version|pluginDownloadURL|__.*)$/;

export async function checkConfig(root: Spec, news: WireObject, { warn }: HostCall) {
  const { failures } = await check(root, undefined, { urn: "", news: parseConfig(root, news) }, warn);
  return { failures, inputs: hideSensitive(root, news) as WireObject };
}

/** The config with all its defaults. */
export async function resolveConfig(root: Spec, given: WireObject): Promise<WireObject> {
  const { inputs, failures } = await check(root, undefined, { urn: "", news: parseConfig(root, given) });
  const problems = failures.map(formatFailure);
  if (problems.length > 0) throw new Error(`the provider's config is wrong: ${problems.join("; ")}`);
  const { planned, diagnostics } = await planPlain(root, inputs, undefined);
  report(diagnostics, () => {});
  return hideSensitive(root, keepSecrets(root, planned, inputs)) as WireObject;
}

/** The keys whose change needs a new provider, and so replaces all that it manages. */
export async function configReplaces(root: Spec, olds: WireObject, news: WireObject): Promise<string[]> {
  const after = parseConfig(root, news);
  // A setting that is gone, or that has another type now, cannot be compared. The others still can.
  const before = mapMembers(parseConfig(root, olds), (value, key) =>
    fits(root, { [key]: value }) ? value : own(after, key),
  );
  const { planned } = await planPlain(root, before, undefined);
  return (await planPlain(root, after, keepSecrets(root, planned, before))).requiresReplace;
}

export function configKeys(root: Spec, given: WireObject): ConfigKeys {
  const config = read(root, parseConfig(root, given)) as PlainObject;
  const place = withMembers(config, (name) => Boolean(root.members?.get(name)?.schema.forceNew));
  return { whole: keyOf(root, config), place: keyOf(root, place) };
}

/** SDKs and stack files send every config value that is no string as JSON text. */
function parseConfig({ members }: Spec, config: WireObject): WireObject {
  const given = withMembers(config, (key) => !ENGINE_KEYS.test(key));
  return mapMembers(given, (value, key) => parseValue(members?.get(key), value));
}

function parseValue(spec: Spec | undefined, wire: Wire): Wire {
  const text = opened(wire);
  if (spec?.kind === "string" || typeof text !== "string" || isUnknown(text)) return wire;
  const value = parsedOr(text) as Wire;
  if (value === undefined) return wire;
  return isSecret(wire) ? secret(value) : value;
}
