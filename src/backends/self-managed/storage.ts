import type { Room } from "../../files/read";
import type { Access, Slices } from "../../files/write";

export interface BlobInfo {
  key: string;
  size: number;
  /** In milliseconds, with fractions. */
  modified: number;
}

/** The storage under a self-managed backend. Keys are relative to its root, with forward slashes. */
export interface BlobStorage {
  /** The root, as a path or a URL without options. */
  readonly root: string;
  /** Everything below a folder, at any depth, in no order. */
  list(folder: string): Promise<BlobInfo[]>;
  /** Those of some keys that exist. The first is a prefix of the others. */
  find(keys: readonly string[]): Promise<BlobInfo[]>;
  /** Undefined if there is no such key. */
  get(key: string): Promise<Uint8Array | undefined>;
  /** For a small, new file that need not outlast the machine. */
  put(key: string, bytes: Uint8Array): Promise<void>;
  remove(key: string): Promise<void>;
  open(key: string): StoredState;
}

/** One key, as it was when it was read. */
export interface StoredState {
  readonly key: string;
  readonly access: Access;
  /** Throws ENOENT if there is no such key. */
  read(room: Room): Promise<Uint8Array>;
  copyTo(key: string): Promise<void>;
  replace(slices: Slices, writer: string): Promise<void>;
  /** Under the lock: makes good what a writer that died left undone. */
  repair?(writer: string, backup: string): Promise<void>;
}
