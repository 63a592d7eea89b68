// Asks a plugin what the engine would, short of anything that needs the cloud. In Pulumi's pkg/resource/deploy,
// step_generator.go and step.go ask about a resource, and providers/registry.go about a provider's settings.

import { isDeepStrictEqual } from "node:util";
import { isRecord, mapMembers, withMembers } from "../../base/objects";
import { RpcCode, RpcError } from "../../plugins/grpc/status";
import { withoutDefaults } from "../../pulumi/listed-defaults";
import { coversPath, parsePath, type Path } from "../../pulumi/property-paths";
import { Check, CheckConfig, Diff, DiffConfig } from "../../pulumi/protocol/provider";
import type { Struct } from "../../pulumi/protocol/struct";
import { isFile, isSecret, isUnknown, SIGNATURE_KEY } from "../../pulumi/special-values";
import { nameOfUrn, typeOfUrn } from "../../pulumi/urn";
import { notSetByPrograms } from "../../schema/target";
import type { Resource } from "../state/resources";
import { type PluginAnswer, checkedInputs, type DiffReply, ofDiff, ofError, SAME, worst } from "./answer";
import type { AskedPlugin } from "./pool";

const RESOURCE_REFERENCE = "5cf8f73096256a8f31e491e813e4eb8e";
const MISSING_SETTING = /missing (a )?required|required (configuration|argument|field)|is required/i;

export async function askAbout(plugin: AskedPlugin, stored: Resource): Promise<PluginAnswer> {
  const { urn, type, id, ignoreChanges, mark } = stored;
  const named = { urn, type, name: nameOfUrn(urn) };
  const inputs = asSent(stored.inputs, plugin);
  const outputs = asSent(stored.outputs, plugin);
  const diff = (news: Struct, olds = outputs): Promise<DiffReply> =>
    plugin.call(Diff, { ...named, id, olds, oldInputs: inputs, news, ignoreChanges });
  const next = stored.nextInputs ? asSent(stored.nextInputs, plugin) : inputs;
  const check = (olds: Struct, ignored: readonly string[]): Promise<Struct> =>
    plugin.call(Check, { ...named, olds, news: programsInputs(type, next, ignored) }).then(checkedInputs);
  if (mark === "external") return askAboutExternal(diff, inputs, outputs);

  // A refresh diffs the stored inputs themselves, with no Check in between. It only displays that diff, so
  // nothing but an error counts. It passes over a resource that is pending replacement, which no longer exists.
  const asStored = mark === "pendingReplacement" ? undefined : diff(inputs);
  const refreshed = asStored ? await errorIn(asStored) : SAME;
  if (mark === "delete") return refreshed;
  if (mark === "taint")
    return worst(refreshed, await errorIn(check({}, [])), { outcome: "replace", cause: "tainted" });

  const up = async (): Promise<PluginAnswer> => {
    const checked = await check(inputs, ignoreChanges);
    const reply = await (asStored && isDeepStrictEqual(checked, inputs) ? asStored : diff(checked));
    // It is created again on any version, whatever the diff says, and nothing is lost by that.
    if (mark === "pendingReplacement") return errorIn(check({}, []));
    return ofDiff(reply, inputs, checked, stored.replaceOnChanges);
  };
  return worst(await up().catch(ofError), refreshed);
}

/**
 * The engine only reads such a resource, and a Read needs the cloud. A Diff decodes and upgrades the outputs
 * as a Read does. But it also plans, which a Read does not, and the stored inputs are often too few for that.
 */
async function askAboutExternal(
  diff: (news: Struct, olds?: Struct) => Promise<DiffReply>,
  inputs: Struct,
  outputs: Struct,
): Promise<PluginAnswer> {
  const answer = await errorIn(diff(inputs));
  if (answer.outcome !== "error" || answer.cause) return answer;
  if ((await errorIn(diff(withMembers(outputs, (key) => key !== "id" && !key.startsWith("__"))))) === SAME)
    return SAME;
  const withoutOutputs = await errorIn(diff(inputs, {}));
  if (withoutOutputs.said !== answer.said) return answer;
  return {
    outcome: "unknown",
    message: "it is only read, and the plugin cannot plan it from its inputs",
    said: answer.said,
  };
}

