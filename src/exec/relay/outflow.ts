// Sends request bodies no faster than the provider's windows allow. The engine cannot do that for
// us: the proxy holds some bodies back until they are whole, and sends on fewer bytes than it got.

import { CONNECTION, Flag, type Frame, FrameType, type FrameWriter, readUInt31 } from "./frames";

/** Every peer takes a payload of this size. */
const MAX_PAYLOAD_BYTES = 16_384;
const DEFAULT_WINDOW_BYTES = 65_535;
const INITIAL_WINDOW_SETTING = 4;
const SETTING_BYTES = 6;

interface Piece {
  data: Buffer;
  isLast: boolean;
  onSent?: (() => void) | undefined;
}

interface Lane {
  /** What the provider has granted beyond the initial window, less what was sent. */
  balance: number;
  queue: Piece[];
}

export class Outflow {
  private connectionWindow = DEFAULT_WINDOW_BYTES;
  private initialWindow = DEFAULT_WINDOW_BYTES;
  private readonly lanes = new Map<number, Lane>();

  constructor(private readonly writer: FrameWriter) {}

  open(stream: number): void {
    this.lanes.set(stream, { balance: 0, queue: [] });
  }

  /** Drops whatever is still waiting. */
  cancel(stream: number): void {
    this.lanes.delete(stream);
  }

  send(stream: number, data: Buffer, isLast: boolean, onSent?: () => void): void {
    const lane = this.lanes.get(stream);
    if (!lane) return;
    lane.queue.push({ data, isLast, onSent });
    this.drain(stream, lane);
  }

  grant({ stream, payload }: Frame): void {
    const bytes = readUInt31(payload, 0);
    const lane = this.lanes.get(stream);
    if (lane) {
      lane.balance += bytes;
      this.drain(stream, lane);
    } else if (stream === CONNECTION) {
      this.connectionWindow += bytes;
      this.drainAll();
    }
  }

  applySettings(payload: Buffer): void {
    for (let at = 0; at < payload.length; at += SETTING_BYTES) {
      if (payload.readUInt16BE(at) === INITIAL_WINDOW_SETTING)
        this.initialWindow = payload.readUInt32BE(at + 2);
    }
    this.drainAll();
  }

  private drainAll(): void {
    for (const [stream, lane] of this.lanes) this.drain(stream, lane);
  }

  private drain(stream: number, lane: Lane): void {
    for (let piece; (piece = lane.queue[0]);) {
      const room = Math.min(this.connectionWindow, this.initialWindow + lane.balance, MAX_PAYLOAD_BYTES);
      if (room <= 0 && piece.data.length > 0) return;
      const payload = piece.data.subarray(0, room);
      const isWhole = payload.length === piece.data.length;
      this.connectionWindow -= payload.length;
      lane.balance -= payload.length;
      this.writer.frame(FrameType.Data, isWhole && piece.isLast ? Flag.EndStream : 0, stream, payload);
      if (!isWhole) {
        piece.data = piece.data.subarray(room);
        continue;
      }
      lane.queue.shift();
      piece.onSent?.();
      if (piece.isLast) this.lanes.delete(stream);
    }
  }
}
