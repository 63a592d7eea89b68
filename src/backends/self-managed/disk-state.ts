import { posix } from "node:path";
import { ownRoom } from "../../files/read";
import { removeFile, type Slices, temporaryPath } from "../../files/write";
import { DiskFile } from "../disk";
import type { Seal, Writer } from "../store";
import { withChecksum } from "./attrs";
import type { DiskStorage } from "./disk-storage";
import type { StoredState } from "./storage";

/** A state in a backend on disk, with its `.attrs`. */
export class DiskState extends DiskFile implements StoredState {
  private readonly attrs = `${this.path}.attrs`;

  constructor(
    private readonly storage: DiskStorage,
    readonly key: string,
  ) {
    super(storage.pathOf(key));
  }

  /** The backup's folders are like the state's. What guards the far end of a link cannot be copied. */
  async backUpAs(key: string, seal?: Seal): Promise<void> {
    await this.storage.makeFolder(posix.dirname(key));
    const linked = this.target !== this.path || this.storage.isInLinkedFolder(this.key);
    await this.backUp(this.storage.pathOf(key), seal, linked ? { mode: 0o600 } : undefined);
  }

  override replace(slices: Slices, writer: Writer): Promise<void> {
    return withChecksum(this.attrs, slices, writer.id, (commit) => super.replace(slices, writer, commit));
  }

  async repair(writer: string, backup: string): Promise<void> {
    this.tidy(writer, this.storage.pathOf(backup));
    removeFile(temporaryPath(this.attrs, writer));
    await withChecksum(this.attrs, [await this.read(ownRoom)], writer, (commit) => commit?.(() => undefined));
  }
}
