import { remembered } from "../../base/remembered";
import type { BlobStorage } from "../self-managed/storage";
import { openStorage } from "../self-managed/store";
import type { Store } from "../store";
import { directUrl } from "../urls";
import { ImportingStore } from "./importing";
import { LockingStore } from "./locking";
import { loginFor } from "./surroundings";

const storages = new Map<string, Promise<BlobStorage | undefined>>();

/** A stack behind the Pulumi CLI. An empty `url` stands for the current login. */
export async function openPulumiStore(url: string, name: string): Promise<Store> {
  const storage = await remembered(storages, url, () => reach(loginFor(url)));
  return storage ? new LockingStore(url, name, storage) : new ImportingStore(url, name);
}

/** Undefined where only the CLI gets through, as with another kind of backend, of proxy or of credentials. */
async function reach(login: string): Promise<BlobStorage | undefined> {
  try {
    const url = directUrl(login);
    const storage = url === undefined ? undefined : await openStorage(url);
    await storage?.get("meta.yaml");
    return storage;
  } catch {
    return undefined;
  }
}
