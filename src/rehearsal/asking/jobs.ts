// What a rehearsal does inside the sandbox. It calls nothing that could touch a cloud.

import { remembered } from "../../base/remembered";
import { askCheck } from "../../plugins/ask-check";
import { RpcError } from "../../plugins/grpc/status";
import type { JobContext } from "../../plugins/sandbox/jobs";
import { type Mapping, resourcesOf } from "../../probe/pulumi/mapping";
import { withoutKeys } from "../../pulumi/listed-defaults";
import { GetMapping } from "../../pulumi/protocol/provider";
import type { Struct } from "../../pulumi/protocol/struct";
import type { Attributes } from "../../schema/types";
import type { Resource } from "../state/resources";
import { Pool } from "./pool";
import { type Answer, askAbout, asSent, replacesProvider } from "./question";
import type { Connection, Setup } from "./session";

interface Subject {
  setup: Setup;
  resource: Resource;
}

/** By type token. */
type Shapes = Map<string | undefined, Attributes>;

let pool: Pool | undefined;

/** By the path of a plugin. */
const mappings = new Map<string, Promise<Shapes | undefined>>();

async function valueOf<T>(
  context: JobContext,
  setup: Setup,
  work: (plugin: Connection) => Promise<T>,
): Promise<T | undefined> {
  const attempt = await (pool ??= new Pool(context)).ask(setup, "", work);
  return "value" in attempt ? attempt.value : undefined;
}

async function shapesOf(plugin: Connection): Promise<Shapes> {
  const { data } = await plugin.call(GetMapping, { key: "terraform" }).catch((error: unknown) => {
    if (error instanceof RpcError) return { data: [] };
    throw error;
  });
  const mapping = data.length > 0 ? (JSON.parse(Buffer.from(data).toString()) as Mapping) : {};
  return new Map(Object.values(resourcesOf(mapping)).map(({ token, attributes }) => [token, attributes]));
}

export const jobs = {
  async ask({ setup, resource }: Subject, context: JobContext): Promise<Answer> {
    const attempt = await (pool ??= new Pool(context)).ask(setup, resource.type, (plugin) =>
      askAbout(plugin, resource),
    );
    return "value" in attempt ? attempt.value : { outcome: "unknown", message: attempt.trouble };
  },

  replacesProvider(
    { setup, urn, from }: { setup: Setup; urn: string; from: string },
    context: JobContext,
  ): Promise<boolean | undefined> {
    return valueOf(context, setup, (plugin) => replacesProvider(plugin, urn, from));
  },

  /** The stored inputs without the defaults that Check no longer supplies, if there are any. */
  withoutDropped({ setup, resource }: Subject, context: JobContext): Promise<Struct | undefined> {
    return valueOf(context, setup, async (plugin) => {
      const { keys } = await askCheck(plugin, resource.urn, asSent(resource.inputs, plugin));
      const dropped = keys.filter(({ answer }) => answer === "dropped");
      return dropped.length > 0 ? withoutKeys(resource.inputs, dropped) : undefined;
    });
  },

  /** A type's attributes, for a provider that has no schema. */
  async attributes({ setup, resource }: Subject, context: JobContext): Promise<Attributes | undefined> {
    const shapes = await remembered(mappings, setup.path, () => valueOf(context, setup, shapesOf));
    return shapes?.get(resource.type);
  },
};
