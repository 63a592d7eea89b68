// A self-managed backend in any object store.

import type { HttpResponse } from "../../clouds/http";
import { PRIVATE } from "../../files/access";
import type { Slices } from "../../files/write";
import { DOT_PULUMI } from "../inside";
import { LOCKS, stateKeys } from "../self-managed/layout";
import type { BlobInfo, BlobStorage, FolderEntries, StoredState } from "../self-managed/storage";
import { moved } from "../store";
import { type Bucket, type Page, RefusedRequest, type ObjectSettings } from "./bucket";
import { BucketUrl } from "./url";

const LOCK_LISTING_LASTS_MS = 2000;

/** The object is gone, is another version, or is on a server that has no conditional writes. */
const FAILED_CONDITION = [404, 412, 501];

export async function openObjectStorage(text: string): Promise<BlobStorage> {
  const url = new BucketUrl(text);
  const folder = url.prefix + DOT_PULUMI;
  return new ObjectStorage(await openBucket(url), `${url.scheme}//${url.bucket}/${folder}`, `${folder}/`);
}

/** Each adapter loads only for its own URLs. */
async function openBucket(url: BucketUrl): Promise<Bucket> {
  if (url.scheme === "gs:") return (await import("./gcs")).openGcs(url);
  if (url.scheme === "azblob:") return (await import("./azure")).openAzure(url);
  return (await import("./s3")).openS3(url);
}

/** An object as it was read. Its settings are asked for at most once. */
interface ReadObject extends HttpResponse {
  settings: () => Promise<ObjectSettings>;
}

class ObjectStorage implements BlobStorage {
  /** The settings of each state that was read, which the records that tell of it take over. */
  private readonly settings = new Map<string, () => Promise<ObjectSettings>>();
  /** Set once the server has refused a condition that held. */
  private refusesConditions = false;
  private allLocks: { page: Promise<Page | undefined>; until: number } | undefined;

  constructor(
    private readonly bucket: Bucket,
    readonly root: string,
    /** What comes before each key. */
    private readonly prefix: string,
  ) {}

  async list(folder: string, wanted: (key: string) => boolean): Promise<BlobInfo[]> {
    return (await this.allPages(folder, false)).objects.filter(({ key }) => wanted(key));
  }

  async names(folder: string): Promise<FolderEntries> {
    const { objects, folders } = await this.allPages(folder, true);
    // Some tools make an empty object that stands for the folder itself.
    const files = objects.map(({ key }) => key.slice(folder.length)).filter((name) => /^[^/]+$/.test(name));
    return { files, folders: folders.map((key) => key.slice(folder.length, -1)) };
  }

  /** One listing of all the locks serves the stacks that start soon after it. Taking a lock looks anew. */
  async wasUnlocked(folder: string): Promise<boolean> {
    if (!this.allLocks || performance.now() > this.allLocks.until) {
      const page = this.bucket.list(this.prefix + LOCKS, false, undefined).catch(() => undefined);
      this.allLocks = { page, until: performance.now() + LOCK_LISTING_LASTS_MS };
    }
    const page = await this.allLocks.page;
    const start = this.prefix + folder;
    return page !== undefined && !page.next && !page.objects.some(({ key }) => key.startsWith(start));
  }

  find(keys: readonly string[]): Promise<BlobInfo[]> {
    return this.list(keys[0] ?? "", (key) => keys.includes(key));
  }

  async get(key: string): Promise<Uint8Array | undefined> {
    return (await this.bucket.get(this.prefix + key))?.body;
  }

  put(key: string, bytes: Uint8Array): Promise<void> {
    return this.bucket.put(this.prefix + key, bytes, {});
  }

  async keep(key: string, slices: Slices, about: readonly string[]): Promise<void> {
    const known = about.flatMap(stateKeys).flatMap((state) => this.settings.get(state)?.() ?? []);
    // A state whose settings cannot be had fails at its backup, and must not take the others with it.
    const all = await Promise.all(known.map((settings) => settings.catch(() => ({}))));
    await this.bucket.put(this.prefix + key, whole(slices), strictest(all));
  }

