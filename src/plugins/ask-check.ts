// Asks a running provider whether it would still supply the defaults in a resource's stored inputs.
// The bridge's Check replays a stored default for as long as the attribute has any default, so Check
// with the user's own inputs as the new ones, and the stored inputs as the old, answers that question.

import { withMembers } from "../base/objects";
import { formatPath } from "../pulumi/property-paths";
import type { CallOptions, RpcClient } from "./grpc/client";
import {
  type ListedKey,
  listedKeys,
  listOf,
  mapBlocks,
  valueAt,
  withoutDefaults,
} from "../pulumi/listed-defaults";
import { Check } from "../pulumi/protocol/provider";
import { type RpcCode, RpcError } from "./grpc/status";
import type { Struct } from "../pulumi/protocol/struct";

export interface AnsweredKey extends ListedKey {
  /** Only `dropped` may lead to a strip. */
  answer: "supplied" | "dropped" | "unknown";
}

export interface CheckAnswers {
  keys: AnsweredKey[];
  /** The status of a Check that failed, which leaves keys `unknown`. Its message may hold values. */
  failure?: RpcCode;
}

/**
 * `stored` is in wire form. A key is `dropped` only if Check leaves it out twice: beside the user's
 * inputs, and with none of them, where no conflict can hide it. One doubt remains: a default function
 * that gives nothing in the provider's present environment looks like no default.
 */
export async function askCheck(
  client: Pick<RpcClient, "call">,
  urn: string,
  stored: Struct,
  options: CallOptions = {},
): Promise<CheckAnswers> {
  const keys = listedKeys(stored).map((key): AnsweredKey => ({ ...key, answer: "unknown" }));
  if (keys.length === 0) return { keys };

  /** Returns the keys that Check plainly left out. */
  async function ask(news: Struct, open: AnsweredKey[]): Promise<AnsweredKey[]> {
    // Check fills in defaults even when it also finds fault with the inputs.
    const { inputs = {} } = await client.call(Check, { urn, olds: stored, news }, options);
    const supplies = suppliedBy(inputs);
    for (const key of open) if (supplies(key)) key.answer = "supplied";
    return open.filter((key) => key.answer === "unknown" && couldHaveReplayed(stored, inputs, key));
  }

  try {
    const suspects = await ask(withoutDefaults(stored), keys);
    const dropped = suspects.length > 0 ? await ask(bareBlocks(stored, suspects), suspects) : [];
    for (const key of dropped) key.answer = "dropped";
    return { keys };
  } catch (error) {
    if (error instanceof RpcError) return { keys, failure: error.status };
    throw error;
  }
}

/** Tells whether inputs from Check hold a key. Check may reorder a set, so a default in any element counts for all. */
export function suppliedBy(checked: Struct): (key: ListedKey) => boolean {
  const defaults = new Set(listedKeys(checked).map(({ attribute }) => attribute));
  return ({ steps, attribute }) => defaults.has(attribute) || valueAt(checked, steps) !== undefined;
}

/**
 * Check's silence proves nothing unless it wrote a `__defaults` at that place: it writes none for a Plugin
 * Framework resource, and writes it elsewhere for a block that changed shape. There must also be a stored
 * value to replay, since Check supplies `false`, `0` and `""` in no other way.
 */
function couldHaveReplayed(stored: Struct, checked: Struct, { steps }: ListedKey): boolean {
  return listOf(valueAt(checked, steps.slice(0, -1))) !== undefined && valueAt(stored, steps) != null;
}

/** Inputs with only the empty blocks that lead to the keys, so that no other attribute can conflict with them. */
function bareBlocks(stored: Struct, keys: readonly ListedKey[]): Struct {
  const onTheWay = new Set(
    keys.flatMap(({ steps }) => steps.map((_, end) => formatPath(steps.slice(0, end)))),
  );
  return mapBlocks(stored, (block, steps) =>
    withMembers(block, (key) => onTheWay.has(formatPath([...steps, key]))),
  );
}
