import { type BigIntStats, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { usage } from "../base/errors";
import { readState, type Room } from "../files/read";
import * as write from "../files/write";
import { moved } from "./store";

/** A file on disk, as it was when it was read. */
export class DiskFile {
  private stats: BigIntStats | undefined;

  constructor(readonly path: string) {}

  get access(): write.Access {
    return this.stats?.isFile() ? write.accessOf(this.stats) : write.PRIVATE;
  }

  async read(room: Room): Promise<Uint8Array> {
    const { bytes, stats } = await readState(this.path, room);
    this.stats = stats;
    return bytes;
  }

  /** The bytes in memory may be gone by now. `replace` proves that the file still held the same. */
  async copyTo(path: string): Promise<void> {
    this.checkUnmoved();
    await write.keepFile(path, this.path, this.access);
  }

  async replace(slices: write.Slices, writer: string): Promise<void> {
    const target = realpathSync.native(this.path);
    const temporary = write.temporaryPath(target, writer);
    await write.createFile(temporary, slices, this.access);
    try {
      this.checkUnmoved();
      renameSync(temporary, target);
    } catch (error) {
      rmSync(temporary, { force: true });
      throw error;
    }
    await write.flushFolder(dirname(target));
  }

  /** Removes what a writer that died in `replace` left behind. */
  tidy(writer: string): void {
    rmSync(write.temporaryPath(realpathSync.native(this.path), writer), { force: true });
  }

  private checkUnmoved(): void {
    const then = this.stats;
    if (!then?.isFile()) {
      throw usage("not a regular file, so it cannot be changed in place: use --out");
    }
    const now = statSync(this.path, { bigint: true, throwIfNoEntry: false });
    const same = (["dev", "ino", "size", "mtimeNs", "ctimeNs"] as const).every(
      (key) => now?.[key] === then[key],
    );
    if (!same) throw moved();
  }
}
