import { promisify } from "node:util";
import { type handleUnaryCall, Metadata, Server, ServerCredentials, type StatusObject } from "@grpc/grpc-js";
import type { Method } from "../../pulumi/protocol/method";
import { asIs, CHANNEL_OPTIONS, DETAILS_TRAILER, LOOPBACK } from "./options";
import { RpcCode, RpcError } from "./status";

export interface Handler {
  path: string;
  answer(request: Buffer): Promise<Buffer>;
}

export interface RpcServer {
  port: number;
  /** Drops every connection. */
  close(): Promise<void>;
}

/** An RpcError that `answer` throws keeps its status and details. Any other error is `Unknown`. */
export function handle<Out, In>(
  { path, request, response }: Method<Out, never, unknown, In>,
  answer: (request: Out) => NoInfer<In> | Promise<NoInfer<In>>,
): Handler {
  function decode(bytes: Buffer): Out {
    try {
      return request.decode(bytes);
    } catch {
      throw new RpcError(RpcCode.InvalidArgument, `the request to ${path} is malformed`);
    }
  }
  return { path, answer: async (bytes) => response.encode(await answer(decode(bytes))) };
}

/** Serves unary methods on a free loopback port. Any other method is `Unimplemented`. */
export async function serve(handlers: readonly Handler[]): Promise<RpcServer> {
  const server = new Server(CHANNEL_OPTIONS);
  for (const handler of handlers) server.register(handler.path, unary(handler), asIs, asIs, "unary");
  const bind = promisify(server.bindAsync.bind(server));
  const port = await bind(`ipv4:${LOOPBACK}:0`, ServerCredentials.createInsecure());
  return { port, close: () => Promise.resolve(server.forceShutdown()) };
}

function unary(handler: Handler): handleUnaryCall<Buffer, Buffer> {
  return (call, reply) =>
    void handler.answer(call.request).then(
      (answer) => reply(null, answer),
      (error: unknown) => reply(statusOf(error)),
    );
}

/** Escaping triples the text at most, and a peer built on nghttp2 drops the connection at a header of 64 KiB. */
const MAX_ERROR_BYTES = 16_000;

function statusOf(cause: unknown): StatusObject {
  const text = cause instanceof Error ? cause.message : String(cause);
  const { status, details } = cause instanceof RpcError ? cause : new RpcError(RpcCode.Unknown, text);
  const metadata = new Metadata();
  if (details) metadata.set(DETAILS_TRAILER, Buffer.from(details));
  return { code: Number(status), details: Buffer.from(text).toString("utf8", 0, MAX_ERROR_BYTES), metadata };
}
