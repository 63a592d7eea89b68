import { mapMembers } from "../../base/objects";
import type { WireObject } from "../../planning/forms";
import { typeOfUrn } from "../../pulumi/urn";
import type { Values } from "../../pulumi/special-values";
import type { Awaitable } from "../../planning/types";
import type { Method } from "../../pulumi/protocol/method";
import * as protocol from "../../pulumi/protocol/provider";
import { handle as handleAny, type Handler, serve } from "../../plugins/grpc/server";
import { RpcCode, RpcError } from "../../plugins/grpc/status";
import { SCHEMA_MAPPING_KEY } from "../../schema/package/declarations";
import { schemaOf } from "../define";
import { InitFailure } from "../failure";
import { packageSchema } from "../package-schema";
import { checkConfig, configKeys, configReplaces } from "../runtime/config";
import { ProviderRuntime } from "../runtime/provider";
import { ResourceCall } from "../runtime/resource";
import type { Provider } from "../types";
import { Host } from "./host";

const ABILITIES = { acceptSecrets: true, supportsPreview: true, supportsAutonaming: true };

/** A request whose values, which the protocol leaves untyped, are known to be in wire form. */
type Received<Request> = {
  [Key in keyof Request]: string extends keyof NonNullable<Request[Key]>
    ? WireObject | undefined
    : Request[Key];
};

const handle = handleAny as <Request, Response>(
  method: Method<Request, never, unknown, Response>,
  answer: (request: Received<Request>) => Awaitable<NoInfer<Response>>,
) => Handler;

export async function startServer(provider: Provider, args: readonly string[]) {
  const host = new Host();
  for (const each of args) host.attach(each);
  const server = await serve(handlersFor(provider, host));
  return { port: server.port, close: () => (host.close(), server.close()) };
}

function handlersFor(provider: Provider, host: Host): Handler[] {
  const runtime = new ProviderRuntime(provider);
  const { config } = runtime.compiled;

  /** Answers a call about one resource. */
  function onResource<Request extends { urn: string }, Response>(
    method: Method<Request, never, unknown, Response>,
    answer: (resource: ResourceCall, request: Received<Request>) => Promise<NoInfer<Response>>,
  ): Handler {
    return handleAny(method, (request) =>
      host.run(request, (call) =>
        answer(new ResourceCall(runtime, typeOfUrn(call.urn), call), request as Received<Request>),
      ),
    );
  }

  return [
    handle(protocol.Handshake, () => ABILITIES),
    handle(protocol.GetPluginInfo, () => ({ version: provider.version })),
    handle(protocol.GetSchema, () => ({ schema: JSON.stringify(packageSchema(provider)) })),
    handle(protocol.GetMapping, ({ key }) =>
      key === SCHEMA_MAPPING_KEY
        ? { provider: provider.name, data: Buffer.from(JSON.stringify(schemaOf(provider))) }
        : {},
    ),
    handle(protocol.Attach, ({ address }) => (host.attach(address), {})),
    handle(protocol.Cancel, () => (host.cancel(), {})),
    handle(protocol.CheckConfig, ({ urn, news = {} }) =>
      host.run({ urn }, (call) => checkConfig(config, news, call)),
    ),
    handle(protocol.DiffConfig, async ({ olds = {}, news = {} }) => {
      const replaces = await configReplaces(config, olds, news);
      // With no answer, the engine compares the two itself.
      return replaces.length > 0 ? { replaces, changes: protocol.DIFF_CHANGES.indexOf("some") } : {};
    }),
    handle(protocol.Configure, async ({ args = {} }) => {
      await runtime.configure(args);
      host.noteConfig(configKeys(config, args));
      return ABILITIES;
    }),
    handle(protocol.Invoke, ({ token, args = {} }) =>
      host.run({ urn: "" }, (call) => runtime.invoke(token, args, call)),
    ),
    onResource(protocol.Check, (resource, { olds, news = {}, randomSeed, autonaming: asked }) => {
      const autonaming = asked && { ...asked, mode: protocol.AUTONAMING_MODES[asked.mode] ?? "propose" };
      return resource.check(olds, news, { randomSeed, autonaming });
    }),
    onResource(protocol.Diff, async (resource, { olds = {}, news = {}, ...rest }) => {
      const diff = await resource.diff({ olds, news, ...rest });
      const detailedDiff = mapMembers(diff.detailedDiff, (entry) => ({
        ...entry,
        kind: protocol.DIFF_KINDS.indexOf(entry.kind),
      }));
      const changes = protocol.DIFF_CHANGES.indexOf(diff.diffs.length > 0 ? "some" : "none");
      return { ...diff, changes, detailedDiff, hasDetailedDiff: true };
    }),
    onResource(protocol.Create, (resource, { news = {}, preview }) =>
      resource.create(news, preview).catch(withState(news)),
    ),
    onResource(protocol.Update, async (resource, { olds = {}, news = {}, preview, ...rest }) => ({
      state: await resource.update({ olds, news, ...rest }, preview).catch(withState(news)),
    })),
    onResource(protocol.Read, async (resource, { id, olds = {}, inputs }) => {
      return (await resource.read(id, olds, inputs)) ?? {};
    }),
    onResource(protocol.Delete, (resource, { id, olds = {} }) => resource.delete(id, olds).then(() => ({}))),
  ];
}

function withState(inputs: Values): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof InitFailure)) throw error;
    const { id, properties, reasons, message } = error;
    const detail = { type: protocol.INIT_FAILED_TYPE, value: { id, properties, reasons, inputs } };
    const status = protocol.initFailedStatus.encode({ code: RpcCode.Unknown, message, detail });
    throw new RpcError(RpcCode.Unknown, message, status);
  };
}
