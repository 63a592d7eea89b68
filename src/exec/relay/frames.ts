// HTTP/2 frames (RFC 9113): a length of three bytes, a type, flags, a stream, and the payload.

import type { Socket } from "node:net";

export const FrameType = { Data: 0, Headers: 1, Reset: 3, Settings: 4, Ping: 6, WindowUpdate: 8 } as const;
export const Flag = { EndStream: 1, EndHeaders: 4, Padded: 8, Priority: 32 } as const;

export const CONNECTION = 0;

const HEAD_BYTES = 9;
const PRIORITY_BYTES = 5;
const PING_WAIT_MS = 20;

export interface Frame {
  type: number;
  flags: number;
  stream: number;
  /** The length on the wire, which is what flow control counts. */
  length: number;
  /** Without padding or priority. A HEADERS frame has the whole block, continuations included. */
  payload: Buffer;
  /** The bytes as they came. A HEADERS frame's include its continuations, since nothing may come between them. */
  raw: Buffer;
}

/** Cuts a socket's chunks into whole frames. */
export class FrameReader {
  private chunks: Buffer[] = [];
  private length = 0;
  private needed = HEAD_BYTES;
  private block: Frame[] = [];

  constructor(private readonly onFrame: (frame: Frame) => void) {}

  add(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.length += chunk.length;
    if (this.length < this.needed) return;
    const bytes = joined(this.chunks);
    let at = 0;
    for (;;) {
      const left = bytes.length - at;
      this.needed = HEAD_BYTES + (left < HEAD_BYTES ? 0 : bytes.readUIntBE(at, 3));
      if (left < this.needed) break;
      this.take(parse(bytes.subarray(at, (at += this.needed))));
    }
    this.length = bytes.length - at;
    this.chunks = this.length > 0 ? [bytes.subarray(at)] : [];
  }

  private take(frame: Frame): void {
    const first = this.block[0] ?? frame;
    if (first.type !== FrameType.Headers) return this.onFrame(frame);
    this.block.push(frame);
    if (!(frame.flags & Flag.EndHeaders)) return;
    const block = this.block.splice(0);
    first.payload = joined(block.map(({ payload }) => payload));
    first.raw = joined(block.map(({ raw }) => raw));
    this.onFrame(first);
  }
}

/** Gathers what one turn of the event loop writes into one system call. */
export class FrameWriter {
  private pending: Buffer[] = [];
  private isDue = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly socket: Socket) {}

  /** gRPC pings after nearly every message. Holding a ping back until the next frame saves a write. */
  forward({ type, raw }: Frame): void {
    if (type !== FrameType.Ping) return this.raw(raw);
    this.pending.push(raw);
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.flush();
    }, PING_WAIT_MS).unref();
  }

  raw(bytes: Buffer): void {
    this.pending.push(bytes);
    if (!this.isDue) process.nextTick(() => this.flush());
    this.isDue = true;
  }

  frame(type: number, flags: number, stream: number, payload: Buffer): void {
    const head = Buffer.allocUnsafe(HEAD_BYTES);
    head.writeUIntBE(payload.length, 0, 3);
    head[3] = type;
    head[4] = flags;
    head.writeUInt32BE(stream, 5);
    this.raw(head);
    this.raw(payload);
  }

  /** Lets the peer send this many more bytes. */
  credit(stream: number, bytes: number): void {
    if (bytes === 0) return;
    const increment = Buffer.allocUnsafe(4);
    increment.writeUInt32BE(bytes);
    this.frame(FrameType.WindowUpdate, 0, stream, increment);
  }

  close(): void {
    this.flush();
    this.socket.destroySoon();
  }

  private flush(): void {
    this.isDue = false;
    const pending = this.pending.splice(0);
    if (pending.length > 0 && this.socket.writable) this.socket.write(joined(pending));
  }
}

export function joined(chunks: Buffer[]): Buffer {
  return chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
}

export function endsStream({ type, flags }: Frame): boolean {
  return type <= FrameType.Headers && (flags & Flag.EndStream) !== 0;
}

/** Stream numbers and window sizes leave their top bit unused. */
export function readUInt31(bytes: Buffer, at: number): number {
  return bytes.readUInt32BE(at) & 0x7fffffff;
}

function parse(raw: Buffer): Frame {
  const type = raw.readUInt8(3);
  const flags = raw.readUInt8(4);
  let start = HEAD_BYTES;
  let end = raw.length;
  if (type <= FrameType.Headers && flags & Flag.Padded) end -= raw.readUInt8(start++);
  if (type === FrameType.Headers && flags & Flag.Priority) start += PRIORITY_BYTES;
  const length = raw.length - HEAD_BYTES;
  return { type, flags, stream: readUInt31(raw, 5), length, payload: raw.subarray(start, end), raw };
}
