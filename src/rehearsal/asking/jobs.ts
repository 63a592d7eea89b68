// What a rehearsal does inside the sandbox. It calls nothing that could touch a cloud.

import { remembered } from "../../base/remembered";
import { askCheck } from "../../plugins/ask-check";
import { RpcError } from "../../plugins/grpc/status";
import { type Mapping, resourcesOf } from "../../probe/pulumi/mapping";
import { withoutKeys } from "../../pulumi/listed-defaults";
import { GetMapping } from "../../pulumi/protocol/provider";
import type { Struct } from "../../pulumi/protocol/struct";
import { typeOfUrn } from "../../pulumi/urn";
import type { Attributes } from "../../schema/types";
import type { Resource } from "../state/resources";
import type { PluginAnswer } from "./answer";
import { Unanswered } from "./patience";
import { type AskedPlugin, Pool, type Setup } from "./pool";
import { askAbout, asSent, checkSettings, diffSettings, type StoredSettings } from "./question";

interface AskedResource {
  setup: Setup;
  resource: Resource;
}

export type SettingsAnswers = Record<"checked" | "diffed", PluginAnswer>;

/** By type token. */
type Shapes = Map<string | undefined, Attributes>;

/** These two are by the path of a plugin. */
const pools = new Map<string, Pool>();
const mappings = new Map<string, Promise<Shapes | undefined>>();

function poolOf({ path, replies }: Setup): Pool {
  return remembered(pools, path, () => new Pool(replies));
}

function withoutAnswer(error: unknown): undefined {
  if (error instanceof Unanswered || error instanceof RpcError) return undefined;
  throw error;
}

async function shapesOf(plugin: AskedPlugin): Promise<Shapes> {
  const { data } = await plugin.call(GetMapping, { key: "terraform" });
  const mapping = data.length > 0 ? (JSON.parse(Buffer.from(data).toString()) as Mapping) : {};
  return new Map(Object.values(resourcesOf(mapping)).map(({ token, attributes }) => [token, attributes]));
}

export const jobs = {
  ask({ setup, resource }: AskedResource): Promise<PluginAnswer> {
    return poolOf(setup).ask(setup, resource.type, (plugin) => askAbout(plugin, resource));
  },

  async askAboutSettings(question: StoredSettings & { setup: Setup }): Promise<SettingsAnswers> {
    const { setup, urn } = question;
    const ask = (work: typeof checkSettings): Promise<PluginAnswer> =>
      poolOf(setup).ask(setup, typeOfUrn(urn), (plugin) => work(plugin, question));
    return { checked: await ask(checkSettings), diffed: await ask(diffSettings) };
  },

  /** The stored inputs without the defaults that Check no longer supplies, if there are any. */
  withoutDropped({ setup, resource }: AskedResource): Promise<Struct | undefined> {
    const work = async (plugin: AskedPlugin): Promise<Struct | undefined> => {
      const { keys } = await askCheck(plugin, resource.urn, asSent(resource.inputs, plugin));
      const dropped = keys.filter(({ answer }) => answer === "dropped");
      return dropped.length > 0 ? withoutKeys(resource.inputs, dropped) : undefined;
    };
    return poolOf(setup).use(setup, resource.type, work).catch(withoutAnswer);
  },

  /** A type's attributes, for a provider that has no schema. */
  async attributes({ setup, type }: { setup: Setup; type: string }): Promise<Attributes | undefined> {
    const shapes = remembered(mappings, setup.path, () =>
      poolOf(setup).use(setup, "", shapesOf).catch(withoutAnswer),
    );
    return (await shapes)?.get(type);
  },
};
