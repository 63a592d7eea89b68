// Node 20 has no zstd, so this is libzstd as WebAssembly, loaded when a file first needs it.

import type * as Zstd from "@dweb-browser/zstd-wasm";
import { DestaleError } from "../base/errors";
import { MAX_DOCUMENT_BYTES } from "../wasm/abi";
import { tooLarge } from "../wasm/limits";

const LIBRARY = "@dweb-browser/zstd-wasm";
const LEVEL = 3;
const FRAME_MAGIC = 0xfd2fb528;
const MAX_BLOCK_BYTES = 2 ** 17;

const enum BlockType {
  Raw,
  Repeated,
  Compressed,
}

function library(): typeof Zstd {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require(LIBRARY) as typeof Zstd;
}

export function compressZstd(bytes: Uint8Array): Uint8Array {
  return library().compress(bytes, LEVEL);
}

export function decompressZstd(bytes: Uint8Array): Uint8Array {
  if (largestContent(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)) > MAX_DOCUMENT_BYTES) {
    throw tooLarge(", once decompressed");
  }
  const { decompress } = library();
  try {
    return decompress(bytes);
  } catch {
    // The library traps on bad input, and never frees what it held: start the next call on a new one.
    delete require.cache[require.resolve(LIBRARY)];
    throw damaged();
  }
}

function damaged(): DestaleError {
  return new DestaleError("unreadable", "damaged or truncated zstd");
}

/** The library takes no limit, so add up what each block can hold at most (RFC 8878, section 3.1). */
function largestContent(bytes: Buffer): number {
  let total = 0;
  let at = 0;
  const read = (width: number): number => {
    if (at + width > bytes.length) throw damaged();
    return bytes.readUIntLE((at += width) - width, width);
  };
  while (at < bytes.length) {
    if (read(4) !== FRAME_MAGIC) {
      const skippable = read(4);
      at += skippable;
      continue;
    }
    const descriptor = read(1);
    at += frameHeaderBytes(descriptor);
    for (let last = false; !last;) {
      const header = read(3);
      const type: BlockType = (header >> 1) & 3;
      last = (header & 1) === 1;
      total += type === BlockType.Compressed ? MAX_BLOCK_BYTES : header >> 3;
      at += type === BlockType.Repeated ? 1 : header >> 3;
    }
    const hasChecksum = descriptor & 4;
    if (hasChecksum) at += 4;
  }
  return total;
}

function frameHeaderBytes(descriptor: number): number {
  const singleSegment = (descriptor >> 5) & 1;
  const windowBytes = 1 - singleSegment;
  const dictionaryBytes = (1 << (descriptor & 3)) >> 1;
  const contentSizeBytes = descriptor >> 6 ? 1 << (descriptor >> 6) : singleSegment;
  return windowBytes + dictionaryBytes + contentSizeBytes;
}
