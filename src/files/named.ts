import { readFileSync } from "node:fs";
import { DestaleError, type ErrorCode, messageOf } from "../base/errors";

/** Reads a file that the user named, or with `-` standard input. Every error gets that name. */
export function readNamedFile<T>(path: string, code: ErrorCode, parse: (saved: Buffer) => T): T {
  try {
    return parse(readFileSync(path === "-" ? 0 : path));
  } catch (error) {
    throw new DestaleError(code, `${path}: ${messageOf(error)}`);
  }
}
