// One plugin in the sandbox: a supervised copy for each set of settings, and what to say where it gives no answer.

import { totalmem } from "node:os";
import { messageOf } from "../../base/errors";
import { mapMembers } from "../../base/objects";
import { remembered } from "../../base/remembered";
import type { RpcClient } from "../../plugins/grpc/client";
import { LOOPBACK } from "../../plugins/grpc/options";
import { handle, type RpcServer, serve } from "../../plugins/grpc/server";
import { launchPlugin, type Running } from "../../plugins/launch";
import { type CannedReplies, pointedAt, startStub } from "../../plugins/sandbox/environment";
import { lossOf, Mishap, Supervisor } from "../../plugins/supervisor";
import { Configure, Log } from "../../pulumi/protocol/provider";
import type { Struct } from "../../pulumi/protocol/struct";
import { opened } from "../../pulumi/special-values";
import { isProviderType } from "../../pulumi/urn";
import { hasBuiltInSettings, STUB } from "../settings";
import type { TargetPlugin } from "../types";
import type { PluginAnswer } from "./answer";
import { HANGS_OF_A_PLUGIN, Patience, Unanswered } from "./patience";

/** A plugin and its settings. Without any, it is not configured. */
export interface Setup extends TargetPlugin {
  settings: Struct | undefined;
  timeoutMs: number;
}

interface Accepts {
  secrets: boolean;
  resources: boolean;
}

/** What a question needs of a plugin. */
export interface AskedPlugin {
  readonly setup: Setup;
  readonly call: RpcClient["call"];
  readonly accepts: Accepts;
}

/** Configuring a large plugin takes longer than any one resource does. */
const MIN_CONFIGURE_MS = 120_000;

/** The largest plugins take over a gigabyte each. Past this many, the one that has rested longest is stopped. */
const MAX_RUNNING = Math.max(
  Math.floor(Math.min(process.constrainedMemory() || Infinity, totalmem(), 2 ** 35) / 2 ** 31),
  2,
);

type PluginCopy = Supervisor<Running & { accepts: Accepts }>;

/** Of every plugin, the most recently used last. */
const running = new Set<PluginCopy>();

/** Plugins send their warnings to the engine, and some crash when there is none. */
let engine: Promise<RpcServer> | undefined;

export class Pool {
  /** These two are by settings. */
  private readonly copies = new Map<string, PluginCopy>();
  private readonly refusedSettings = new Map<string, Unanswered>();
  private readonly refusedRequests: string[] = [];
  private readonly stub: Promise<string>;
  private readonly patience = new Patience(undefined, HANGS_OF_A_PLUGIN);
  private readonly patienceByType = new Map<string, Patience>();
  private failedLaunch: Unanswered | undefined;

  constructor(replies: CannedReplies | undefined) {
    this.stub = startStub((request) => this.refusedRequests.push(request), replies);
  }

  /** Throws `Unanswered` if the plugin does not start, or has a mishap. */
  async use<T>(setup: Setup, type: string, work: (plugin: AskedPlugin) => Promise<T>): Promise<T> {
    const patience = remembered(this.patienceByType, type, () => new Patience(this.patience));
    patience.admit();
    const copy = remembered(this.copies, keyOf(setup), (): PluginCopy => {
      return new Supervisor(() => this.start(setup), setup.timeoutMs, this.refusedRequests);
    });
    running.delete(copy);
    const rested = [...running].slice(0, 1 - MAX_RUNNING);
    for (const each of rested) running.delete(each);
    running.add(copy);
    await Promise.all(rested.map((each) => each.stop()));
    try {
      const result = await work({
        setup,
        accepts: (await copy.running()).accepts,
        call: copy.callerFor(patience),
      });
      patience.reward();
      if (!isProviderType(type)) this.patience.reward();
      return result;
    } catch (error) {
      throw error instanceof Mishap ? explained(error, setup, type) : error;
    }
  }

