import { DestaleError } from "../base/errors";
import type { Room, Watcher } from "../files/read";
import type { Access } from "../files/access";
import type { Slices } from "../files/write";

/** Where a state lives. It is plain data, since it goes to workers and into plans and run logs. */
export type Address =
  | { kind: "file"; path: string }
  | { kind: "stdin" }
  /** In a self-managed backend. `name` is `project/stack`, or `stack` in the legacy layout. */
  | { kind: "backend"; url: string; name: string }
  /** Behind the Pulumi CLI. An empty `url` stands for the current login. */
  | { kind: "pulumi"; url: string; name: string };

/** One state that a target names. */
export interface Stack {
  /** What reports call it. */
  source: string;
  address: Address;
  /** Its path below an `--out` folder. */
  relative: string;
  /** About how many bytes its text has, where a listing tells. */
  size?: number;
  /** The key that was live when its backend was listed. */
  key?: string;
  /** Found by searching a folder, so it may be any JSON. */
  guessed?: boolean;
  /** Why it cannot be read, where the listing already knows. */
  error?: string;
}

/** A process that changes states. Its locks, backups and temporary files have its id in their names. */
export interface Writer {
  readonly id: string;
  /** A local folder, for backups that have no place beside their state. */
  readonly folder: string;
  /** True only for an earlier writer of this user and machine that is known to be gone. */
  isDead(id: string): boolean;
}

export type Cleanup = () => Promise<void>;

/** Gives what is stored as the backup of a state that shows its secrets. It may not need the state's bytes. */
export type Seal = (read: () => Uint8Array) => Slices;

export interface Backup {
  /** Where it is now. */
  place: string;
  read(): Promise<Uint8Array>;
}

/** Both throw `locked` if someone else holds it. */
export interface Lock {
  check(writer: Writer): Promise<void>;
  take(writer: Writer): Promise<Cleanup>;
}

/** One state. A store remembers what it read, and replaces only that. */
export interface Store {
  read(room: Room, watch?: Watcher): Promise<Uint8Array>;
  /** Who may read the state. A copy of it gets the same. */
  readonly access: Access;
  /** Where this writer's backup goes. */
  backupPlace(writer: Writer, sealed?: boolean): string;
  /** Returns once a copy of what was read is durable. */
  backUp(place: string, seal?: Seal): Promise<void>;
  /** For a store whose backups move with its backend. Any other's is the local file that the log names. */
  findBackup?(logged: string): Backup;
  /** Starts writing a large state to a hidden file, for `replace` to use. Release it in the end. */
  stage?(slices: Slices, writer: Writer): Cleanup | undefined;
  /** Atomic and durable. Throws `moved` if the state is no longer the one that was read. */
  replace(slices: Slices, writer: Writer): Promise<void>;
  /** Clears up after a writer that died halfway. A store with locks does that as it clears the lock. */
  tidy?(writer: string, backup: string): void;
  /** Checks an earlier process's write, if that stopped before it could. */
  resume?(writer: Writer): Promise<void>;
  readonly lock?: Lock;

  /** The state with its secrets in plaintext, where only the store can open them. */
  reveal?(): Promise<Uint8Array>;
  /** A digest of a state's values, for a store that prints a state anew and so changes its SHA-256. */
  likeness?(slices: Slices): string;
}

/** A backup holds nothing but the state's bytes, so its format number goes in its name. */
export const BACKUP_FORMAT = "v1";

/** Whether a URL names a backend in S3, Google Cloud Storage or Azure Blob Storage. */
export function isObjectStore(url: string): boolean {
  return /^(s3|gs|azblob):\/\//.test(url);
}

/** How a state is reached: on this machine, by destale's own requests, or through the Pulumi CLI. */
export function routeOf(address: Address): "local" | "objects" | "cli" {
  if (address.kind === "pulumi") return "cli";
  return address.kind === "backend" && isObjectStore(address.url) ? "objects" : "local";
}

/** The same for every spelling of one state's address. */
export function keyOf(address: Address): string {
  if (address.kind === "stdin") return "-";
  return address.kind === "file" ? address.path : `${address.kind} ${address.url} ${address.name}`;
}

export function isInOrganization(address: Address, organization: string): boolean {
  return address.kind === "pulumi" && address.name.toLowerCase().startsWith(`${organization.toLowerCase()}/`);
}

/** State compresses about tenfold. */
export function textSize(name: string, size: number): number {
  return /\.(gz|zst)$/i.test(name) ? size * 10 : size;
}

export function moved(): DestaleError {
  return new DestaleError(
    "moved",
    "changed while destale was working on it, and was left as it is: run again",
  );
}
