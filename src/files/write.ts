// Files that are wholly old or wholly new, whenever the process or the machine stops.

import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { hasCode } from "../base/errors";

export type Slices = readonly Uint8Array[];

/** Who may read a file. A copy of a state gets the state's. */
export interface Access {
  mode: number;
  uid?: number;
  gid?: number;
}

export const PRIVATE: Access = { mode: 0o600 };

/** The most buffers that one `writev` takes. */
const IOV_MAX = 1024;

export const flush = promisify(fs.fsync);

export function accessOf({ mode, uid, gid }: fs.BigIntStats): Access {
  return { mode: Number(mode) & 0o7777, uid: Number(uid), gid: Number(gid) };
}

export function writeAll(fd: number, slices: Slices): void {
  for (let first = 0; first < slices.length; first += IOV_MAX) {
    const batch = slices.slice(first, first + IOV_MAX);
    let written = fs.writevSync(fd, batch);
    // A short write hides its cause, which writing the rest brings out.
    for (const slice of batch) {
      while (written < slice.length) written += fs.writeSync(fd, slice, written);
      written -= slice.length;
    }
  }
}

/** Hidden, and with an ending that neither Pulumi nor destale takes for a state. */
export function temporaryPath(path: string, writer: string): string {
  return join(dirname(path), `.${basename(path).slice(0, 200)}.${writer}.tmp`);
}

/** Makes a new file, or leaves none. Nobody else can read it until it has its owner. */
export async function createFile(
  path: string,
  slices: Slices,
  access: Access,
  durable = true,
): Promise<void> {
  await finish(path, fs.openSync(path, "wx", PRIVATE.mode), access, durable, slices);
}

/** A durable file that has its name only once it is whole. The content is bytes, or a file to copy. */
export async function keepFile(path: string, content: Slices | string, access: Access): Promise<void> {
  const temporary = unfinishedPath(path);
  fs.rmSync(temporary, { force: true });
  if (typeof content === "string") {
    fs.copyFileSync(content, temporary, fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE);
    // Windows flushes only a file that is open for writing.
    await finish(
      temporary,
      fs.openSync(temporary, process.platform === "win32" ? "r+" : "r"),
      access,
      true,
      [],
    );
  } else {
    await createFile(temporary, content, access);
  }
  fs.renameSync(temporary, path);
  await flushFolder(dirname(path));
}

export function unfinishedPath(path: string): string {
  return `${path}.tmp`;
}

/** Writes a result such as a report or a copy. It appears whole or not at all, but is not flushed. */
export async function writeResult(path: string, slices: Slices, access?: Access): Promise<void> {
  const existing = fs.statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) {
    const fd = fs.openSync(path, "w");
    try {
      return writeAll(fd, slices);
    } finally {
      fs.closeSync(fd);
    }
  }
  const target = existing ? fs.realpathSync(path) : path;
  fs.mkdirSync(dirname(target), { recursive: true });
  const temporary = temporaryPath(target, Math.random().toString(36).slice(2));
  await finish(temporary, fs.openSync(temporary, "wx", access && PRIVATE.mode), access, false, slices);
  try {
    fs.renameSync(temporary, target);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

export async function writeStandardOutput(slices: Slices): Promise<void> {
  const stats = fs.fstatSync(1);
  // Node's own stream for a file drops the rest of a short write.
  if (!stats.isFIFO() && !stats.isSocket() && !process.stdout.isTTY) return writeAll(1, slices);
  await new Promise<void>((resolve, reject) => {
    process.stdout.cork();
    for (const slice of slices) process.stdout.write(slice);
    process.stdout.write("", (error) => (error ? reject(error) : resolve()));
    process.stdout.uncork();
  });
}

/** Makes a folder and its missing parents, durably. */
export async function makeFolder(path: string, access: Access): Promise<void> {
  if (fs.existsSync(path)) return;
  await makeFolder(dirname(path), access);
  if (fs.mkdirSync(path, { recursive: true, mode: 0o700 }) === undefined) return;
  if (process.platform !== "win32") {
    const fd = fs.openSync(path, "r");
    try {
      grant(fd, access);
    } finally {
      fs.closeSync(fd);
    }
  }
  await flushFolder(dirname(path));
}

export async function flushFolder(path: string): Promise<void> {
  if (process.platform === "win32") return;
  const fd = fs.openSync(path, "r");
  try {
    await flush(fd);
  } catch (error) {
    // Some network file systems cannot flush a folder.
    if (!hasCode(error, "EINVAL", "ENOTSUP")) throw error;
  } finally {
    fs.closeSync(fd);
  }
}

async function finish(
  path: string,
  fd: number,
  access: Access | undefined,
  durable: boolean,
  slices: Slices,
) {
  try {
    try {
      writeAll(fd, slices);
      if (access) grant(fd, access);
      if (durable) await flush(fd);
    } finally {
      fs.closeSync(fd);
    }
  } catch (error) {
    fs.rmSync(path, { force: true });
    throw error;
  }
}

function grant(fd: number, { mode, uid, gid }: Access): void {
  // Only root may give a file away. Anyone may pass it to a group of their own.
  for (const owner of uid === undefined || gid === undefined ? [] : [uid, -1]) {
    try {
      fs.fchownSync(fd, owner, gid ?? -1);
      break;
    } catch (error) {
      if (!hasCode(error, "EPERM", "EINVAL", "ENOTSUP")) throw error;
    }
  }
  fs.fchmodSync(fd, mode);
}