  async ask(
    setup: Setup,
    type: string,
    work: (plugin: AskedPlugin) => Promise<PluginAnswer>,
  ): Promise<PluginAnswer> {
    const answer = await this.use(setup, type, work).catch((error: unknown) => {
      if (error instanceof Unanswered) return error.answer;
      throw error;
    });
    // Where the plugin ran without the settings that it refused, that is the first thing to put right.
    return (answer.outcome === "unknown" && this.refusedSettings.get(keyOf(setup))?.answer) || answer;
  }

  private async start(setup: Setup): ReturnType<PluginCopy["running"]> {
    const refusal = this.refusedSettings.get(keyOf(setup));
    // Unconfigured, most plugins still answer for many types. The large clouds' would lose each resource's region.
    if (refusal && hasBuiltInSettings(setup.name)) throw refusal;
    const settings = refusal ? undefined : setup.settings;
    const [plugin, stub] = [await this.launch(setup.path), await this.stub];
    const refusedBefore = this.refusedRequests.length;
    try {
      return { ...plugin, accepts: await configure(plugin, { ...setup, settings }, stub) };
    } catch (error) {
      await plugin.stop();
      const [request, loss] = [this.refusedRequests[refusedBefore], lossOf(error)];
      if (loss === "hung") this.patience.blame(new Mishap(loss));
      const failure = "the plugin could not be configured";
      const reason = request
        ? wantedNetwork(`${failure}, since it`, request)
        : new Unanswered(`${failure} (see --config)`, { said: loss ? `it ${loss}` : messageOf(error) });
      reason.answer.isBeforeSecrets = true;
      this.refusedSettings.set(keyOf(setup), reason);
      return this.start(setup);
    }
  }

  private async launch(path: string): Promise<Running> {
    if (this.failedLaunch) throw this.failedLaunch;
    const { port } = await (engine ??= serve([handle(Log, () => ({}))]));
    const env = { ...process.env, ...pointedAt(await this.stub) };
    return launchPlugin(path, [`${LOOPBACK}:${port}`], { env }).catch((error: unknown) => {
      throw (this.failedLaunch = new Unanswered(messageOf(error)));
    });
  }
}

/** Throws an RpcError if the plugin refuses its settings. */
async function configure({ client }: Running, setup: Setup, stub: string): Promise<Accepts> {
  const { name, settings, timeoutMs } = setup;
  if (!settings) return { secrets: false, resources: false };
  // A stack's configuration is text, and JSON text for whatever is not a string.
  const args = mapMembers(settings, (value) =>
    (typeof value === "string" ? value : JSON.stringify(value, (_, each) => opened(each))).replaceAll(
      STUB,
      stub,
    ),
  );
  const variables = Object.fromEntries(
    Object.entries(args).map(([key, text]) => [`${name}:config:${key}`, text]),
  );
  const request = { args, variables, acceptSecrets: true, acceptResources: true, sendsOldInputs: true };
  const answer = await client.call(Configure, request, { timeoutMs: Math.max(timeoutMs, MIN_CONFIGURE_MS) });
  return { secrets: answer.acceptSecrets, resources: answer.acceptResources };
}

function keyOf({ settings }: Setup): string {
  return JSON.stringify(settings ?? null);
}

function explained({ kind, request }: Mishap, { settings, timeoutMs }: Setup, type: string): Unanswered {
  if (request) return wantedNetwork("the plugin", request);
  if (kind === "hung") return new Unanswered(`the plugin gave no answer in ${timeoutMs / 1000} s`);
  // What a plugin prints as it crashes may be about any resource that it has seen, so none of it is shown.
  const advice =
    settings || isProviderType(type) ? "" : ". If it needs settings, give it made-up ones with --config";
  return new Unanswered(`the plugin crashed${advice}`);
}

function wantedNetwork(subject: string, request: string): Unanswered {
  // The stub cannot answer a request that is encrypted for another server.
  const advice = request.startsWith("CONNECT ")
    ? `In --config, make "${STUB}" its address for this server`
    : "In --config, add to __replies an answer to";
  return new Unanswered(`${subject} wanted the network. ${advice}`, {
    request: request.replace("CONNECT ", ""),
  });
}
