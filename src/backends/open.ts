// From a stack's address to its store.

import { sep } from "node:path";
import { usage } from "../base/errors";
import { PRIVATE } from "../files/access";
import { readStream } from "../files/read";
import { SEALED_FORMAT } from "../files/sealed-backup";
import { DiskFile } from "./disk";
import { BackendLocator } from "./inside";
import { BackendStore, openStorage, rootOnDisk } from "./self-managed/store";
import { BACKUP_FORMAT, type Stack, type Store, type Writer } from "./store";

const PULUMIS_FOLDERS = /^(stacks|history|backups|destale)\//;
const locator = new BackendLocator();

export async function openStore({ address, key }: Pick<Stack, "address" | "key">): Promise<Store> {
  switch (address.kind) {
    case "file":
      return new FileStore(address.path);
    case "stdin":
      return standardInput;
    case "backend":
      return new BackendStore(await openStorage(address.url), address.name, key);
    case "pulumi":
      return (await import("./pulumi/store")).openPulumiStore(address.url, address.name);
  }
}

/**
 * The regular file that held a stack when it was listed, for a scan that reads thousands in a loop. Where there
 * is none, or where it has gone since, the stack's store knows what to do.
 */
export function localFileOf({ address, key, size, error }: Stack): string | undefined {
  if (error !== undefined || size === undefined) return undefined;
  if (address.kind === "file") return address.path;
  if (address.kind !== "backend" || !key || !address.url.startsWith("file:")) return undefined;
  return rootOnDisk(address.url) + sep + key;
}

/** An export or a checkpoint that belongs to no backend. Its backups lie beside it. */
class FileStore extends DiskFile implements Store {
  backupPlace(writer: Writer, sealed?: boolean): string {
    // Rewriting a stack's older file would make it the newest, and so the live one.
    if (PULUMIS_FOLDERS.test(locator.locate(this.path)?.key ?? "")) {
      throw usage("it lies in a backend and is not a live state, so it is not changed in place: use --out");
    }
    return `${this.path}.destale-${sealed ? SEALED_FORMAT : BACKUP_FORMAT}-${writer.id}.bak`;
  }
}

const standardInput: Store = {
  read: (room) => readStream(process.stdin, room),
  access: PRIVATE,
  backupPlace: readOnly,
  backUp: readOnly,
  replace: readOnly,
};

function readOnly(): never {
  throw usage("standard input cannot be changed in place");
}
