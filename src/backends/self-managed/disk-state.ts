import fs from "node:fs";
import { dirname, posix } from "node:path";
import { isRecord } from "../../base/objects";
import { type Access, accessOf } from "../../files/access";
import { digest } from "../../files/crypto";
import { flushFolder } from "../../files/flush";
import { ownRoom, type Room } from "../../files/read";
import * as write from "../../files/write";
import { DiskFile } from "../disk";
import type { DiskStorage } from "./disk-storage";
import type { StoredState } from "./storage";

/** A state and its `.attrs`, in which Pulumi's storage library keeps the state's MD5. */
export class DiskState implements StoredState {
  private readonly file: DiskFile;
  private readonly attrs: string;

  constructor(
    private readonly storage: DiskStorage,
    readonly key: string,
  ) {
    this.file = new DiskFile(storage.pathOf(key));
    this.attrs = `${this.file.path}.attrs`;
  }

  get access(): Access {
    return this.file.access;
  }

  read(room: Room): Promise<Uint8Array> {
    return this.file.read(room);
  }

  /** The backup's folders are like the state's. What guards the far end of a link cannot be copied. */
  async backUp(key: string): Promise<void> {
    await this.storage.makeFolder(posix.dirname(key));
    const linked = this.file.target !== this.file.path || this.storage.isInLinkedFolder(this.key);
    await this.file.backUp(this.storage.pathOf(key), linked ? { mode: 0o600 } : undefined);
  }

  replace(slices: write.Slices, writer: string): Promise<void> {
    return this.withAttrs(slices, writer, (commit) => this.file.replace(slices, writer, commit));
  }

  async repair(writer: string, backup: string): Promise<void> {
    this.file.tidy(writer);
    write.removeFile(write.unfinishedPath(this.storage.pathOf(backup)));
    write.removeFile(write.temporaryPath(this.attrs, writer));
    await this.withAttrs([await this.read(ownRoom)], writer, (commit) => {
      commit?.();
      return flushFolder(dirname(this.attrs));
    });
  }

  /** The new `.attrs` is ready before the state changes, so that a full disk stops both or neither. */
  private async withAttrs(
    slices: write.Slices,
    writer: string,
    change: (commit?: () => void) => Promise<void>,
  ): Promise<void> {
    const stats = fs.statSync(this.attrs, { throwIfNoEntry: false });
    if (!stats) return change();
    const attrs = { ...readAttrs(this.attrs), md5: digest("md5", slices).toString("base64") };
    const temporary = write.temporaryPath(this.attrs, writer);
    await write.createFile(
      temporary,
      [Buffer.from(`${JSON.stringify(attrs)}\n`)],
      accessOf(this.attrs, stats),
    );
    try {
      await change(() => fs.renameSync(temporary, this.attrs));
    } catch (error) {
      write.removeFile(temporary);
      throw error;
    }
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
