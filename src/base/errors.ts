export type ErrorCode =
  | "invalid-schema"
  | "invalid-json"
  | "invalid-msgpack"
  | "invalid-value"
  | "invalid-state"
  | "unreadable"
  | "not-a-state"
  | "terraform-state"
  | "unknown-version"
  | "unknown-feature"
  | "pending-operations"
  | "limit"
  | "locked"
  | "moved"
  | "usage";

/** Both count from 1. A column counts characters. */
export interface Position {
  line: number;
  column: number;
}

/** A problem with what destale was given. Its message never holds a value from a state. */
export class DestaleError extends Error {
  override readonly name = "DestaleError";
  readonly line: number | undefined;
  readonly column: number | undefined;

  constructor(
    readonly code: ErrorCode,
    cause: string,
    position?: Position,
  ) {
    super(position ? `line ${position.line}, column ${position.column}: ${cause}` : cause);
    this.line = position?.line;
    this.column = position?.column;
  }
}

export function usage(cause: string): DestaleError {
  return new DestaleError("usage", cause);
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && "code" in error && codes.includes(String(error.code));
}

export function messageOf(error: unknown): string {
  if (hasCode(error, "ENOENT")) return "no such file or folder";
  return error instanceof Error ? error.message : String(error);
}
