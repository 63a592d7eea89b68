// Joins the engine to a provider frame by frame, rather than with a server and a client. Headers,
// answers, pings and resets pass as the very bytes that came, so no limit of node:http2 applies: that
// cannot read a header over 64 KiB, and a failed Create's trailer holds the whole partial state.

import type { Socket } from "node:net";
import { CONNECTION, endsStream, type Frame, FrameReader, FrameType, FrameWriter, joined } from "./frames";
import { MethodReader, type WatchedMethod } from "./methods";
import { Outflow } from "./outflow";

/** Bodies are whole, with gRPC's framing. Neither method may throw or reject. */
export interface Interceptor {
  /** Called before the engine learns of the answer. */
  checked(request: Buffer, response: Buffer): void;
  rewrite(method: "Diff" | "Update", request: Buffer): Buffer | Promise<Buffer>;
}

interface WatchedCall {
  method: WatchedMethod;
  request: Buffer[];
  response: Buffer[];
}

/** Each stream's own window already limits how much waits in the proxy, so the connection's window can be huge. */
const CONNECTION_CREDIT_BYTES = 1 << 30;
/** What a client sends before its first frame. */
const PREFACE_BYTES = 24;

export function relay(engine: Socket, provider: Socket, interceptor: Interceptor): void {
  const toEngine = new FrameWriter(engine);
  const toProvider = new FrameWriter(provider);
  const outflow = new Outflow(toProvider);
  const methods = new MethodReader();
  const watched = new Map<number, WatchedCall>();
  let newestStream = 0;
  let prefaceLeft = PREFACE_BYTES;
  let owed = 0;
  // The engine's first frame must be the provider's settings, so credit waits here for those.
  let earlyCredits: [stream: number, bytes: number][] | undefined = [[CONNECTION, CONNECTION_CREDIT_BYTES]];

  function fromEngine(frame: Frame): void {
    const { type, stream } = frame;
    if (type === FrameType.Data) return takeBody(frame);
    toProvider.forward(frame);
    if (type === FrameType.Reset) forget(stream);
    if (type !== FrameType.Headers) return;
    const method = methods.read(frame.payload);
    if (stream <= newestStream || endsStream(frame)) return;
    newestStream = stream;
    outflow.open(stream);
    if (method) watched.set(stream, { method, request: [], response: [] });
  }

  function takeBody(frame: Frame): void {
    const { stream, length, payload } = frame;
    const isLast = endsStream(frame);
    owed += length;
    if (owed >= CONNECTION_CREDIT_BYTES / 1024) {
      credit(CONNECTION, owed);
      owed = 0;
    }
    const call = watched.get(stream);
    call?.request.push(payload);
    if (!call || call.method === "Check") {
      outflow.send(stream, payload, isLast, isLast ? undefined : () => credit(stream, length));
    } else if (!isLast) {
      credit(stream, length);
    } else {
      watched.delete(stream);
      const body = interceptor.rewrite(call.method, joined(call.request));
      if (body instanceof Promise) void body.then((later) => outflow.send(stream, later, true));
      else outflow.send(stream, body, true);
    }
  }

  function fromProvider(frame: Frame): void {
    const { type, stream, payload } = frame;
    if (type === FrameType.WindowUpdate) return outflow.grant(frame);
    toEngine.forward(frame);
    earlyCredits?.forEach((each) => toEngine.credit(...each));
    earlyCredits = undefined;
    if (type === FrameType.Settings) outflow.applySettings(payload);
    if (type === FrameType.Reset) forget(stream);
    const call = watched.get(stream);
    if (call?.method !== "Check") return;
    if (type === FrameType.Data) call.response.push(payload);
    if (!endsStream(frame)) return;
    watched.delete(stream);
    if (call.response.length > 0) interceptor.checked(joined(call.request), joined(call.response));
  }

  function credit(stream: number, bytes: number): void {
    if (earlyCredits) earlyCredits.push([stream, bytes]);
    else toEngine.credit(stream, bytes);
  }

  function forget(stream: number): void {
    watched.delete(stream);
    outflow.cancel(stream);
  }

  const engineFrames = new FrameReader(fromEngine);
  const providerFrames = new FrameReader(fromProvider);
  listen(provider, toEngine, (chunk) => providerFrames.add(chunk));
  listen(engine, toProvider, (chunk) => {
    const preface = Math.min(prefaceLeft, chunk.length);
    if (preface > 0) toProvider.raw(chunk.subarray(0, preface));
    prefaceLeft -= preface;
    engineFrames.add(chunk.subarray(preface));
  });
}

/** When one side goes, or sends what is not HTTP/2, the other sees its connection close. */
function listen(socket: Socket, other: FrameWriter, onChunk: (chunk: Buffer) => void): void {
  socket.setNoDelay();
  socket.on("error", () => {}).on("close", () => other.close());
  socket.on("data", (chunk) => {
    try {
      onChunk(chunk);
    } catch {
      socket.destroy();
    }
  });
}
