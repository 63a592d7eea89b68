import { DestaleError, messageOf } from "../base/errors";
import type { RpcClient } from "./grpc/client";
import { launchPlugin } from "./launch";
import { environment, startStub } from "./sandbox/environment";
import { type Running, Supervisor } from "./supervisor";

export interface PluginOptions {
  /** Runs after each start, before any call: the place for Configure. `stub` stands in for the network. */
  prepare?: (client: RpcClient, stub: string) => Promise<void>;
  /** A call during which the plugin asks for the network fails with NetworkWanted. */
  watchesNetwork?: boolean;
}

/** For a job in the sandbox. A bridged plugin answers GetMapping and Check unconfigured, and with no engine. */
export function supervisePlugin(path: string, timeoutMs: number, options: PluginOptions = {}): Supervisor {
  let requests = 0;
  // A stub of its own tells this copy's requests from those of the others.
  const stub = startStub(() => void requests++);
  async function start(): Promise<Running> {
    const env = environment(process.cwd(), await stub);
    const plugin = await launchPlugin(path, [], { env }).catch((error: unknown) => {
      // Not an RpcError, which would count against one resource only.
      throw new DestaleError("unreadable", messageOf(error));
    });
    await options.prepare?.(plugin.client, await stub).catch(async (error: unknown) => {
      await plugin.stop();
      throw error;
    });
    return { ...plugin, ...(options.watchesNetwork && { networkRequests: () => requests }) };
  }
  return new Supervisor(start, timeoutMs);
}
