import fs from "node:fs";
import { promisify } from "node:util";
import { type Access, grant, PRIVATE } from "./access";
import { flush } from "./flush";
import { removeFile, type Slices, writeRest } from "./write";

const writev = promisify(fs.writev);
const { O_WRONLY, O_CREAT, O_EXCL, O_DSYNC } = fs.constants;

/** A new file that another thread writes and flushes, while this one goes on working. */
export class BackgroundFile {
  private readonly fd: number;
  private readonly written: Promise<void>;

  /** The slices must stay as they are until `close`. */
  constructor(
    private readonly path: string,
    slices: Slices,
  ) {
    // With O_DSYNC the write includes the flush, which would otherwise wait until this thread is free to ask.
    this.fd = fs.openSync(path, O_WRONLY | O_CREAT | O_EXCL | O_DSYNC, PRIVATE.mode);
    this.written = writev(this.fd, [...slices]).then(({ bytesWritten }) =>
      writeRest(this.fd, slices, bytesWritten),
    );
    this.written.catch(() => undefined);
  }

  /** Returns once the file is whole, durable and has its access. */
  async finish(access: Access): Promise<void> {
    await this.written;
    grant(this.fd, this.path, access);
    await flush(this.fd);
  }

  /** Removes the file, unless it has been renamed. */
  async close(): Promise<void> {
    await this.written.catch(() => undefined);
    fs.closeSync(this.fd);
    removeFile(this.path);
  }
}
