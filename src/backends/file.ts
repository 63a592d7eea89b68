import { readFileSync, rmSync } from "node:fs";
import { usage } from "../base/errors";
import { readStream } from "../files/read";
import { PRIVATE, unfinishedPath } from "../files/write";
import { DiskFile } from "./disk";
import { BACKUP_FORMAT, type Store } from "./store";

/** An export or a checkpoint that belongs to no backend. Its backups lie beside it. */
export function fileStore(path: string): Store {
  const file = new DiskFile(path);
  return {
    read: (room) => file.read(room),
    get access() {
      return file.access;
    },
    backupPlace: (writer) => `${path}.destale-${BACKUP_FORMAT}-${writer.id}.bak`,
    backUp: (place) => file.copyTo(place),
    readBackup: (place) => Promise.resolve(readFileSync(place)),
    replace: (slices, writer) => file.replace(slices, writer.id),
    tidy(writer, backup) {
      file.tidy(writer);
      rmSync(unfinishedPath(backup), { force: true });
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
  backUp: readOnly,
  readBackup: readOnly,
  replace: readOnly,
};
