import fs from "node:fs";
import { basename, dirname } from "node:path";
import { messageOf, usage } from "../base/errors";
import { type Access, accessOf, PRIVATE } from "../files/access";
import { BackgroundFile } from "../files/background";
import { flushFolder } from "../files/flush";
import { LARGE_FILE_BYTES, readState, type Room, type Watcher } from "../files/read";
import * as write from "../files/write";
import { moved, type Cleanup, type Seal, type Writer } from "./store";

const SAME_FILE = ["dev", "ino", "size", "mtimeNs", "mode", "uid", "gid"] as const;

/** A file on disk, as it was when it was read. */
export class DiskFile {
  private stats: fs.BigIntStats | undefined;
  private knownTarget: string | undefined;
  private knownAccess: Access | undefined;
  private staged: BackgroundFile | undefined;
  private isLinked = false;

  constructor(readonly path: string) {}

  /** The file itself, where `path` is a symbolic link. */
  get target(): string {
    return (this.knownTarget ??= fs.lstatSync(this.path, { throwIfNoEntry: false })?.isSymbolicLink()
      ? fs.realpathSync.native(this.path)
      : this.path);
  }

  get access(): Access {
    return this.stats?.isFile() ? (this.knownAccess ??= accessOf(this.target, this.stats)) : PRIVATE;
  }

  async read(room: Room, watch?: Watcher): Promise<Uint8Array> {
    const { bytes, stats } = await readState(this.path, room, watch);
    [this.stats, this.knownTarget, this.knownAccess] = [stats, undefined, undefined];
    return bytes;
  }

  /**
   * `replace` never writes into the old file, so a second name for it is a backup that costs no copy and
   * has the very same access. A file that has other names could be edited through them, so it is copied.
   */
  async backUp(path: string, seal?: Seal, narrowed?: Access): Promise<void> {
    const { nlink } = this.checkUnmoved();
    this.isLinked = nlink === 1n && !seal && !narrowed && (await write.keepLink(this.target, path));
    if (this.isLinked) return;
    // The bytes in memory may be gone by now. `replace` proves that the file still held the same.
    const read = (): Uint8Array => fs.readFileSync(this.path);
    await write.keepFile(path, seal?.(read) ?? [read()], narrowed ?? this.access).catch((cause: unknown) => {
      throw new Error(`cannot make its backup: ${messageOf(cause)}`, { cause });
    });
  }

  /** This comes before the run's log names the file, so what a dead writer staged is found by looking. */
  stage(slices: write.Slices, writer: Writer): Cleanup | undefined {
    if (!this.stats?.isFile() || this.stats.size < LARGE_FILE_BYTES) return undefined;
    for (const name of fs.readdirSync(dirname(this.target))) {
      const id = name.split(".").at(-2) ?? "";
      if (name === basename(write.temporaryPath(this.target, id)) && writer.isDead(id)) this.tidy(id);
    }
    const staged = (this.staged = new BackgroundFile(write.temporaryPath(this.target, writer.id), slices));
    return () => staged.close();
  }

  /** `commit` is given the rename to call, for a caller that changes something else in the same moment. */
  async replace(
    slices: write.Slices,
    writer: Writer,
    commit: (rename: () => void) => Promise<void> | void = (rename) => rename(),
  ): Promise<void> {
    const temporary = write.temporaryPath(this.target, writer.id);
    const access = { ...this.access, exact: true };
    await (this.staged?.finish(access) ?? write.createFile(temporary, slices, access));
    const rename = this.isLinked ? fs.renameSync : write.renameOver;
    try {
      this.checkUnmoved();
      await Promise.all([commit(() => rename(temporary, this.target)), flushFolder(dirname(this.target))]);
    } catch (error) {
      write.removeFile(temporary);
      throw error;
    }
  }

  /** Removes what a writer that died in `backUp` or `replace` left behind. */
  tidy(writer: string, backup?: string): void {
    write.removeFile(write.temporaryPath(this.target, writer));
    if (backup) write.removeFile(write.unfinishedPath(backup));
  }

  private checkUnmoved(): fs.BigIntStats {
    const then = this.stats;
    if (!then?.isFile()) {
      throw usage("not a regular file, so it cannot be changed in place: use --out");
    }
    const now = fs.statSync(this.path, { bigint: true, throwIfNoEntry: false });
    if (!now || SAME_FILE.some((key) => now[key] !== then[key])) throw moved();
    // The change time shows an edit that kept the size and the time, but it also moves when a name comes or goes.
    if (now.ctimeNs !== then.ctimeNs && now.nlink === then.nlink) throw moved();
    return now;
  }
}
