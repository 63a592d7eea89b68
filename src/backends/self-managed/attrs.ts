// A state's `.attrs`, in which Pulumi's storage library keeps the state's MD5. One that is cut short
// breaks `pulumi stack ls` for the whole backend, so it is never truncated.

import fs from "node:fs";
import { dirname } from "node:path";
import { parsedOr } from "../../base/json";
import { isRecord } from "../../base/objects";
import { accessOf } from "../../files/access";
import { attempt } from "../../files/calls";
import { digest } from "../../files/crypto";
import { flushData, flushFolder } from "../../files/flush";
import * as write from "../../files/write";

/** A disk writes a sector wholly or not at all. */
const SECTOR_BYTES = 512;
const MD5 = /(?<="md5":")[\w+/]{22}==(?=")/;

/** A new checksum that is ready to be stored, so that a full disk stops both it and the state, or neither. */
interface PendingAttrs {
  /** Calls `rename`, which replaces the state, and changes the checksum with it. */
  commit: (rename: () => void) => Promise<void>;
  release(): void;
}

/** Prepares the checksum of `state` for `work` to commit. If there is no `.attrs`, `work` is given nothing. */
export async function withChecksum(
  path: string,
  state: write.Slices,
  writer: string,
  work: (commit?: PendingAttrs["commit"]) => Promise<void> | undefined,
): Promise<void> {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return work();
  const ownFile = stats.isFile() && stats.nlink === 1 && stats.size <= SECTOR_BYTES;
  const md5 = digest("md5", state).toString("base64");
  const pending = (ownFile ? overwriting(path, md5) : undefined) ?? (await replacing(path, md5, writer));
  try {
    await work(pending.commit);
  } finally {
    pending.release();
  }
}

/** One checksum is as long as another, so writing over it needs no new file. */
function overwriting(path: string, md5: string): PendingAttrs | undefined {
  const fd = attempt(() => fs.openSync(path, "r+"));
  // Another user's file can still be replaced.
  if (fd === undefined) return undefined;
  const release = (): void => fs.closeSync(fd);
  const sector = Buffer.allocUnsafe(SECTOR_BYTES);
  const text = sector.toString("latin1", 0, fs.readSync(fd, sector));
  const old = parse(text) && MD5.exec(text);
  if (!old) return void release();
  return {
    commit(rename) {
      fs.writeSync(fd, md5, old.index);
      try {
        rename();
      } catch (error) {
        fs.writeSync(fd, old[0], old.index);
        throw error;
      }
      // The size is the same, so only the data has to reach the disk.
      return flushData(fd);
    },
    release,
  };
}

/** A damaged one is made anew. */
async function replacing(path: string, md5: string, writer: string): Promise<PendingAttrs> {
  const text = `${JSON.stringify({ ...parse(fs.readFileSync(path, "utf8")), md5 })}\n`;
  const temporary = write.temporaryPath(path, writer);
  await write.createFile(temporary, [Buffer.from(text)], accessOf(fs.realpathSync.native(path)));
  return {
    commit(rename) {
      rename();
      fs.renameSync(temporary, path);
      return flushFolder(dirname(path));
    },
    release: () => write.removeFile(temporary),
  };
}

function parse(text: string): Record<string, unknown> | undefined {
  const attrs = parsedOr(text);
  return isRecord(attrs) ? attrs : undefined;
}
