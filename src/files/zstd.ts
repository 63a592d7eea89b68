// Node has zstd since 22.15. Before that, libzstd as WebAssembly is loaded when a file first needs it.

import zlib from "node:zlib";
import type * as Zstd from "@dweb-browser/zstd-wasm";
import { DestaleError } from "../base/errors";
import { MAX_DOCUMENT_BYTES } from "../wasm/abi";
import { tooLarge } from "../wasm/limits";

const LIBRARY = "@dweb-browser/zstd-wasm";
/** The default in Node too. */
const LEVEL = 3;
const FRAME_MAGIC = 0xfd2fb528;
/** Its last four bits are free. */
const SKIPPABLE_MAGIC = 0x184d2a50;
const MAX_BLOCK_BYTES = 2 ** 17;

const enum BlockType {
  Raw,
  Repeated,
  Compressed,
}

type Codec = (bytes: Uint8Array) => Uint8Array;

const { zstdCompressSync = compressInWasm, zstdDecompressSync = decompressInWasm } = zlib as {
  zstdCompressSync?: Codec;
  zstdDecompressSync?: Codec;
};

export const compressZstd: Codec = (bytes) => zstdCompressSync(bytes);

export function decompressZstd(bytes: Uint8Array): Uint8Array {
  const frames = framesOf(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  try {
    const texts = frames.map((frame) => zstdDecompressSync(frame));
    return texts.length > 1 ? Buffer.concat(texts) : (texts[0] ?? bytes.subarray(0, 0));
  } catch {
    throw damaged();
  }
}

function library(): typeof Zstd {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require(LIBRARY) as typeof Zstd;
}

function compressInWasm(bytes: Uint8Array): Uint8Array {
  return library().compress(bytes, LEVEL);
}

function decompressInWasm(frame: Uint8Array): Uint8Array {
  try {
    return library().decompress(frame);
  } catch (error) {
    // The library traps on bad input, and never frees what it held: start the next call on a new one.
    delete require.cache[require.resolve(LIBRARY)];
    throw error;
  }
}

function damaged(): DestaleError {
  return new DestaleError("unreadable", "damaged or truncated zstd");
}

/**
 * Node stops silently after one frame or at a cut, and the library takes no limit on size. So this walks
 * the headers first (RFC 8878, section 3.1), and adds up what each block can hold at most.
 */
function framesOf(bytes: Buffer): Buffer[] {
  const frames: Buffer[] = [];
  let [at, content] = [0, 0];
  const skip = (width: number): number => {
    if (at + width > bytes.length) throw damaged();
    return (at += width) - width;
  };
  const read = (width: number): number => bytes.readUIntLE(skip(width), width);
  while (at < bytes.length) {
    const start = at;
    const magic = read(4);
    if (magic >>> 4 === SKIPPABLE_MAGIC >>> 4) {
      skip(read(4));
      continue;
    }
    if (magic !== FRAME_MAGIC) throw damaged();
    const descriptor = read(1);
    skip(frameHeaderBytes(descriptor));
    for (let last = false; !last;) {
      const header = read(3);
      const type: BlockType = (header >> 1) & 3;
      last = (header & 1) === 1;
      content += type === BlockType.Compressed ? MAX_BLOCK_BYTES : header >> 3;
      skip(type === BlockType.Repeated ? 1 : header >> 3);
    }
    const hasChecksum = descriptor & 4;
    if (hasChecksum) skip(4);
    frames.push(bytes.subarray(start, at));
  }
  if (content > MAX_DOCUMENT_BYTES) throw tooLarge(", once decompressed");
  return frames;
}

function frameHeaderBytes(descriptor: number): number {
  const singleSegment = (descriptor >> 5) & 1;
  const windowBytes = 1 - singleSegment;
  const dictionaryBytes = (1 << (descriptor & 3)) >> 1;
  const contentSizeBytes = descriptor >> 6 ? 1 << (descriptor >> 6) : singleSegment;
  return windowBytes + dictionaryBytes + contentSizeBytes;
}
