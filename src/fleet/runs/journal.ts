// Writes this process's log. A state changes only once the record of that is durable, here and in its backend.

import { constants, existsSync, openSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Writer } from "../../backends/store";
import { messageOf } from "../../base/errors";
import { remembered } from "../../base/remembered";
import { flush, shared } from "../../files/flush";
import { writeAll } from "../../files/write";
import type { Intent } from "../types";
import { recordToLine } from "../../formats/log-records";
import { BackendLog } from "./in-backend";
import { namesIn, openLog } from "./local";
import { LOG_ENDING, type LogRecord, type Start } from "./log";
import { hasEnded } from "./processes";

/** Each thread has one, on the same file. */
export class Journal implements Writer {
  readonly id: string;
  readonly folder: string;
  readonly start: Start;
  private readonly fd: number;
  private readonly flushFile = shared(() => flush(this.fd));
  private readonly backends = new Map<string, BackendLog>();

  /** The file has its `start` record already. */
  constructor(readonly path: string) {
    this.id = basename(path, LOG_ENDING);
    this.folder = dirname(path);
    this.start = openLog(path).start;
    this.fd = openSync(path, constants.O_WRONLY | constants.O_APPEND);
  }

  /** Returns once the record is durable. */
  async intend(intent: Intent): Promise<void> {
    const { address } = intent;
    this.append({ event: "writing", ...intent });
    const copied =
      address.kind === "backend" && this.inBackend(address.url).intend(intent).catch(notInBackend);
    await Promise.all([this.flush(), copied]);
  }

  /** Threads append side by side. The leading line break ends a record that a full disk tore. */
  append(record: LogRecord): void {
    try {
      writeAll(this.fd, [Buffer.from(`\n${recordToLine(record)}`)]);
    } catch (error) {
      this.fail(error);
    }
  }

  flush(): Promise<void> {
    return this.flushFile().catch((error: unknown) => this.fail(error));
  }

  inBackend(url: string): BackendLog {
    return remembered(this.backends, url, () => new BackendLog(url, this));
  }

  isDead(id: string): boolean {
    const runs = dirname(this.folder);
    const log = namesIn(runs)
      .map((run) => join(runs, run, id + LOG_ENDING))
      .find(existsSync);
    return log !== undefined && hasEnded(openLog(log).start);
  }

  private fail(error: unknown): never {
    throw new Error(`cannot write the run's log ${this.path}: ${messageOf(error)}`);
  }
}

function notInBackend(error: unknown): never {
  throw new Error(`cannot write the run's record in the backend: ${messageOf(error)}`);
}
