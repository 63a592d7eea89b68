// Who may read a file. Whatever holds a state's bytes must not be open to anyone whom the state was not.

import fs from "node:fs";
import { dirname } from "node:path";
import type * as Xattr from "@napi-rs/xattr";
import { DestaleError, hasCode } from "../base/errors";
import { remembered } from "../base/remembered";

export interface Access {
  mode: number;
  uid?: number;
  gid?: number;
  /** With an access control list, the mode's group bits are only a limit on the list's entries. */
  acl?: { name: string; value: Uint8Array };
  /** Fail if the group's readers cannot be kept. Otherwise the new file is closed to them. */
  exact?: boolean;
}

export const PRIVATE: Access = { mode: 0o600 };

const POSIX_ACL = "system.posix_acl_access";
const DEFAULT_ACL = "system.posix_acl_default";
const ACL_NAMES = [POSIX_ACL, "system.nfs4_acl"];
const GROUP_BITS = 0o070;

/** `path` must not itself be a link. */
export function accessOf(path: string, stats: fs.Stats | fs.BigIntStats = fs.statSync(path)): Access {
  const mode = Number(stats.mode) & 0o7777;
  const name = aclNameOf(path, mode);
  const acl = name ? { name, value: readAcl(path, name) } : undefined;
  return { mode, uid: Number(stats.uid), gid: Number(stats.gid), acl };
}

/** Who may pass a folder, as the access of a file that just they may read. */
export function passersOf(folder: Access): Access {
  return { ...folder, mode: (folder.mode & 0o111) << 2 };
}

/** For one file that tells of many: only those may read it who may read them all. */
export function commonAccess(files: readonly Access[]): Access {
  const limits = files.filter(({ mode, acl }) => acl ?? (mode & 0o044) !== 0o044);
  const { uid, gid } = limits[0] ?? files[0] ?? PRIVATE;
  if (limits.length === 0) return { mode: 0o644, uid, gid };
  const oneGroup = limits.every((limit) => !limit.acl && limit.gid === gid && limit.mode & 0o040);
  const oneOwner = limits.every((limit) => limit.uid === uid);
  return { mode: oneGroup ? 0o640 : 0o600, uid: oneOwner ? uid : undefined, gid };
}

/** Opens up a new file or folder, which so far only its maker could read. */
export function grant(fd: number, path: string, access: Access): void {
  const { mode, acl } = keepsGroup(fd, access) ? access : withoutGroup(access);
  // A new file takes over its folder's default list, whose entries the mode would bring to life.
  if (!acl && mayInheritAcl(path, mode) && aclNameOf(path, mode) === POSIX_ACL)
    xattr().removeAttributeSync(path, POSIX_ACL);
  fs.fchmodSync(fd, acl ? mode & ~0o077 : mode);
  if (acl) xattr().setAttributeSync(path, acl.name, acl.value);
}

/** Only root may give a file away. Anyone may pass it to a group of their own. */
function keepsGroup(fd: number, { uid = -1, gid }: Access): boolean {
  if (gid === undefined) return true;
  return [uid, -1].some((owner) => {
    try {
      fs.fchownSync(fd, owner, gid);
      return true;
    } catch (error) {
      if (!hasCode(error, "EPERM", "EINVAL", "ENOTSUP", "ENOSYS")) throw error;
      return fs.fstatSync(fd).gid === gid;
    }
  });
}

/** In another group, both the group and the others get only what both had. */
function withoutGroup({ mode, gid, acl, exact }: Access): Access {
  const both = acl ? 0 : (mode >> 3) & mode & 0o7;
  const narrowed = (mode & 0o700) | (both << 3) | both;
  if (exact && (mode & 0o044) !== (narrowed & 0o044)) {
    const cause = `its group (${gid}) cannot be kept, which would change who may read it`;
    throw new DestaleError("unreadable", `${cause}: run as a member of that group, or as root`);
  }
  return { mode: narrowed };
}

/** Linux heeds a list only when the mode has group bits. */
function heedsAcl(mode: number): boolean {
  return process.platform === "linux" && (mode & GROUP_BITS) !== 0;
}

function aclNameOf(path: string, mode: number): string | undefined {
  return heedsAcl(mode) ? attributesOf(path).find((name) => ACL_NAMES.includes(name)) : undefined;
}

const foldersWithDefaults = new Map<string, boolean>();

/** A folder is asked once, however many files are made in it. */
function mayInheritAcl(path: string, mode: number): boolean {
  // With the last slash, a link to a folder is followed.
  const folder = `${dirname(path)}/`;
  return (
    heedsAcl(mode) &&
    remembered(foldersWithDefaults, folder, () => attributesOf(folder).includes(DEFAULT_ACL))
  );
}

function attributesOf(path: string): string[] {
  const library = xattr();
  try {
    return library.listAttributesSync(path);
  } catch (error) {
    // A file system without extended attributes has no lists either.
    if (/not supported|not implemented/i.test(String(error))) return [];
    throw error;
  }
}

function readAcl(path: string, name: string): Uint8Array {
  const value = xattr().getAttributeSync(path, name);
  if (!value) throw new DestaleError("unreadable", `cannot read the access control list of ${path}`);
  return value;
}

let loaded: typeof Xattr | undefined;

/** Node has no call for extended attributes, and a scan needs none. */
function xattr(): typeof Xattr {
  try {
    // eslint-disable-next-line @typescript-eslint/no-require-imports
    return (loaded ??= require("@napi-rs/xattr") as typeof Xattr);
  } catch {
    const advice = "install destale with its optional dependencies, or give the states mode 0600";
    throw new DestaleError("unreadable", `cannot tell who may read it without @napi-rs/xattr: ${advice}`);
  }
}
