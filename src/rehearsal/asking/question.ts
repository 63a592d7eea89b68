// Asks a plugin about one resource what the engine would (pkg/resource/deploy/step_generator.go), short of
// anything that needs the cloud.

import { isDeepStrictEqual } from "node:util";
import { isRecord, mapMembers, withMembers } from "../../base/objects";
import { DEFAULTS_KEY, isFile, isSecret, SIGNATURE_KEY } from "../../pulumi/special-values";
import { RpcError } from "../../plugins/grpc/status";
import { listOf, mapBlocks } from "../../pulumi/listed-defaults";
import { coversPath, formatPath, parsePath } from "../../pulumi/property-paths";
import type { Decoded } from "../../pulumi/protocol/messages";
import { Check, Diff, DIFF_CHANGES, DIFF_KINDS, DiffConfig } from "../../pulumi/protocol/provider";
import type { Struct } from "../../pulumi/protocol/struct";
import { nameOfUrn, typeOfUrn } from "../../pulumi/urn";
import { notSetByPrograms } from "../../schema/target";
import type { Resource } from "../state/resources";
import { isWorse, type RehearsalOutcome } from "../types";
import { asConfig, type Connection } from "./session";

/** The message is the plugin's own, and may quote values. */
export interface Answer {
  outcome: RehearsalOutcome;
  paths?: string[];
  message?: string;
}

const RESOURCE_REFERENCE = "5cf8f73096256a8f31e491e813e4eb8e";

/** Failures that come from what the sandbox lacks, and say nothing about the upgrade. */
const SANDBOX_FAILURE =
  /dial (tcp|udp)|no such host|network is unreachable|no such file or directory|nil pointer dereference|not (been )?configured|unconfigured/i;

export async function askAbout(plugin: Connection, stored: Resource): Promise<Answer> {
  const { urn, type, id, ignoreChanges } = stored;
  const named = { urn, type, name: nameOfUrn(urn) };
  const inputs = asSent(stored.inputs, plugin);
  const olds = asSent(stored.outputs, plugin);
  const diff = (news: Struct): Promise<DiffReply> =>
    plugin.call(Diff, { ...named, id, olds, oldInputs: inputs, news, ignoreChanges });

  // A refresh diffs the stored inputs themselves, with no Check in between.
  const asStored = diff(inputs);
  const refresh = await asStored.then((reply) => answerOf(reply, inputs, inputs, []), refusal);
  const up = async (): Promise<Answer> => {
    const news = programsInputs(inputs, ignoreChanges, notSetByPrograms(type));
    const { inputs: checked = {}, failures } = await plugin.call(Check, { ...named, olds: inputs, news });
    if (failures.length > 0) {
      const reasons = failures.map(({ property, reason }) => (property ? `${property}: ${reason}` : reason));
      return failure(reasons.sort().join("\n"));
    }
    const reply = await (isDeepStrictEqual(checked, inputs) ? asStored : diff(checked));
    return answerOf(reply, inputs, checked, stored.replaceOnChanges);
  };
  const deployed = await up().catch(refusal);
  return isWorse(refresh.outcome, deployed.outcome) ? refresh : deployed;
}

/** Whether the new version counts as another provider, which replaces all of its resources. */
export async function replacesProvider(plugin: Connection, urn: string, from: string): Promise<boolean> {
  const { version, settings = {} } = plugin.setup;
  const olds = { ...asConfig(settings), version: from };
  const request = { urn, type: typeOfUrn(urn), olds, oldInputs: olds, news: { ...olds, version } };
  // The settings are made up, so a refusal of them tells nothing.
  const { outcome } = await plugin
    .call(DiffConfig, request)
    .then((reply) => answerOf(reply, {}, {}, []), refusal);
  return outcome === "replace";
}

/** Values as the engine would send them to this plugin. An asset's files are not here, so only its hash goes. */
export function asSent(values: Struct, { accepts }: Connection): Struct {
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
function programsInputs(
  stored: Struct,
  ignoreChanges: readonly string[],
  unlisted: readonly string[],
): Struct {
  const ignored = ignoreChanges.map(parsePath);
  return mapBlocks(stored, (block, steps) =>
    withMembers(block, (key) => {
      if (ignored.some((path) => coversPath(path, [...steps, key]))) return true;
      if (steps.length === 0 && (unlisted.includes(key) || key.startsWith("__"))) return false;
      return key !== DEFAULTS_KEY && !listOf(block)?.includes(key);
    }),
  );
}

type DiffReply = Decoded<typeof Diff.response>;

function answerOf(reply: DiffReply, olds: Struct, news: Struct, replaceOnChanges: readonly string[]): Answer {
  const changes = DIFF_CHANGES[reply.changes];
  // A plugin that cannot tell leaves it to the engine, which compares the inputs.
  const keys = changes === "unknown" ? differingInputs(olds, news) : reply.diffs;
  if (changes === "none" || (changes === "unknown" && keys.length === 0 && reply.replaces.length === 0)) {
    return { outcome: "same" };
  }
  const detailed = Object.entries(reply.detailedDiff);
  const changed = detailed.length > 0 ? detailed.map(([path]) => path) : keys.map((key) => formatPath([key]));
  const replacers = replaceOnChanges.map(parsePath);
  const causes = [
    ...detailed.filter(([, { kind }]) => DIFF_KINDS[kind]?.endsWith("-replace")).map(([path]) => path),
    ...changed.filter((path) => replacers.some((replacer) => coversPath(replacer, parsePath(path)))),
  ];
  if (causes.length > 0) return { outcome: "replace", paths: causes };
  if (reply.replaces.length > 0) return { outcome: "replace", paths: reply.replaces };
  return { outcome: "update", paths: changed };
}

function differingInputs(olds: Struct, news: Struct): string[] {
  return Object.keys({ ...olds, ...news }).filter(
    (key) => !isDeepStrictEqual(olds[key] ?? null, news[key] ?? null),
  );
}

function refusal(error: unknown): Answer {
  if (error instanceof RpcError) return failure(error.message);
  throw error;
}

function failure(message: string): Answer {
  if (!SANDBOX_FAILURE.test(message)) return { outcome: "error", message };
  return { outcome: "unknown", message: `the plugin wanted the network, a file or settings: ${message}` };
}
