import { type BigIntStats, closeSync, createReadStream, fstatSync, openSync, readSync } from "node:fs";
import { checkSize } from "../wasm/limits";

/** Gives room for a document, in the core's own memory where that saves a copy. */
export type Room = (length: number) => Buffer;

export interface FileContent {
  bytes: Uint8Array;
  stats: BigIntStats;
}

export async function readState(path: string, room: Room): Promise<FileContent> {
  const fd = openSync(path, "r");
  let streamOwnsFile = false;
  try {
    const stats = fstatSync(fd, { bigint: true });
    if (stats.isFile()) return { bytes: readWhole(fd, Number(stats.size), room), stats };
    streamOwnsFile = true;
    return { bytes: await readStream(createReadStream(path, { fd }), room), stats };
  } finally {
    if (!streamOwnsFile) closeSync(fd);
  }
}

export async function readStream(stream: AsyncIterable<Uint8Array>, room: Room): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of stream) {
    checkSize((length += chunk.length));
    chunks.push(chunk);
  }
  const bytes = room(length);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

/** Room that outlasts the core's next job. */
export const ownRoom: Room = (length) => Buffer.allocUnsafe(length);

function readWhole(fd: number, size: number, room: Room): Buffer {
  checkSize(size);
  const bytes = room(size);
  let length = 0;
  while (length < size) {
    const count = readSync(fd, bytes, length, size - length, null);
    if (count === 0) break;
    length += count;
  }
  return bytes.subarray(0, length);
}
