import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DestaleError, hasCode } from "../../base/errors";
import { remembered } from "../../base/remembered";
import type { Room, Watcher } from "../../files/read";
import type { Access } from "../../files/access";
import type { Slices } from "../../files/write";
import { DOT_PULUMI, dotPulumiOf } from "../inside";
import {
  type Backup,
  isObjectStore,
  moved,
  type Cleanup,
  type Seal,
  type Store,
  type Writer,
} from "../store";
import type { BlobStorage, StoredState } from "./storage";
import { DiskStorage } from "./disk-storage";
import { backupKey, backupKeyIn, newer, stateKeys } from "./layout";
import { StackLock } from "./lock";

const roots = new Map<string, string>();
const storages = new Map<string, Promise<BlobStorage>>();

/** The `.pulumi` folder of the backend at a `file:` URL. */
export function rootOnDisk(url: string): string {
  return remembered(
    roots,
    url,
    () => dotPulumiOf(fileURLToPath(url)) ?? join(fileURLToPath(url), DOT_PULUMI),
  );
}

/** One for each thread, so that its stacks share connections and credentials. */
export function openStorage(url: string): Promise<BlobStorage> {
  return remembered(storages, url, async () =>
    isObjectStore(url)
      ? (await import("../objects/storage")).openObjectStorage(url)
      : new DiskStorage(rootOnDisk(url)),
  );
}

/** A stack in a self-managed backend. */
export class BackendStore implements Store {
  private state: StoredState;
  readonly lock: StackLock;

  constructor(
    private readonly storage: BlobStorage,
    private readonly name: string,
    private readonly listedKey?: string,
  ) {
    this.state = storage.open(listedKey ?? "");
    this.lock = new StackLock(storage, name, async (writer) => {
      const key = await this.liveKey();
      await storage.open(key).repair?.(writer, backupKey(key, writer));
    });
  }

  get access(): Access {
    return this.state.access;
  }

  async read(room: Room, watch?: Watcher): Promise<Uint8Array> {
    try {
      if (this.listedKey) return await this.state.read(room, watch);
    } catch (error) {
      if (!hasCode(error, "ENOENT")) throw error;
    }
    this.state = this.storage.open(await this.liveKey());
    return this.state.read(room, watch);
  }

  backupPlace(writer: Writer): string {
    return `${this.storage.root}/${backupKey(this.state.key, writer.id)}`;
  }

  backUp(place: string, seal?: Seal): Promise<void> {
    return this.state.backUpAs(backupKeyIn(place), seal);
  }

  findBackup(logged: string): Backup {
    const key = backupKeyIn(logged);
    const read = async (): Promise<Uint8Array> => {
      const bytes = await this.storage.get(key);
      if (!bytes) throw new DestaleError("unreadable", "no such file");
      return bytes;
    };
    return { place: `${this.storage.root}/${key}`, read };
  }

  stage(slices: Slices, writer: Writer): Cleanup | undefined {
    return this.state.stage?.(slices, writer);
  }

  async replace(slices: Slices, writer: Writer): Promise<void> {
    // A deployment with another compression writes a file of another name, and leaves ours looking unchanged.
    if ((await this.liveKey()) !== this.state.key) throw moved();
    await this.state.replace(slices, writer);
  }

  private async liveKey(): Promise<string> {
    const found = await this.storage.find(stateKeys(this.name));
    if (found.length === 0) throw new DestaleError("unreadable", "the backend has no such stack");
    return found.reduce(newer).key;
  }
}
