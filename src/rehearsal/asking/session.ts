// One running copy of a plugin, configured as the engine would do it.

import { DestaleError, messageOf } from "../../base/errors";
import { mapMembers } from "../../base/objects";
import type { RpcClient } from "../../plugins/grpc/client";
import { Code, RpcError } from "../../plugins/grpc/status";
import { launchPlugin, type RunningPlugin } from "../../plugins/launch";
import { Configure } from "../../pulumi/protocol/provider";
import type { Struct } from "../../pulumi/protocol/struct";
import { opened } from "../../pulumi/special-values";
import { STUB } from "../settings";

/** A plugin and its settings. Without any, it is not configured. */
export interface Setup {
  name: string;
  version: string;
  path: string;
  settings: Struct | undefined;
  timeoutMs: number;
}

/** What a question needs of a plugin. */
export interface Connection {
  readonly setup: Setup;
  readonly call: RpcClient["call"];
  readonly accepts: { secrets: boolean; resources: boolean };
}

/** Configuring a large plugin takes longer than any one resource does. */
const MIN_CONFIGURE_MS = 120_000;
const KEPT_OUTPUT = 2 ** 16;

export class Session {
  readonly accepts = { secrets: false, resources: false };

  private constructor(
    readonly setup: Setup,
    private readonly plugin: RunningPlugin,
    private readonly output: { text: string },
  ) {}

  /** Throws an RpcError if the plugin refuses its settings, and a DestaleError if it does not start. */
  static async start(setup: Setup, engine: string, stub: string): Promise<Session> {
    const output = { text: "" };
    const onOutput = (chunk: Buffer): void => {
      if (!PANIC.test(output.text)) output.text = (output.text + chunk.toString()).slice(-KEPT_OUTPUT);
    };
    const plugin = await launchPlugin(setup.path, [engine], { env: process.env, onOutput }).catch((error) => {
      throw new DestaleError("unreadable", messageOf(error));
    });
    const session = new Session(setup, plugin, output);
    await session.configure(stub).catch(async (error: unknown) => {
      await session.stop();
      throw error;
    });
    return session;
  }

  readonly call: RpcClient["call"] = (method, value, options) =>
    this.plugin.client.call(method, value, { timeoutMs: this.setup.timeoutMs, ...options });

  /** The first line of what Go printed as it crashed. It may quote values. */
  get panic(): string | undefined {
    return PANIC.exec(this.output.text)?.[0].trim();
  }

  stop(): Promise<void> {
    return this.plugin.stop();
  }

  private async configure(stub: string): Promise<void> {
    const { name, settings, timeoutMs } = this.setup;
    if (!settings) return;
    const args = mapMembers(asConfig(settings), (text) => text.replace(STUB, stub));
    const request = {
      args,
      variables: Object.fromEntries(
        Object.entries(args).map(([key, text]) => [`${name}:config:${key}`, text]),
      ),
      acceptSecrets: true,
      acceptResources: true,
      sendsOldInputs: true,
    };
    const answer = await this.call(Configure, request, { timeoutMs: Math.max(timeoutMs, MIN_CONFIGURE_MS) });
    this.accepts.secrets = answer.acceptSecrets;
    this.accepts.resources = answer.acceptResources;
  }
}

const PANIC = /^(?:panic|fatal error): .*\n/m;

/** A stack's configuration is text, and JSON text for whatever is not a string. */
export function asConfig(settings: Struct): Record<string, string> {
  return mapMembers(settings, (value) =>
    typeof value === "string" ? value : JSON.stringify(value, (_, each) => opened(each)),
  );
}

/** Whether a failed call means that the plugin is of no further use, and why. */
export function lossOf(error: unknown): "crashed" | "hung" | undefined {
  if (!(error instanceof RpcError)) return undefined;
  if (error.status === Code.DeadlineExceeded) return "hung";
  // A bridge that runs Terraform's provider as a second process outlives it, and passes its loss on as text.
  return error.status === Code.Unavailable || error.message.includes("code = Unavailable")
    ? "crashed"
    : undefined;
}
