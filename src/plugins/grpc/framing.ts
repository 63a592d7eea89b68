// A gRPC message travels as a flag for compression, a length of four bytes, and the bytes.

import { Code, RpcError } from "./status";

const PREFIX_BYTES = 5;
/** Pulumi's own limit. */
export const MAX_MESSAGE_BYTES = 400 * 1024 * 1024;

export function frame(message: Uint8Array): Buffer {
  const framed = Buffer.allocUnsafe(PREFIX_BYTES + message.length);
  framed[0] = 0;
  framed.writeUInt32BE(message.length, 1);
  framed.set(message, PREFIX_BYTES);
  return framed;
}

/** The one message in the body of a unary call. */
export function unframe(body: Buffer): Buffer {
  if (body.length < PREFIX_BYTES || body.readUInt32BE(1) !== body.length - PREFIX_BYTES) {
    throw new RpcError(Code.Internal, "expected exactly one whole message");
  }
  if (body[0] !== 0) throw new RpcError(Code.Unimplemented, "compressed messages are not supported");
  return body.subarray(PREFIX_BYTES);
}

/** Gathers the body of a unary call, and stops holding it once it is over the limit. */
export class Body {
  private chunks: Buffer[] = [];
  private length = 0;

  get isTooLarge(): boolean {
    return this.length > PREFIX_BYTES + MAX_MESSAGE_BYTES;
  }

  add(chunk: Buffer): void {
    this.length += chunk.length;
    if (this.isTooLarge) this.chunks = [];
    else this.chunks.push(chunk);
  }

  message(): Buffer {
    if (this.isTooLarge) throw new RpcError(Code.ResourceExhausted, "the message is larger than 400 MB");
    return unframe(Buffer.concat(this.chunks, this.length));
  }
}