  async remove(key: string): Promise<void> {
    await this.bucket.remove(this.prefix + key);
  }

  open(key: string): StoredState {
    let last: ReadObject | undefined;
    const lastRead = (): ReadObject => {
      if (!last) throw moved();
      return last;
    };
    return {
      key,
      access: PRIVATE,
      read: async () => {
        const object = await this.bucket.get(this.prefix + key);
        if (!object) throw Object.assign(new Error(`no such key: ${key}`), { code: "ENOENT" });
        last = { ...object, settings: this.rememberSettings(key, object.headers) };
        return object.body;
      },
      backUpAs: async (backup, seal) => {
        const { body, settings } = lastRead();
        await this.bucket.put(this.prefix + backup, seal ? whole(seal(() => body)) : body, await settings());
      },
      replace: async (slices) => this.replace(this.prefix + key, lastRead(), whole(slices)),
    };
  }

  private rememberSettings(key: string, headers: HttpResponse["headers"]): () => Promise<ObjectSettings> {
    let asked: Promise<ObjectSettings> | undefined;
    const settings = (): Promise<ObjectSettings> =>
      (asked ??= this.bucket.settingsOf(this.prefix + key, headers));
    this.settings.set(key, settings);
    return settings;
  }

  private async replace(key: string, read: ReadObject, bytes: Uint8Array): Promise<void> {
    const { bucket } = this;
    const [settings, version] = [await read.settings(), read.headers[bucket.versionHeader]?.toString()];
    try {
      if (version && !this.refusesConditions) return await bucket.put(key, bytes, settings, version);
    } catch (error) {
      if (!(error instanceof RefusedRequest && FAILED_CONDITION.includes(error.status))) throw error;
    }
    const now = await bucket.get(key);
    // When the answer to a write is lost, its retry fails the condition.
    if (now?.body.equals(bytes)) return;
    if (!now?.body.equals(read.body)) throw moved();
    // Some servers have no conditional writes, and some refuse a correct ETag. The bytes have not moved,
    // and we hold the lock, which is all that Pulumi itself relies on.
    await bucket.put(key, bytes, await bucket.settingsOf(key, now.headers));
    this.refusesConditions ||= now.headers[bucket.versionHeader] === version;
  }

  /** With keys below `.pulumi/`. */
  private async allPages(start: string, shallow: boolean): Promise<Omit<Page, "next">> {
    const [objects, folders]: [BlobInfo[], string[]] = [[], []];
    let next: string | undefined;
    do {
      const page = await this.bucket.list(this.prefix + start, shallow, next);
      for (const object of page.objects)
        objects.push({ ...object, key: object.key.slice(this.prefix.length) });
      for (const folder of page.folders) folders.push(folder.slice(this.prefix.length));
      if (next !== undefined && page.next === next) throw new Error("the server's listing repeats a page");
      next = page.next;
    } while (next);
    return { objects, folders };
  }
}

/** For a record that tells of several states: their strongest encryption, and only the readers that all have. */
function strictest(all: readonly ObjectSettings[]): ObjectSettings {
  // One that names a key has more settings than one that does not.
  const strength = ({ encryption = {} }: ObjectSettings): number => Object.keys(encryption).length;
  const { encryption } = all.reduce((best, each) => (strength(each) > strength(best) ? each : best), {});
  const lists = all.flatMap(({ acl }) => (acl ? [acl] : []));
  const acl = lists[0]?.filter(({ entity }) =>
    lists.every((list) => list.some((each) => each.entity === entity)),
  );
  return { encryption, acl };
}

function whole(slices: Slices): Uint8Array {
  return slices.length === 1 ? (slices[0] as Uint8Array) : Buffer.concat(slices);
}
