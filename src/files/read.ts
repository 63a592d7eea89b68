import { closeSync, createReadStream, fstatSync, openSync, read, readSync } from "node:fs";
import { promisify } from "node:util";
import { checkSize } from "../wasm/limits";
import { withFile } from "./calls";

/** Gives the buffer that a document is read into. One in the core's own memory saves a copy. */
export type Room = (length: number) => Buffer;

/** Is shown the first pieces of a large file, in order, while the next are being read. */
export type Watcher = (piece: Uint8Array) => void;

/** From this size on, it pays to let other threads read and write a file. */
export const LARGE_FILE_BYTES = 2 ** 24;
const PIECE_BYTES = 2 ** 22;

export async function readState(path: string, room: Room, watch?: Watcher) {
  const fd = openSync(path, "r");
  let streamOwnsFile = false;
  try {
    const stats = fstatSync(fd, { bigint: true });
    if (stats.isFile()) {
      checkSize(Number(stats.size));
      const bytes = room(Number(stats.size));
      const start = bytes.length >= LARGE_FILE_BYTES ? await readPieces(fd, bytes, watch) : 0;
      return { bytes: readRest(fd, bytes, start), stats };
    }
    streamOwnsFile = true;
    return { bytes: await readStream(createReadStream(path, { fd }), room), stats };
  } finally {
    if (!streamOwnsFile) closeSync(fd);
  }
}

/**
 * For a scan's loop over regular files, which has their sizes from the listing. A file that has grown since is
 * cut short, and so is no longer a document.
 */
export function readFileNow(path: string, size: number, room: Room): Buffer {
  return withFile(path, "r", (fd) => readRest(fd, room(size), 0));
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

/** A buffer outside the core, which the core's next job does not overwrite. */
export const ownRoom: Room = (length) => Buffer.allocUnsafe(length);

/**
 * Most of a large read is the kernel mapping fresh pages, which several threads do side by side.
 * Returns how far the file was read without a gap.
 */
async function readPieces(fd: number, bytes: Buffer, watch: Watcher | undefined): Promise<number> {
  const reads = Array.from({ length: Math.floor(bytes.length / PIECE_BYTES) }, (_, index) =>
    promisify(read)(fd, bytes, index * PIECE_BYTES, PIECE_BYTES, index * PIECE_BYTES),
  );
  // No read may still be writing into the room once this returns or throws.
  const settled = Promise.allSettled(reads);
  let length = 0;
  try {
    for (const piece of reads) {
      if ((await piece).bytesRead < PIECE_BYTES) break;
      watch?.(bytes.subarray(length, length + PIECE_BYTES));
      length += PIECE_BYTES;
    }
  } finally {
    await settled;
  }
  return length;
}

function readRest(fd: number, bytes: Buffer, start: number): Buffer {
  let length = start;
  while (length < bytes.length) {
    const count = readSync(fd, bytes, length, bytes.length - length, length);
    if (count === 0) break;
    length += count;
  }
  return length === bytes.length ? bytes : bytes.subarray(0, length);
}
