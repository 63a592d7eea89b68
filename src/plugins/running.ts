import { DestaleError, messageOf } from "../base/errors";
import { launchPlugin } from "./launch";
import { askCheck, type CheckAnswers } from "./ask-check";
import type { Struct } from "../pulumi/protocol/struct";
import { type Running, Supervisor } from "./supervisor";

/** A bridged plugin answers GetMapping and Check unconfigured, and with no engine to call back. */
export function supervisePlugin(path: string, timeoutMs: number): Supervisor {
  const start = (): Promise<Running> =>
    launchPlugin(path, [], { env: process.env }).catch((error: unknown) => {
      // Not an RpcError, which would count against one resource only.
      throw new DestaleError("unreadable", messageOf(error));
    });
  return new Supervisor(start, timeoutMs);
}

export interface Question {
  path: string;
  urn: string;
  /** The stored inputs, in wire form. */
  inputs: Struct;
}

const CHECK_TIMEOUT_MS = 60_000;
const plugins = new Map<string, Supervisor>();

/** The plugin runs on, for the next question. */
export function askPlugin({ path, urn, inputs }: Question): Promise<CheckAnswers> {
  const plugin = plugins.get(path) ?? supervisePlugin(path, CHECK_TIMEOUT_MS);
  plugins.set(path, plugin);
  return askCheck(plugin, urn, inputs);
}
