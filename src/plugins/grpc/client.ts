import { type ClientHttp2Session, connect, constants, type IncomingHttpHeaders } from "node:http2";
import { createConnection } from "node:net";
import { Body, frame } from "./framing";
import type { Method } from "../../pulumi/protocol/method";
import { CONTENT_TYPE, LOOPBACK, SESSION_OPTIONS, widenWindow } from "./session";
import { Code, errorOf, RpcError } from "./status";

/** A TCP port, on loopback unless a host is given, or a unix socket. */
export type Address = { port: number; host?: string } | { path: string };

export interface CallOptions {
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** Makes unary calls over one connection, which it opens on first use and again after a loss. */
export class RpcClient {
  private session: ClientHttp2Session | undefined;

  constructor(private readonly address: Address) {}

  /** Rejects with an RpcError: `Unavailable` if the peer is gone, `DeadlineExceeded` if it hangs. */
  async call<In, Out>(
    { path, request, response }: Method<unknown, In, Out, never>,
    value: NoInfer<In>,
    options: CallOptions = {},
  ): Promise<Out> {
    const answer = await this.callWithBytes(path, request.encode(value), options);
    try {
      return response.decode(answer);
    } catch {
      throw new RpcError(Code.Internal, `the answer to ${path} is malformed`);
    }
  }

  async callWithBytes(path: string, message: Uint8Array, options: CallOptions = {}): Promise<Buffer> {
    const { timeoutMs, signal } = options;
    const cancelled = (): RpcError => new RpcError(Code.Cancelled, `${path} was cancelled`);
    if (signal?.aborted) throw cancelled();
    const headers = { ":method": "POST", ":path": path, "content-type": CONTENT_TYPE, te: "trailers" };
    const stream = this.connection().request(headers);
    const body = new Body();
    let last: IncomingHttpHeaders = {};
    let lost: RpcError | undefined;

    const abandoned = await new Promise<RpcError | void>((resolve) => {
      const finish = (error?: RpcError): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", abort);
        resolve(error);
        stream.close(constants.NGHTTP2_CANCEL);
      };
      const abort = (): void => finish(cancelled());
      const expire = (): void =>
        finish(new RpcError(Code.DeadlineExceeded, `${path} gave no answer in ${timeoutMs} ms`));
      const timer = timeoutMs === undefined ? undefined : setTimeout(expire, timeoutMs);
      signal?.addEventListener("abort", abort);
      stream
        .on("response", (received) => (last = received))
        .on("trailers", (received: IncomingHttpHeaders) => (last = received))
        .on("data", (chunk: Buffer) => body.add(chunk))
        .on("error", (error: Error) => (lost = new RpcError(Code.Unavailable, error.message)))
        .on("end", () => "grpc-status" in last && finish())
        .on("close", () => finish("grpc-status" in last ? undefined : lost))
        .end(frame(message));
    });
    const error = abandoned ?? errorOf(last);
    if (error) throw error;
    return body.message();
  }

  /** Calls in flight fail. */
  close(): void {
    this.session?.destroy();
  }

  private connection(): ClientHttp2Session {
    if (this.session && !this.session.closed && !this.session.destroyed) return this.session;
    const session = connect("http://localhost", {
      ...SESSION_OPTIONS,
      createConnection: () => createConnection({ host: LOOPBACK, ...this.address }),
    });
    // Each call in flight gets the same error.
    session.on("error", () => {}).on("connect", widenWindow);
    return (this.session = session);
  }
}
