// A backend keeps a copy of what each run did to its stacks, without the findings, so that any machine can
// undo the run. S3 cannot append, so a log is several files, and each begins with the `start` record:
//
//   WRITER.THREAD-PART.jsonl   the `writing` records of some stacks, durable before any of them changes
//   WRITER.end.jsonl           the `End`, and then how each write went. A killed process leaves none

import { basename } from "node:path";
import { threadId } from "node:worker_threads";
import { labelOf } from "../../backends/passwords";
import { RUNS } from "../../backends/self-managed/layout";
import { openStorage } from "../../backends/self-managed/store";
import type { Writer } from "../../backends/store";
import { DestaleError } from "../../base/errors";
import { remembered } from "../../base/remembered";
import { shared } from "../../files/flush";
import { unfinishedPath } from "../../files/write";
import { linesOf } from "../../formats/lines";
import { recordToLine } from "../../formats/log-records";
import { emptyReport } from "../reports";
import type { Intent } from "../types";
import type { RunArchive, End, Log, LogRecord, Settled, Start } from "./log";
import { isEnd, LOG_ENDING, recordsIn, startOf, WRITER_ID } from "./log";
import { isRunName } from "./run";

const RECORD = new RegExp(`(${WRITER_ID.source})[\\w.-]*\\.jsonl$`);
const STACK_NAME = /^(?!\.\.?\/)(?:[\w.-]+\/)?[\w.-]+$/;
const READ_AT_ONCE = 16;

/** One thread's part of a log in one backend. */
export class BackendLog {
  private readonly folder: string;
  private readonly waiting: LogRecord[] = [];
  private parts = 0;
  private readonly putWaiting = shared(() =>
    this.put(`${threadId}-${String(++this.parts).padStart(6, "0")}`, this.waiting.splice(0)),
  );

  constructor(
    private readonly url: string,
    private readonly writer: Writer & { start: Start },
  ) {
    this.folder = `${RUNS}${basename(writer.folder)}/`;
  }

  /** The stacks in flight share one file. */
  intend(intent: Intent): Promise<void> {
    const { source, status } = intent.report;
    this.waiting.push({ event: "writing", ...intent, report: emptyReport(source, status) });
    return this.putWaiting();
  }

  /** Also removes the records that dead writers left unfinished. */
  async finish(end: End, settled: readonly Settled[]): Promise<void> {
    await this.put("end", [end, ...settled]);
    const storage = await openStorage(this.url);
    for (const name of (await storage.names(this.folder)).files) {
      if (name.endsWith(unfinishedPath("")) && this.writer.isDead(WRITER_ID.exec(name)?.[0] ?? ""))
        await storage.remove(this.folder + name);
    }
  }

  private async put(part: string, records: readonly LogRecord[]): Promise<void> {
    // Another backend's name is none of this one's business.
    const start = { ...this.writer.start, backends: undefined };
    const text = [start, ...records].map((record) => `${recordToLine(record)}\n`).join("");
    const about = records.flatMap((record) =>
      "address" in record && "name" in record.address ? record.address.name : [],
    );
    const key = `${this.folder}${this.writer.id}.${part}${LOG_ENDING}`;
    await (await openStorage(this.url)).keep(key, [Buffer.from(text)], about);
  }
}

/** Its records are taken to be of the stacks that are at this URL now, wherever the backend was then. */
export async function backendArchive(url: string): Promise<RunArchive> {
  const storage = await openStorage(url);
  const label = labelOf(url);

  /** `files` are sorted, which puts the end last. */
  async function openLog(run: string, id: string, files: string[]): Promise<Log> {
    const labelled = (file: string): string => `${label}: the record ${run}/${file}`;
    const read = async (file: string): Promise<Iterable<LogRecord>> => {
      const bytes = await storage.get(`${RUNS}${run}/${file}`);
      if (!bytes) throw new DestaleError("unreadable", `the run ${run} has no record ${file}`);
      return recordsIn(linesOf([bytes]), labelled(file));
    };
    const last = files.at(-1) ?? "";
    const [first, second] = await read(last);
    return {
      id,
      start: startOf(first, labelled(last)),
      end: isEnd(second) ? second : undefined,
      async *records() {
        for (let from = 0; from < files.length; from += READ_AT_ONCE) {
          for (const part of await Promise.all(files.slice(from, from + READ_AT_ONCE).map(read)))
            for (const record of part) yield rebased(record, url, labelled(id));
        }
      },
    };
  }

  return {
    label,
    names: async () => (await storage.names(RUNS)).folders.filter(isRunName).sort(),
    async logs(run) {
      const byWriter = new Map<string, string[]>();
      for (const name of (await storage.names(`${RUNS}${run}/`)).files.sort()) {
        const id = RECORD.exec(name)?.[1];
        if (id) remembered(byWriter, id, () => []).push(name);
      }
      return Promise.all([...byWriter].map(([id, files]) => openLog(run, id, files)));
    },
  };
}

export function rebased(record: LogRecord, url: string, file: string): LogRecord {
  if (!("address" in record)) return record;
  const { address } = record;
  if (address.kind !== "backend" || !STACK_NAME.test(String(address.name)))
    throw new DestaleError("unreadable", `${file}: it names something other than a stack of this backend`);
  return { ...record, address: { kind: "backend", url, name: address.name } };
}
