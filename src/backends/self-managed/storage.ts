import type { Slices } from "../../files/write";
import type { Seal, Store } from "../store";

export interface BlobInfo {
  key: string;
  size: number;
  /** In milliseconds, with fractions. */
  modified: number;
  /** Why this key, which is a folder's, could not be listed. */
  error?: string;
}

export interface FolderEntries {
  files: string[];
  folders: string[];
}

/** What holds a self-managed backend: a disk or an object store. A key is a path below `.pulumi`, with forward slashes. */
export interface BlobStorage {
  /** The `.pulumi` folder, as a path or as a URL without options. */
  readonly root: string;
  /** The wanted keys in a folder and in its subfolders, in no order. */
  list(folder: string, wanted: (key: string) => boolean): Promise<BlobInfo[]>;
  /** What lies directly in a folder. */
  names(folder: string): Promise<FolderEntries>;
  /** True if a folder of locks was empty a moment ago, where that is cheaper to tell than `names`. */
  wasUnlocked?(folder: string): Promise<boolean>;
  /** Those of some keys that exist. The first is a prefix of the others. */
  find(keys: readonly string[]): Promise<BlobInfo[]>;
  /** Undefined if there is no such key. */
  get(key: string): Promise<Uint8Array | undefined>;
  /** For a lock: a small, new file that anyone may read and that need not outlast a crash. */
  put(key: string, bytes: Uint8Array): Promise<void>;
  /** For a run's record: whole, durable, and as well guarded as the stacks that it tells of. */
  keep(key: string, slices: Slices, about: readonly string[]): Promise<void>;
  remove(key: string): Promise<void>;
  /** Removes a folder if it is empty. Only a disk has folders of their own. */
  removeFolder?(key: string): void;
  open(key: string): StoredState;
}

/** One state's key, as it was when it was read. Its `read` throws ENOENT if there is no such key. */
export interface StoredState extends Pick<Store, "read" | "access" | "stage" | "replace"> {
  readonly key: string;
  backUpAs(key: string, seal?: Seal): Promise<void>;
  /** Under the lock: makes good what a writer that died left undone. */
  repair?(writer: string, backup: string): Promise<void>;
}
