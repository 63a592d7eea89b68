// Calls to the system that may fail, and files that must be closed.

import { closeSync, openSync } from "node:fs";
import { hasCode } from "../base/errors";

/** Undefined if the call fails with one of `codes` or, where none are given, at all. */
export function attempt<T>(call: () => T, ...codes: string[]): T | undefined {
  try {
    return call();
  } catch (error) {
    if (codes.length > 0 && !hasCode(error, ...codes)) throw error;
    return undefined;
  }
}

/** The file is closed as soon as `use` returns, so it must not wait for anything. */
export function withFile<T>(path: string, flags: string, use: (fd: number) => T): T {
  const fd = openSync(path, flags);
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}
