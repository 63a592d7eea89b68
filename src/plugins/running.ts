import { DestaleError, messageOf } from "../base/errors";
import { launchPlugin } from "./launch";
import { type Running, Supervisor } from "./supervisor";

/** For a job in the sandbox. A bridged plugin answers GetMapping and Check unconfigured, and with no engine. */
export function supervisePlugin(path: string, timeoutMs: number): Supervisor {
  const start = (): Promise<Running> =>
    launchPlugin(path, [], { env: process.env }).catch((error: unknown) => {
      // Not an RpcError, which would count against one resource only.
      throw new DestaleError("unreadable", messageOf(error));
    });
  return new Supervisor(start, timeoutMs);
}
