// A self-managed backend in any object store.

import { PRIVATE } from "../../files/access";
import type { Slices } from "../../files/write";
import { DOT_PULUMI } from "../inside";
import { LOCKS, stateKeys } from "../self-managed/layout";
import type { BlobInfo, BlobStorage, Names, StoredState } from "../self-managed/storage";
import { moved } from "../store";
import { type Bucket, type Page, RefusedRequest, type Settings, type StoredObject } from "./bucket";
import { BucketUrl } from "./url";

const PIECE_BYTES = 2 ** 23;
const LOCK_LISTING_LASTS_MS = 2000;

/** The object is gone, is another version, or is on a server that has no conditional writes. */
const FAILED_CONDITION = [404, 412, 501];
const NO_SUCH_RANGE = 416;

/** Each adapter loads only for its own URLs. */
export async function openObjectStorage(text: string): Promise<BlobStorage> {
  const [scheme, url] = [text.split(":", 1)[0], new BucketUrl(text)];
  const bucket =
    scheme === "gs"
      ? (await import("./gcs")).openGcs(url)
      : scheme === "azblob"
        ? (await import("./azure")).openAzure(url)
        : await (await import("./s3")).openS3(url);
  const folder = url.prefix + DOT_PULUMI;
  return new ObjectStorage(bucket, `${scheme}://${url.bucket}/${folder}`, `${folder}/`);
}

class ObjectStorage implements BlobStorage {
  /** The settings of each state that was read, which the records that tell of it take over. */
  private readonly settings = new Map<string, () => Promise<Settings>>();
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

  async names(folder: string): Promise<Names> {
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
    return (await this.bucket.get(this.prefix + key))?.bytes;
  }

  /** Each piece is a request of its own, so one that breaks off is tried again and the rest is kept. */
  async stream(key: string): Promise<AsyncIterable<Uint8Array> | undefined> {
    const pieceAt = (at: number) => this.bucket.get(this.prefix + key, `bytes=${at}-${at + PIECE_BYTES - 1}`);
    async function* pieces({ bytes, version, headers }: StoredObject): AsyncGenerator<Uint8Array> {
      yield bytes;
      const size = Number(/\/(\d+)$/.exec(headers["content-range"] ?? "")?.[1] ?? 0);
      for (let at = bytes.length; at < size; at += PIECE_BYTES) {
        const piece = await pieceAt(at);
        if (!piece || piece.version !== version) throw moved();
        yield piece.bytes;
      }
    }
    // An empty object has no range to give.
    const first = await pieceAt(0).catch((error: unknown) => {
      if (statusOf(error) !== NO_SUCH_RANGE) throw error;
      return this.bucket.get(this.prefix + key);
    });
    return first && pieces(first);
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

  remove(key: string): Promise<void> {
    return this.bucket.remove(this.prefix + key);
  }

  open(key: string): StoredState {
    let last: { object: StoredObject; settings: () => Promise<Settings> } | undefined;
    const lastRead = (): NonNullable<typeof last> => {
      if (!last) throw moved();
      return last;
    };
    return {
      key,
      access: PRIVATE,
      read: async () => {
        const object = await this.bucket.get(this.prefix + key);
        if (!object) throw Object.assign(new Error(`no such key: ${key}`), { code: "ENOENT" });
        last = { object, settings: this.rememberSettings(key, object.headers) };
        return object.bytes;
      },
      backUpAs: async (place, seal) => {
        const { object, settings } = lastRead();
        await this.bucket.put(
          this.prefix + place,
          seal ? whole(seal(() => object.bytes)) : object.bytes,
          await settings(),
        );
      },
      replace: async (slices) => {
        const { object, settings } = lastRead();
        await this.replace(this.prefix + key, object, await settings(), whole(slices));
      },
    };
  }

  private rememberSettings(key: string, headers: StoredObject["headers"]): () => Promise<Settings> {
    let asked: Promise<Settings> | undefined;
    const settings = (): Promise<Settings> => (asked ??= this.bucket.settingsOf(this.prefix + key, headers));
    this.settings.set(key, settings);
    return settings;
  }

  private async replace(
    key: string,
    read: StoredObject,
    settings: Settings,
    bytes: Uint8Array,
  ): Promise<void> {
    try {
      if (read.version && !this.refusesConditions)
        return await this.bucket.put(key, bytes, settings, read.version);
    } catch (error) {
      if (!FAILED_CONDITION.includes(statusOf(error))) throw error;
    }
    const now = await this.bucket.get(key);
    // When the answer to a write is lost, its retry fails the condition.
    if (now?.bytes.equals(bytes)) return;
    if (!now?.bytes.equals(read.bytes)) throw moved();
    // Some servers have no conditional writes, and some refuse a correct ETag. The bytes have not moved,
    // and we hold the lock, which is all that Pulumi itself relies on.
    await this.bucket.put(key, bytes, await this.bucket.settingsOf(key, now.headers));
    this.refusesConditions ||= now.version === read.version;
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
function strictest(all: readonly Settings[]): Settings {
  // One that names a key has more settings than one that does not.
  const strength = ({ encryption = {} }: Settings): number => Object.keys(encryption).length;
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

function statusOf(error: unknown): number {
  return error instanceof RefusedRequest ? error.status : 0;
}
