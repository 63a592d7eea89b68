/* eslint-disable @typescript-eslint/require-await -- The calls block, but their failures must still reach a `.catch`. */

import fs from "node:fs";
import { dirname, posix, sep } from "node:path";
import { hasCode, messageOf } from "../../base/errors";
import { remembered } from "../../base/remembered";
import { type Access, accessOf, commonAccess, passersOf, PRIVATE } from "../../files/access";
import { attempt, withFile } from "../../files/calls";
import { flushFolder } from "../../files/flush";
import * as write from "../../files/write";
import { DiskState } from "./disk-state";
import { counterpartOf, STACKS, stateKeys } from "./layout";
import type { BlobInfo, BlobStorage, FolderEntries, StoredState } from "./storage";

const MAY_BE_MISSING = { throwIfNoEntry: false } as const;

export class DiskStorage implements BlobStorage {
  private readonly folders = new Map<string, { access: Access; linked: boolean }>();
  private readonly guards = new Map<string, Access[]>();
  private readonly madeFolders = new Map<string, Promise<void>>();

  constructor(readonly root: string) {}

  async list(folder: string, wanted: (key: string) => boolean): Promise<BlobInfo[]> {
    const found: BlobInfo[] = [];
    const { files, folders } = this.entries(folder);
    for (const name of files) if (wanted(folder + name)) this.look(folder + name, found);
    for (const key of folders.map((name) => `${folder}${name}/`)) {
      try {
        for (const name of fs.readdirSync(this.pathOf(key)))
          if (wanted(key + name)) this.look(key + name, found);
      } catch (error) {
        const couldHoldSome = !hasCode(error, "ENOENT") && wanted(`${key}any.json`);
        if (couldHoldSome) found.push({ key, size: 0, modified: 0, error: messageOf(error) });
      }
    }
    return found;
  }

  async names(folder: string): Promise<FolderEntries> {
    return this.entries(folder);
  }

  async find(keys: readonly string[]): Promise<BlobInfo[]> {
    const found: BlobInfo[] = [];
    for (const key of keys) this.look(key, found);
    return found;
  }

  async get(key: string): Promise<Uint8Array | undefined> {
    return attempt(() => fs.readFileSync(this.pathOf(key)), "ENOENT");
  }

  async put(key: string, bytes: Uint8Array): Promise<void> {
    const create = (): true =>
      withFile(this.pathOf(key), "wx", (fd) => {
        write.writeAll(fd, [bytes]);
        // Whoever deploys must be able to read who holds a lock.
        fs.fchmodSync(fd, 0o644);
        return true;
      });
    if (attempt(create, "ENOENT")) return;
    this.addFolders(posix.dirname(key));
    create();
  }

  async keep(key: string, slices: write.Slices, about: readonly string[]): Promise<void> {
    await this.makeFolder(posix.dirname(key));
    const guards = about.flatMap((name) => remembered(this.guards, name, () => this.guardsOf(name)));
    await write.keepFile(this.pathOf(key), slices, commonAccess(guards));
  }

  async remove(key: string): Promise<void> {
    write.removeFile(this.pathOf(key));
  }

  removeFolder(key: string): void {
    write.removeIfEmpty(this.pathOf(key));
  }

  open(key: string): StoredState {
    return new DiskState(this, key);
  }

  pathOf(key: string): string {
    return this.root + sep + key;
  }

  /** Makes one of destale's own folders, durably. One that another thread made may not be flushed yet. */
  makeFolder(key: string): Promise<void> {
    if (key === ".") return Promise.resolve();
    let made = this.madeFolders.get(key);
    if (!made) {
      made = this.makeFolder(posix.dirname(key)).then(() => {
        write.addFolder(this.pathOf(key), this.folder(counterpartOf(key)).access);
        return flushFolder(dirname(this.pathOf(key)));
      });
      this.madeFolders.set(key, made);
      made.catch(() => this.madeFolders.delete(key));
    }
    return made;
  }

  /** Whether a link leads to a state's folder, so that folders outside the backend may be what guards it. */
  isInLinkedFolder(key: string): boolean {
    return this.folder(posix.dirname(key)).linked;
  }

  private entries(folder: string): FolderEntries {
    const path = this.pathOf(folder);
    const [files, folders]: [string[], string[]] = [[], []];
    for (const entry of attempt(() => fs.readdirSync(path, { withFileTypes: true }), "ENOENT") ?? []) {
      if (entry.isDirectory()) folders.push(entry.name);
      else if (!entry.isSymbolicLink() || !fs.existsSync(`${path}${entry.name}/`)) files.push(entry.name);
      // Pulumi deploys through a linked folder. One that only renames its neighbour holds nothing new.
      else if (dirname(fs.realpathSync.native(path + entry.name)) !== fs.realpathSync.native(path)) {
        folders.push(entry.name);
      }
    }
    return { files, folders };
  }

  /** Adds a key to `found` if it is a file. */
  private look(key: string, found: BlobInfo[]): void {
    try {
      const stats = fs.statSync(this.pathOf(key), MAY_BE_MISSING);
      if (stats?.isFile()) found.push({ key, size: stats.size, modified: stats.mtimeMs });
    } catch {
      // Such as a link that loops. It fails when it is read, and takes no other stack with it.
      found.push({ key, size: 0, modified: 0 });
    }
  }

  /** New folders are like the backend's own, so that a run as root shuts nobody out. */
  private addFolders(key: string): void {
    if (key === "." || fs.existsSync(this.pathOf(key))) return;
    this.addFolders(posix.dirname(key));
    write.addFolder(this.pathOf(key), this.folder(".").access);
  }

  private folder(key: string): { access: Access; linked: boolean } {
    return remembered(this.folders, key, () => {
      const path = this.pathOf(key);
      const isLink = key !== "." && fs.lstatSync(path).isSymbolicLink();
      const linked = isLink || (key !== "." && this.isInLinkedFolder(key));
      return { access: accessOf(isLink ? fs.realpathSync.native(path) : path), linked };
    });
  }

  /** What keeps readers from a stack, if it is there, beyond `stacks/`. A record's folder is like that already. */
  private guardsOf(name: string): Access[] {
    for (const key of stateKeys(name)) {
      const [path, parent] = [this.pathOf(key), posix.dirname(key)];
      const stats = fs.lstatSync(path, MAY_BE_MISSING);
      if (!stats) continue;
      // What guards the far end of a link is not known.
      if (stats.isSymbolicLink() || this.isInLinkedFolder(key)) return [PRIVATE];
      const state = accessOf(path, stats);
      return `${parent}/` === STACKS ? [state] : [state, passersOf(this.folder(parent).access)];
    }
    return [];
  }
}
