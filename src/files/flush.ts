// Flushing to disk. A flush is the slowest step of a write, so stacks in flight share one where they can.

import fs from "node:fs";
import { promisify } from "node:util";
import { hasCode } from "../base/errors";
import { remembered } from "../base/remembered";

export const flush = promisify(fs.fsync);
export const flushData = promisify(fs.fdatasync);

const folderFlushes = new Map<string, () => Promise<void>>();

/** Makes the names that are in a folder now outlast a crash. */
export function flushFolder(path: string): Promise<void> {
  if (process.platform === "win32") return Promise.resolve();
  const flushIt = remembered(folderFlushes, path, () =>
    shared(() => flushPath(path).catch(unlessUnsupported)),
  );
  return flushIt();
}

export async function flushPath(path: string): Promise<void> {
  // Windows flushes only a file that is open for writing.
  const fd = fs.openSync(path, process.platform === "win32" ? "r+" : "r");
  try {
    await flush(fd);
  } finally {
    fs.closeSync(fd);
  }
}

/** Some network file systems cannot flush a folder. */
function unlessUnsupported(error: unknown): void {
  if (!hasCode(error, "EINVAL", "ENOTSUP")) throw error;
}

/**
 * A flush for many callers, which covers all that a caller wrote before it asked. One that is under way may
 * have missed that write, so callers share the next one instead.
 */
export function shared(work: () => Promise<void>): () => Promise<void> {
  let underWay: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | undefined;
  async function start(): Promise<void> {
    await underWay;
    // Other stacks often ask within the same turn of the event loop.
    await new Promise(setImmediate);
    next = undefined;
    const flushed = work();
    underWay = flushed.catch(() => undefined);
    return flushed;
  }
  return () => (next ??= start());
}
