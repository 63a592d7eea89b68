// go-plugin's handshake: the provider prints `1|5|unix|/path|grpc|` and serves there.

import { spawn } from "node:child_process";
import { DestaleError, messageOf } from "../../base/errors";
import { type Address, RpcClient } from "../../plugins/grpc/client";
import { firstLine } from "../../plugins/launch";
import type { Running } from "../../plugins/supervisor";
import { protocol, type Protocol } from "./protocol";

export interface RunningProvider extends Running {
  protocol: Protocol;
}

const HANDSHAKE = {
  TF_PLUGIN_MAGIC_COOKIE: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
  PLUGIN_PROTOCOL_VERSIONS: "5,6",
  PLUGIN_MIN_PORT: "10000",
  PLUGIN_MAX_PORT: "25000",
};

export async function launchProvider(path: string, timeoutMs: number): Promise<RunningProvider> {
  const child = spawn(path, [], {
    env: { ...process.env, ...HANDSHAKE },
    stdio: ["ignore", "pipe", "ignore"],
  });
  let cause = "it did not answer the handshake of plugin protocol 5 or 6";
  const gone = new Promise<unknown>((resolve) => {
    child.on("error", (error) => resolve((cause = messageOf(error)))).on("exit", resolve);
  });
  const kill = async (): Promise<void> => {
    child.kill("SIGKILL");
    await gone;
    child.stdout.destroy();
  };

  const line = (await firstLine(child.stdout, timeoutMs)).toString();
  const [, version, network, place = ""] = /^1\|([56])\|(unix|tcp)\|([^|]+)\|grpc/.exec(line) ?? [];
  if (!version) {
    await kill();
    throw new DestaleError("unreadable", `${path} did not start as a Terraform provider: ${cause}`);
  }
  child.stdout.resume();
  const address: Address = network === "unix" ? { path: place } : { port: Number(place.split(":").at(-1)) };
  const client = new RpcClient(address);
  const stop = (): Promise<void> => {
    client.close();
    return kill();
  };
  return { client, stop, protocol: protocol(version === "5" ? 5 : 6) };
}
