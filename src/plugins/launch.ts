import { type ChildProcess, spawn } from "node:child_process";
import type { Readable } from "node:stream";
import { messageOf } from "../base/errors";
import { signal } from "./signal";
import { RpcClient } from "./grpc/client";
import { Code, RpcError } from "./grpc/status";

export interface LaunchOptions {
  /** The whole environment: nothing is inherited. */
  env: NodeJS.ProcessEnv;
  cwd?: string;
  /** How long the plugin may take to print its port. */
  timeoutMs?: number;
  /** Gets what the plugin prints after its port, and on standard error. */
  onOutput?: (chunk: Buffer) => void;
}

export interface RunningPlugin {
  port: number;
  client: RpcClient;
  child: ChildProcess;
  /** Kills the plugin and whatever it started, and waits until it is gone. */
  stop(): Promise<void>;
}

// Each plugin leads a process group, since one that wraps a Terraform binary leaves it running when it dies.
const HAS_GROUPS = process.platform !== "win32";
const unstopped = new Set<ChildProcess>();
process.prependListener("exit", () => unstopped.forEach(killGroup));

function killGroup(child: ChildProcess): void {
  if (!unstopped.delete(child)) return;
  if (HAS_GROUPS) signal(-Number(child.pid), "SIGKILL");
  else child.kill("SIGKILL");
}

/** Starts a Pulumi plugin, which prints the loopback port that it serves on as its first line. */
export async function launchPlugin(
  command: string,
  args: readonly string[],
  { env, cwd, timeoutMs = 60_000, onOutput = () => {} }: LaunchOptions,
): Promise<RunningPlugin> {
  const child = spawn(command, args, { env, cwd, stdio: ["ignore", "pipe", "pipe"], detached: HAS_GROUPS });
  if (child.pid) unstopped.add(child);
  const gone = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(messageOf(error)));
    child.on("exit", (status, name) => resolve(`it ended with ${name ?? `status ${status}`}`));
  });
  const kill = async (): Promise<void> => {
    killGroup(child);
    await gone;
    child.stdout.destroy();
    child.stderr.destroy();
  };
  child.stderr.on("data", onOutput);

  const line = await firstLine(child.stdout, timeoutMs);
  const port = portOf(line);
  if (port === undefined) {
    let cause = "it printed no port";
    if (child.stdout.readableEnded || child.pid === undefined)
      cause = await Promise.race([gone, soon(cause)]);
    await kill();
    throw new RpcError(Code.Unavailable, `${command} did not start as a Pulumi plugin: ${cause}`);
  }
  child.stdout.on("data", onOutput).resume();
  const client = new RpcClient({ port });
  const stop = (): Promise<void> => {
    client.close();
    return kill();
  };
  return { port, client, child, stop };
}

function portOf(line: Buffer): number | undefined {
  const port = Number(/^\s*(\d{1,5})\s*\n$/.exec(line.toString("latin1"))?.[1]);
  return port > 0 && port < 65536 ? port : undefined;
}

/**
 * Reads up to and including the first line feed, and leaves the stream paused with the rest unread.
 * If the stream ends or the time runs out first, the result has no line feed.
 */
export function firstLine(stream: Readable, timeoutMs?: number): Promise<Buffer> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    const finish = (): void => {
      clearTimeout(timer);
      stream.off("data", take).off("end", finish).off("close", finish).pause();
      resolve(Buffer.concat(chunks));
    };
    const take = (chunk: Buffer): void => {
      const end = chunk.indexOf("\n") + 1;
      chunks.push(end ? chunk.subarray(0, end) : chunk);
      if (!end) return;
      finish();
      if (end < chunk.length) stream.unshift(chunk.subarray(end));
    };
    const timer = timeoutMs === undefined ? undefined : setTimeout(finish, timeoutMs);
    stream.on("data", take).on("end", finish).on("close", finish);
  });
}

/** A process closes its output a moment before its exit is known. */
function soon(value: string): Promise<string> {
  return new Promise((resolve) => setTimeout(resolve, 5000, value).unref());
}
