import { DestaleError } from "../base/errors";
import type { Room } from "../state/read";
import type { Access, Slices } from "../state/write";

/** Where a state lives. It is plain data, since it goes to workers and into plans and run logs. */
export type Address = { kind: "file"; path: string } | { kind: "stdin" };

/** One state that a target names. */
export interface Stack {
  /** What reports call it. */
  source: string;
  address: Address;
  /** Its path below an `--out` folder. */
  relative: string;
  /** In bytes, as stored, where a listing tells. */
  size?: number;
  /** Found by searching a folder, so it may be any JSON. */
  guessed?: boolean;
  /** Why it cannot be read, where the listing already knows. */
  error?: string;
}

/** The process that changes states. Its id is in the name of all that it leaves behind. */
export interface Writer {
  id: string;
}

/** One state. A store remembers what it read, and replaces only that. */
export interface Store {
  read(room: Room): Promise<Uint8Array>;
  /** Who may read a copy. */
  readonly access: Access;
  /** Where this writer's backup goes. */
  backupPlace(writer: Writer): string;
  /** Returns once a copy of what was read is durable. */
  backUp(place: string): Promise<void>;
  /** Atomic and durable. Throws `moved` if the state is no longer the one that was read. */
  replace(slices: Slices, writer: Writer): Promise<void>;
}

/** A backup is the state's exact bytes, so its name carries the format. */
export const BACKUP_FORMAT = "v1";

export function moved(): DestaleError {
  return new DestaleError(
    "moved",
    "changed while destale was working on it, and was left as it is: run again",
  );
}