function errorIn(reply: Promise<unknown>): Promise<PluginAnswer> {
  return reply.then(() => SAME, ofError);
}

/** Values as the engine would send them to this plugin. An asset's files are not here, so only its hash goes. */
export function asSent(values: Struct, { accepts }: AskedPlugin): Struct {
  const visit = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(visit);
    if (!accepts.secrets && isSecret(value)) return visit(value.value);
    if (!isRecord(value)) return value;
    const signature = value[SIGNATURE_KEY];
    if ((isFile(value, "asset") || isFile(value, "archive")) && value.hash)
      return { [SIGNATURE_KEY]: signature, hash: value.hash };
    if (signature === RESOURCE_REFERENCE && !accepts.resources) return value.id || value.urn;
    return mapMembers(value, visit);
  };
  return visit(values) as Struct;
}

/** What the program set, and whatever `ignoreChanges` has the engine copy over from the stored inputs. */
function programsInputs(type: string, stored: Struct, ignoreChanges: readonly string[]): Struct {
  const ignored = ignoreChanges.map(parsePath);
  const isIgnored = (steps: Path): boolean => ignored.some((path) => coversPath(path, steps));
  const unlisted = notSetByPrograms(type);
  return withMembers(
    withoutDefaults(stored, isIgnored),
    (key) => isIgnored([key]) || !(unlisted.includes(key) || key.startsWith("__")),
  );
}

/** A stored provider, with its credentials as unknown values. */
export interface StoredSettings {
  urn: string;
  settings: Struct;
}

export async function checkSettings(
  plugin: AskedPlugin,
  { urn, settings }: StoredSettings,
): Promise<PluginAnswer> {
  const request = { ...namesOf(urn), olds: known(settings), news: onTarget(plugin, urn, settings) };
  const answer = await plugin
    .call(CheckConfig, request)
    .then(checkedInputs)
    .then(() => SAME, unlessUnimplemented);
  if (!answer.said?.split("\n").every((reason) => MISSING_SETTING.test(reason))) return answer;
  const message =
    "a required setting is not stored. If the environment supplies it, give a made-up one with --config";
  return { outcome: "unknown", message, said: answer.said };
}

/** `replace` means that the new version counts as another provider, which replaces all of its resources. */
export function diffSettings(plugin: AskedPlugin, { urn, settings }: StoredSettings): Promise<PluginAnswer> {
  const olds = known(settings);
  const request = { ...namesOf(urn), olds, oldInputs: olds, news: onTarget(plugin, urn, olds) };
  return plugin.call(DiffConfig, request).then((reply) => {
    const answer = ofDiff(reply, olds, request.news, []);
    // The version always differs, and updating a provider changes nothing in the cloud.
    return answer.outcome === "replace" ? answer : SAME;
  }, unlessUnimplemented);
}

function onTarget({ setup }: AskedPlugin, urn: string, settings: Struct): Struct {
  const unlisted = notSetByPrograms(typeOfUrn(urn));
  return { ...withMembers(settings, (key) => !unlisted.includes(key)), version: setup.version };
}

function known(settings: Struct): Struct {
  return withMembers(settings, (_, value) => !isUnknown(value));
}

function namesOf(urn: string): { urn: string; type: string; name: string } {
  return { urn, type: typeOfUrn(urn), name: nameOfUrn(urn) };
}

/** The engine goes on where a plugin lacks either method. */
function unlessUnimplemented(error: unknown): PluginAnswer {
  return error instanceof RpcError && error.status === RpcCode.Unimplemented ? SAME : ofError(error);
}
