import { Client, type ClientUnaryCall, credentials, type ServiceError } from "@grpc/grpc-js";
import type { Method } from "../../pulumi/protocol/method";
import { asIs, CHANNEL_OPTIONS, DETAILS_TRAILER, LOOPBACK } from "./options";
import { RpcCode, RpcError } from "./status";

/** A TCP port on loopback, or a unix socket. */
export type Endpoint = { port: number } | { path: string };

export interface CallOptions {
  timeoutMs?: number;
}

/** Node fires a longer timer at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Makes unary calls, any number at a time, over one connection that it opens on first use. */
export class RpcClient {
  private readonly client: Client;
  private readonly inFlight = new Set<ClientUnaryCall>();
  private isClosed = false;

  constructor(address: Endpoint) {
    const target = "path" in address ? `unix:${address.path}` : `ipv4:${LOOPBACK}:${address.port}`;
    this.client = new Client(target, credentials.createInsecure(), CHANNEL_OPTIONS);
  }

  /** Rejects with an RpcError: `Unavailable` if the peer is gone, `DeadlineExceeded` if it hangs. */
  async call<In, Out>(
    { path, request, response }: Method<unknown, In, Out, never>,
    value: NoInfer<In>,
    { timeoutMs }: CallOptions = {},
  ): Promise<Out> {
    const answer = await this.send(path, request.encode(value), timeoutMs);
    try {
      return response.decode(answer);
    } catch {
      throw new RpcError(RpcCode.Internal, `the answer to ${path} is malformed`);
    }
  }

  private send(path: string, message: Buffer, timeoutMs: number | undefined): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      if (this.isClosed) throw this.failure();
      // The peer is not told the deadline. It would end the call first, and a hang would look like a crash.
      const expire = (): void => {
        reject(new RpcError(RpcCode.DeadlineExceeded, `${path} gave no answer in ${timeoutMs} ms`));
        call.cancel();
      };
      const timer =
        timeoutMs === undefined ? undefined : setTimeout(expire, Math.min(timeoutMs, LONGEST_TIMER_MS));
      const call = this.client.makeUnaryRequest(path, asIs, asIs, message, (error, answer) => {
        clearTimeout(timer);
        this.inFlight.delete(call);
        if (answer) resolve(answer);
        else reject(this.failure(error));
      });
      this.inFlight.add(call);
    });
  }

  /** Calls in flight fail. */
  close(): void {
    this.isClosed = true;
    for (const call of this.inFlight) call.cancel();
    this.client.close();
  }

  private failure(error?: ServiceError | null): RpcError {
    if (this.isClosed || !error) return new RpcError(RpcCode.Unavailable, "the connection was closed");
    const [details] = error.metadata.get(DETAILS_TRAILER) as Buffer[];
    const status: RpcCode = Number(error.code);
    // A peer that shuts down cancels the calls that it has in hand.
    return new RpcError(status === RpcCode.Cancelled ? RpcCode.Unavailable : status, error.details, details);
  }
}
