import { once } from "node:events";
import { createServer, type ServerHttp2Session, type ServerHttp2Stream } from "node:http2";
import type { AddressInfo } from "node:net";
import { Body, frame } from "./framing";
import type { Method } from "../../pulumi/protocol/method";
import { CONTENT_TYPE, LOOPBACK, SESSION_OPTIONS, widenWindow } from "./session";
import { Code, RpcError, trailersOf } from "./status";

export interface CallContext {
  /** Aborts when the caller cancels or goes away. */
  signal: AbortSignal;
}

export interface Handler {
  path: string;
  answer(request: Buffer, context: CallContext): Promise<Uint8Array>;
}

export interface RpcServer {
  port: number;
  /** Drops every connection. */
  close(): Promise<void>;
}

/** An RpcError that `answer` throws keeps its status and details. Any other error is `Unknown`. */
export function handle<Out, In>(
  { path, request, response }: Method<Out, never, unknown, In>,
  answer: (request: Out, context: CallContext) => NoInfer<In> | Promise<NoInfer<In>>,
): Handler {
  function decode(bytes: Buffer): Out {
    try {
      return request.decode(bytes);
    } catch {
      throw new RpcError(Code.InvalidArgument, `the request to ${path} is malformed`);
    }
  }
  return { path, answer: async (bytes, context) => response.encode(await answer(decode(bytes), context)) };
}

/** Serves unary methods on a free loopback port. Any other method is `Unimplemented`. */
export async function serve(handlers: readonly Handler[]): Promise<RpcServer> {
  const byPath = new Map(handlers.map((handler) => [handler.path, handler]));
  const sessions = new Set<ServerHttp2Session>();
  const server = createServer(SESSION_OPTIONS);
  server.on("session", (session) => {
    sessions.add(session.on("close", () => sessions.delete(session)));
    widenWindow(session);
  });
  server.on("stream", (stream, { ":path": path = "" }) => {
    // A caller that has gone needs no answer.
    stream.on("error", () => {});
    const handler = byPath.get(path);
    if (handler) receive(stream, handler);
    else fail(stream.resume(), new RpcError(Code.Unimplemented, `${path} is not implemented`));
  });
  await once(server.listen(0, LOOPBACK), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        for (const session of sessions) session.destroy();
      }),
  };
}

const HEADERS = { ":status": 200, "content-type": CONTENT_TYPE };

function receive(stream: ServerHttp2Stream, handler: Handler): void {
  const body = new Body();
  const cancellation = new AbortController();

  async function reply(): Promise<void> {
    const answer = await handler.answer(body.message(), { signal: cancellation.signal });
    if (stream.closed || stream.destroyed) return;
    stream.respond(HEADERS, { waitForTrailers: true });
    stream.once("wantTrailers", () => stream.sendTrailers(trailersOf())).end(frame(answer));
  }

  stream
    .on("data", (chunk: Buffer) => body.add(chunk))
    .on("end", () => void reply().catch((error: unknown) => fail(stream, error)))
    .on("close", () => stream.headersSent || cancellation.abort());
}

function fail(stream: ServerHttp2Stream, cause: unknown): void {
  if (stream.closed || stream.destroyed) return;
  const message = cause instanceof Error ? cause.message : String(cause);
  const error = cause instanceof RpcError ? cause : new RpcError(Code.Unknown, message);
  stream.respond({ ...HEADERS, ...trailersOf(error) }, { endStream: true });
}
