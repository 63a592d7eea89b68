// The body of a gRPC call: a flag for compression, a length of four bytes, and one protobuf message.

import { Reader, Writer } from "protobufjs";

const PREFIX_BYTES = 5;

export function frame(message: Uint8Array): Buffer {
  const prefix = Buffer.alloc(PREFIX_BYTES);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}

export function unframe(body: Buffer): Buffer {
  if (body[0] !== 0 || body.readUInt32BE(1) !== body.length - PREFIX_BYTES) {
    throw new RangeError("expected one whole message, not compressed");
  }
  return body.subarray(PREFIX_BYTES);
}

/** New contents for one field. Decoding and encoding the message would lose the fields that a later engine adds. */
export function replaceField(message: Buffer, id: number, contents: Uint8Array): Buffer {
  const reader = Reader.create(message);
  const places: [start: number, end: number][] = [];
  while (reader.pos < reader.len) {
    const [start, tag] = [reader.pos, reader.uint32()];
    reader.skipType(tag & 7);
    if (tag >>> 3 === id) places.push([start, reader.pos]);
  }
  const [place] = places;
  // The provider would merge the two, and only the last was read.
  if (!place || places.length > 1) throw new RangeError("the field is absent, or comes twice");
  const field = Writer.create()
    .uint32((id << 3) | 2)
    .bytes(contents)
    .finish();
  return Buffer.concat([message.subarray(0, place[0]), field, message.subarray(place[1])]);
}
