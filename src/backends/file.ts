import { promises } from "node:fs";
import { usage } from "../base/errors";
import { readStream } from "../files/read";
import { PRIVATE } from "../files/access";
import { SEALED_FORMAT } from "../files/sealed-backup";
import { removeFile, unfinishedPath } from "../files/write";
import { DiskFile } from "./disk";
import { BackendLocator } from "./inside";
import { BACKUP_FORMAT, type Store } from "./store";

const PULUMIS_FOLDERS = /^(stacks|history|backups|destale)\//;
const locator = new BackendLocator();

/** An export or a checkpoint that belongs to no backend. Its backups lie beside it. */
export function fileStore(path: string): Store {
  const file = new DiskFile(path);
  return {
    read: (room, watch) => file.read(room, watch),
    get access() {
      return file.access;
    },
    backupPlace(writer, sealed) {
      // Rewriting a stack's older file would make it the newest, and so the live one.
      if (PULUMIS_FOLDERS.test(locator.locate(path)?.key ?? "")) {
        throw usage("it lies in a backend and is not a live state, so it is not changed in place: use --out");
      }
      return `${path}.destale-${sealed ? SEALED_FORMAT : BACKUP_FORMAT}-${writer.id}.bak`;
    },
    backupAt: (place) => place,
    backUp: (place, seal) => file.backUp(place, seal),
    readBackup: (place) => promises.readFile(place),
    stage: (slices, writer) => file.stage(slices, writer),
    replace: (slices, writer) => file.replace(slices, writer.id),
    tidy(writer, backup) {
      file.tidy(writer);
      removeFile(unfinishedPath(backup));
    },
  };
}

function readOnly(): never {
  throw usage("standard input cannot be changed in place");
}

export const standardInput: Store = {
  read: (room) => readStream(process.stdin, room),
  access: PRIVATE,
  backupPlace: readOnly,
  backupAt: readOnly,
  backUp: readOnly,
  readBackup: readOnly,
  replace: readOnly,
};
