// Files that are wholly old or wholly new, whenever the process or the machine stops.

import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Access, accessOf, grant, PRIVATE } from "./access";
import { attempt, withFile } from "./calls";
import { flush, flushFolder, flushPath } from "./flush";

export type Slices = readonly Uint8Array[];

/** Slices that are not in an array are written one by one, and so never held together. */
export function writeAll(fd: number, content: Iterable<Uint8Array>): void {
  if (Array.isArray(content)) writeRest(fd, content, fs.writevSync(fd, content));
  else for (const slice of content) writeAll(fd, [slice]);
}

/** A short write does not say why it stopped. Writing the rest either finishes it or throws the cause. */
export function writeRest(fd: number, slices: Slices, written: number): void {
  for (const slice of slices) {
    while (written < slice.length) written += fs.writeSync(fd, slice, written);
    written -= slice.length;
  }
}

/** Hidden, and with an ending that neither Pulumi nor destale takes for a state. */
export function temporaryPath(path: string, writer: string): string {
  return join(dirname(path), `.${basename(path).slice(0, 200)}.${writer}.tmp`);
}

/** Makes a new file, or leaves none. Nobody else can read it until it has its access. */
export async function createFile(
  path: string,
  slices: Iterable<Uint8Array>,
  access: Access | undefined,
  durable = true,
): Promise<void> {
  const fd = fs.openSync(path, "wx", access && PRIVATE.mode);
  try {
    try {
      writeAll(fd, slices);
      if (access) grant(fd, path, access);
      if (durable) await flush(fd);
    } finally {
      fs.closeSync(fd);
    }
  } catch (error) {
    removeFile(path);
    throw error;
  }
}

/** A durable file that has its name only once it is whole. */
export async function keepFile(path: string, slices: Slices, access: Access): Promise<void> {
  const temporary = unfinishedPath(path);
  removeFile(temporary);
  await createFile(temporary, slices, access);
  fs.renameSync(temporary, path);
  await flushFolder(dirname(path));
}

/**
 * Freeing the old file's blocks is most of such a rename, and may wait for the disk. An open file is freed
 * only when it is closed, which another thread can do. Windows would refuse to replace it.
 */
export function renameOver(path: string, old: string): void {
  if (process.platform === "win32") return fs.renameSync(path, old);
  const fd = fs.openSync(old, "r");
  try {
    fs.renameSync(path, old);
  } finally {
    fs.close(fd, () => undefined);
  }
}

/** Gives a file a second, durable name. False where the system allows no such link. */
export async function keepLink(existing: string, path: string): Promise<boolean> {
  try {
    fs.linkSync(existing, path);
  } catch {
    return false;
  }
  // Whoever wrote the file may not have flushed it.
  await Promise.all([flushPath(path), flushFolder(dirname(path))]);
  return true;
}

export function removeFile(path: string): void {
  attempt(() => fs.unlinkSync(path), "ENOENT", "ENOTDIR");
}

export function removeIfEmpty(folder: string): void {
  attempt(() => fs.rmdirSync(folder), "ENOTEMPTY", "EEXIST", "ENOENT", "ENOTDIR");
}

export function unfinishedPath(path: string): string {
  return `${path}.tmp`;
}

/** Writes a result such as a report or a copy. It appears whole or not at all, but is not flushed. */
export async function writeResult(
  path: string,
  slices: Iterable<Uint8Array>,
  access?: Access,
): Promise<void> {
  const existing = fs.statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) return withFile(path, "w", (fd) => writeAll(fd, slices));
  const target = existing ? fs.realpathSync(path) : path;
  fs.mkdirSync(dirname(target), { recursive: true });
  const temporary = temporaryPath(target, Math.random().toString(36).slice(2));
  await createFile(temporary, slices, access ?? (existing && accessOf(target)), false);
  try {
    fs.renameSync(temporary, target);
  } catch (error) {
    removeFile(temporary);
    throw error;
  }
}

/** Makes a folder and its missing parents, durably. */
export async function makeFolder(path: string, access: Access): Promise<void> {
  if (fs.existsSync(path)) return;
  await makeFolder(dirname(path), access);
  addFolder(path, access);
  await flushFolder(dirname(path));
}

/** Makes one folder, unless it is there already. */
export function addFolder(path: string, access: Access): void {
  if (fs.mkdirSync(path, { recursive: true, mode: 0o700 }) === undefined) return;
  if (process.platform === "win32") return;
  withFile(path, "r", (fd) => grant(fd, path, { ...access, mode: access.mode | 0o700 }));
}
