import { DestaleError } from "../base/errors";
import { readStream, type Room } from "../state/read";
import { PRIVATE } from "../state/write";
import { DiskFile } from "./disk";
import { BACKUP_FORMAT, type Store, type Writer } from "./store";

/** An export or a checkpoint that belongs to no backend. Its backups lie beside it. */
export class FileStore extends DiskFile implements Store {
  backupPlace(writer: Writer): string {
    return `${this.path}.destale-${BACKUP_FORMAT}-${writer.id}.bak`;
  }

  backUp(place: string): Promise<void> {
    return this.copyTo(place);
  }
}

function readOnly(): never {
  throw new DestaleError("usage", "standard input cannot be changed in place");
}

export const standardInput: Store = {
  read: (room: Room) => readStream(process.stdin, room),
  access: PRIVATE,
  backupPlace: readOnly,
  backUp: readOnly,
  replace: readOnly,
};
