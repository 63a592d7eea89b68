// What a plugin's replies mean to the engine.

import { isDeepStrictEqual } from "node:util";
import { RpcCode, RpcError } from "../../plugins/grpc/status";
import { Mishap } from "../../plugins/supervisor";
import { coversPath, formatPath, parsePath } from "../../pulumi/property-paths";
import type { Decoded } from "../../pulumi/protocol/messages";
import { type Check, type Diff, DIFF_CHANGES, DIFF_KINDS } from "../../pulumi/protocol/provider";
import type { Struct } from "../../pulumi/protocol/struct";
import { OUTCOMES, type RehearsalOutcome, type RehearsedResource } from "../types";

/** `paths`, `said` and `request` are the plugin's, and may quote values. They reach a report only through masking/. */
export interface PluginAnswer {
  outcome: RehearsalOutcome;
  cause?: RehearsedResource["cause"];
  paths?: string[] | undefined;
  /** Our own words, which come before the plugin's. */
  message?: string | undefined;
  said?: string | undefined;
  /** What it asked of the network, such as `GET /user`. */
  request?: string | undefined;
  /** It said this as it started, before it could have seen a secret. */
  isBeforeSecrets?: boolean | undefined;
}

export type DiffReply = Decoded<typeof Diff.response>;

export const SAME: PluginAnswer = { outcome: "same" };

const LACKS_SETTINGS = /nil pointer dereference|interface \{} is nil|not (been )?configured|unconfigured/i;
const LACKS_SURROUNDINGS = /dial (tcp|udp)|no such host|network is unreachable|no such file or directory/i;
const LACKS_TYPE = /(unrecognized|unknown) resource (type|token)|resource type \S+ not found/i;

export function worst(...answers: PluginAnswer[]): PluginAnswer {
  const rank = ({ outcome }: PluginAnswer): number => OUTCOMES.indexOf(outcome);
  return answers.reduce((found, answer) => (rank(answer) < rank(found) ? answer : found), SAME);
}

export function ofDiff(
  reply: DiffReply,
  olds: Struct,
  news: Struct,
  replaceOnChanges: readonly string[],
): PluginAnswer {
  const changes = DIFF_CHANGES[reply.changes];
  // A plugin that cannot tell leaves it to the engine, which compares the inputs.
  const keys = changes === "unknown" ? differingInputs(olds, news) : reply.diffs;
  if (changes === "none" || (changes === "unknown" && keys.length === 0 && reply.replaces.length === 0))
    return SAME;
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

/** Throws Check's failures as one error, since they stop a deployment as an error does. */
export function checkedInputs({ inputs = {}, failures }: Decoded<typeof Check.response>): Struct {
  if (failures.length === 0) return inputs;
  const reasons = failures.map(({ property, reason }) => (property ? `${property}: ${reason}` : reason));
  throw new RpcError(RpcCode.InvalidArgument, reasons.sort().join("\n"));
}

/** A failure that comes from what the sandbox lacks says nothing about the upgrade. Rethrows a mishap. */
export function ofError(error: unknown): PluginAnswer {
  if (!(error instanceof RpcError) || error instanceof Mishap) throw error;
  const said = error.message;
  if (LACKS_SETTINGS.test(said))
    return {
      outcome: "unknown",
      message: "the plugin needs settings for this: give it made-up ones with --config",
    };
  if (LACKS_SURROUNDINGS.test(said))
    return { outcome: "unknown", message: "the plugin wanted the network or a file", said };
  return { outcome: "error", said, cause: LACKS_TYPE.test(said) ? "type-removed" : undefined };
}

function differingInputs(olds: Struct, news: Struct): string[] {
  return Object.keys({ ...olds, ...news }).filter(
    (key) => !isDeepStrictEqual(olds[key] ?? null, news[key] ?? null),
  );
}
