// Starts a Pulumi plugin or a Terraform provider. Each says in its first line of output where it serves.

import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { setTimeout as delay } from "node:timers/promises";
import { DestaleError, messageOf } from "../base/errors";
import { type Endpoint, LONGEST_TIMER_MS, RpcClient } from "./grpc/client";
import { signal } from "./signal";

export interface LaunchOptions {
  /** The whole environment: nothing is inherited. */
  env: NodeJS.ProcessEnv;
  /** How long the program may take to print its first line. */
  timeoutMs?: number;
}

/** How one kind of program says that it has started. */
export interface Greeting {
  kind: string;
  /** What to say of a program that runs on without one. */
  absence: string;
  addressIn(line: string): Endpoint | undefined;
}

export interface Running {
  client: RpcClient;
  /** Kills the program and whatever it started, and waits until it is gone. */
  stop(): Promise<void>;
}

const PULUMI: Greeting = {
  kind: "Pulumi plugin",
  absence: "it printed no port",
  addressIn(line) {
    const port = Number(/^\s*(\d{1,5})\s*$/.exec(line)?.[1]);
    return port > 0 && port < 65536 ? { port } : undefined;
  },
};

// Each plugin leads a process group, since one that wraps a Terraform binary leaves it running when it dies.
const HAS_GROUPS = process.platform !== "win32";
const unstopped = new Set<ChildProcess>();
process.prependListener("exit", () => unstopped.forEach(killGroup));

function killGroup(child: ChildProcess): void {
  if (!unstopped.delete(child)) return;
  if (HAS_GROUPS) signal(-Number(child.pid), "SIGKILL");
  else child.kill("SIGKILL");
}

export async function launchPlugin(
  command: string,
  args: readonly string[],
  { env, timeoutMs = 60_000 }: LaunchOptions,
  greeting = PULUMI,
): Promise<Running & { line: string }> {
  const child = spawn(command, args, { env, stdio: ["ignore", "pipe", "ignore"], detached: HAS_GROUPS });
  if (child.pid) unstopped.add(child);
  const gone = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(messageOf(error)));
    child.on("exit", (status, name) => resolve(`it ended with ${name ?? `status ${status}`}`));
  });
  const kill = async (): Promise<void> => {
    killGroup(child);
    await gone;
    child.stdout.destroy();
  };

  const line = await firstLine(child.stdout, timeoutMs);
  const address = greeting.addressIn(line);
  if (!address) {
    const hasEnded = child.stdout.readableEnded || child.pid === undefined;
    // A process closes its output a moment before its exit is known.
    const { absence } = greeting;
    const cause = hasEnded ? await Promise.race([gone, delay(5000, absence, { ref: false })]) : absence;
    await kill();
    // Not an RpcError, which would count against one resource only.
    throw new DestaleError("unreadable", `${command} did not start as a ${greeting.kind}: ${cause}`);
  }
  const client = new RpcClient(address);
  const stop = (): Promise<void> => {
    client.close();
    return kill();
  };
  return { client, stop, line };
}

/** Empty if the stream ends or the time runs out first. The rest is read and dropped, so that no write blocks. */
async function firstLine(input: Readable, timeoutMs: number): Promise<string> {
  const lines = createInterface({
    input,
    signal: AbortSignal.timeout(Math.min(Math.ceil(timeoutMs), LONGEST_TIMER_MS)),
  });
  const first = await lines[Symbol.asyncIterator]().next();
  lines.close();
  input.resume();
  return first.done ? "" : first.value;
}
