import fs from "node:fs";
import { dirname } from "node:path";
import { hasCode } from "../../base/errors";
import { isRecord } from "../../base/objects";
import { digest } from "../../files/crypto";
import { ownRoom, type Room } from "../../files/read";
import * as write from "../../files/write";
import { DiskFile } from "../disk";
import type { BlobStorage, BlobInfo, StoredState } from "./storage";

export class DiskStorage implements BlobStorage {
  constructor(readonly root: string) {}

  list(folder: string): Promise<BlobInfo[]> {
    return Promise.resolve(this.entries(this.keysBelow(folder)));
  }

  find(keys: readonly string[]): Promise<BlobInfo[]> {
    return Promise.resolve(this.entries(keys));
  }

  get(key: string): Promise<Uint8Array | undefined> {
    return Promise.resolve(unlessMissing(() => fs.readFileSync(this.pathOf(key))));
  }

  async put(key: string, bytes: Uint8Array): Promise<void> {
    await this.makeFolderFor(key);
    // Whoever deploys must be able to read who holds a lock.
    await write.createFile(this.pathOf(key), [bytes], { mode: 0o644 }, false);
  }

  remove(key: string): Promise<void> {
    return Promise.resolve(fs.rmSync(this.pathOf(key), { force: true }));
  }

  open(key: string): StoredState {
    return new DiskState(this, key);
  }

  pathOf(key: string): string {
    return `${this.root}/${key}`;
  }

  /** New folders are like the backend's own, so that a run as root shuts nobody out. */
  makeFolderFor(key: string): Promise<void> {
    const access = write.accessOf(fs.statSync(this.pathOf(".pulumi"), { bigint: true }));
    return write.makeFolder(dirname(this.pathOf(key)), access);
  }

  private keysBelow(folder: string): string[] {
    const found = unlessMissing(() => fs.readdirSync(this.pathOf(folder), { withFileTypes: true })) ?? [];
    return found.flatMap((entry) => {
      if (entry.isDirectory()) return this.keysBelow(`${folder}${entry.name}/`);
      return entry.name.endsWith(".attrs") ? [] : [folder + entry.name];
    });
  }

  private entries(keys: readonly string[]): BlobInfo[] {
    return keys.flatMap((key) => {
      const stats = fs.statSync(this.pathOf(key), { throwIfNoEntry: false });
      return stats?.isFile() ? [{ key, size: stats.size, modified: stats.mtimeMs }] : [];
    });
  }
}

/** A state and its `.attrs`, in which Pulumi's storage library keeps the state's MD5. */
class DiskState implements StoredState {
  private readonly file: DiskFile;
  private readonly attrs: string;

  constructor(
    private readonly storage: DiskStorage,
    readonly key: string,
  ) {
    this.file = new DiskFile(storage.pathOf(key));
    this.attrs = `${this.file.path}.attrs`;
  }

  get access(): write.Access {
    return this.file.access;
  }

  read(room: Room): Promise<Uint8Array> {
    return this.file.read(room);
  }

  async copyTo(key: string): Promise<void> {
    await this.storage.makeFolderFor(key);
    await this.file.copyTo(this.storage.pathOf(key));
  }

  replace(slices: write.Slices, writer: string): Promise<void> {
    return this.withAttrs(slices, writer, () => this.file.replace(slices, writer));
  }

  async repair(writer: string, backup: string): Promise<void> {
    this.file.tidy(writer);
    fs.rmSync(write.unfinishedPath(this.storage.pathOf(backup)), { force: true });
    fs.rmSync(write.temporaryPath(this.attrs, writer), { force: true });
    await this.withAttrs([await this.read(ownRoom)], writer, () => Promise.resolve());
  }

  /** The new `.attrs` is ready before the state changes, so that a full disk stops both or neither. */
  private async withAttrs(slices: write.Slices, writer: string, change: () => Promise<void>): Promise<void> {
    const stats = fs.statSync(this.attrs, { bigint: true, throwIfNoEntry: false });
    if (!stats) return change();
    const attrs = { ...readAttrs(this.attrs), md5: digest("md5", slices).toString("base64") };
    const temporary = write.temporaryPath(this.attrs, writer);
    await write.createFile(temporary, [Buffer.from(`${JSON.stringify(attrs)}\n`)], write.accessOf(stats));
    try {
      await change();
      fs.renameSync(temporary, this.attrs);
    } finally {
      fs.rmSync(temporary, { force: true });
    }
    await write.flushFolder(dirname(this.attrs));
  }
}

/** A damaged one is made anew. */
function readAttrs(path: string): Record<string, unknown> {
  const text = fs.readFileSync(path, "utf8");
  try {
    const attrs: unknown = JSON.parse(text);
    return isRecord(attrs) ? attrs : {};
  } catch {
    return {};
  }
}

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, "ENOENT")) return undefined;
    throw error;
  }
}
