// What no answer of a plugin lists, but its Check and Diff give away: allowed values, schema versions and state hooks.

import { withMembers } from "../../base/objects";
import { Mishap, type Supervisor, whyFailed } from "../../plugins/supervisor";
import { Check, Diff } from "../../pulumi/protocol/provider";
import type { Struct } from "../../pulumi/protocol/struct";
import { META_KEY } from "../../pulumi/special-values";
import { isFlattened, isSequence, pulumiName } from "../../schema/names";
import type { AllowedValues, Attributes, Mend } from "../../schema/types";
import { type Given, learnAllowedValues } from "../allowed";
import { MARK, MARK_NUMBER } from "../mark";
import type { SurveyedResource } from "../survey";

/**
 * Check passes on what Terraform's validators say.
 * A call that fails would look like a value that is accepted, so after one nothing is learnt.
 */
export async function askAllowedValues(
  plugin: Supervisor,
  urn: string,
  attributes: Attributes,
): Promise<Record<string, AllowedValues>> {
  const learning = learnAllowedValues(attributes, async (given) => {
    const news = inputsOf(attributes, given);
    const { failures } = await plugin.call(Check, { urn, olds: {}, news, randomSeed: Buffer.alloc(32) });
    return failures.map(({ reason }) => reason.replace(/\s+/g, " ").replace(/\. Examine values at .*/, ""));
  });
  const learnt = await learning.catch(whyFailed);
  return typeof learnt === "string" ? {} : learnt;
}

function inputsOf(attributes: Attributes, given: Given): Struct {
  const inputs: Struct = {};
  for (const [name, schema] of Object.entries(attributes)) {
    if (!given.has(schema) || schema.type === "map") continue;
    const held = schema.attributes ? inputsOf(schema.attributes, given) : [given.get(schema)].flat()[0];
    if (held === null) continue;
    inputs[pulumiName(name, schema, attributes)] = isSequence(schema) && !isFlattened(schema) ? [held] : held;
  }
  return inputs;
}

/** Diff may crash a plugin that is not configured. A restart for each resource would take minutes. */
const MAX_FAILURES = 3;

const OTHER_VALUES: Record<string, unknown> = { string: MARK, number: MARK_NUMBER, boolean: false };

const stateAt = (version: number) => ({
  id: MARK,
  [META_KEY]: JSON.stringify({ schema_version: String(version) }),
});

/** Puts questions to the Diff of one plugin's copies, and gives up on those that it does not answer. */
export class DiffAsker {
  private missesInARow = 0;
  private mishaps = 0;

  /** The bridge refuses a state from the future, and its refusal names the present version. An older one does not. */
  async schemaVersion(plugin: Supervisor, urn: string): Promise<number | undefined> {
    if (this.missesInARow >= MAX_FAILURES) return undefined;
    const answer = await plugin
      .call(Diff, { id: MARK, urn, olds: stateAt(999_999), news: {} })
      .catch(whyFailed);
    const version =
      typeof answer === "string" ? /is greater than schema version (\d+)/.exec(answer)?.[1] : undefined;
    this.missesInARow = version ? 0 : this.missesInARow + 1;
    return version ? Number(version) : undefined;
  }

  /** A top-level default that forces a replacement does so for every state that lacks it, unless a hook fills it in. */
  async fills(
    plugin: Supervisor,
    urn: string,
    { attributes, schemaVersion }: SurveyedResource,
  ): Promise<Mend[]> {
    if (schemaVersion === undefined) return [];
    // The SDK takes a missing value for a zero, so a default of zero needs no hook.
    const fills = Object.entries(attributes).flatMap(([name, schema]): Mend[] => {
      const value = typeof schema.default === "object" && schema.default.value;
      if (!schema.forceNew || !value || typeof value === "object") return [];
      return [{ does: "fill", path: pulumiName(name, schema, attributes), value }];
    });
    const news = Object.fromEntries(fills.map(({ path, value }) => [path, value]));
    const replaces = async (path: string, outputs: Struct): Promise<boolean | undefined> => {
      if (this.mishaps >= MAX_FAILURES) return undefined;
      // At the present version no state upgrader runs, and what is left holds for any state.
      return plugin.call(Diff, { id: MARK, urn, olds: { ...outputs, ...stateAt(schemaVersion) }, news }).then(
        (answer) => answer.replaces.includes(path),
        (error: unknown) => {
          if (error instanceof Mishap) this.mishaps++;
          return void whyFailed(error);
        },
      );
    };
    const found: Mend[] = [];
    for (const fill of fills) {
      const { path, value } = fill;
      const lacking = withMembers(news, (key) => key !== path);
      if ((await replaces(path, lacking)) !== false) continue;
      // If another value replaces nothing either, the diff is only suppressed for this made-up resource.
      if (await replaces(path, { ...news, [path]: OTHER_VALUES[typeof value] })) found.push(fill);
    }
    return found;
  }
}
