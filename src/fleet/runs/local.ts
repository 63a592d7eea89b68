// The runs on this machine: a folder for each, with a file for each process that worked on it.

import { existsSync, fstatSync, readdirSync, readSync } from "node:fs";
import { basename, join } from "node:path";
import { homeFolder } from "../../base/home";
import { withFile } from "../../files/calls";
import { chunksOf, linesOf } from "../../formats/lines";
import { type RunArchive, type End, isEnd, type Log, LOG_ENDING, recordsIn, startOf, WRITER_ID } from "./log";
import { isRunName } from "./run";

/** More than an `End` takes. */
const TAIL_BYTES = 128;

export function localArchive(): RunArchive {
  const label = homeFolder("runs");
  return {
    label,
    names: () => namesIn(label).filter(isRunName),
    logs: (run) =>
      namesIn(join(label, run))
        .filter((file) => WRITER_ID.test(file) && file.endsWith(LOG_ENDING))
        .map((file) => openLog(join(label, run, file))),
  };
}

/** Reads the first record and the last, and the rest only when asked. */
export function openLog(path: string): Log {
  const records = () => recordsIn(linesOf(chunksOf(path)), path);
  const [first] = records();
  return { id: basename(path, LOG_ENDING), start: startOf(first, path), end: endOf(path), records };
}

export function namesIn(folder: string): string[] {
  return existsSync(`${folder}/`) ? readdirSync(folder).sort() : [];
}

function endOf(path: string): End | undefined {
  const tail = Buffer.alloc(TAIL_BYTES);
  const length = withFile(path, "r", (fd) =>
    readSync(fd, tail, 0, TAIL_BYTES, Math.max(0, fstatSync(fd).size - TAIL_BYTES)),
  );
  const [last] = recordsIn(tail.toString("utf8", 0, length).trimEnd().split("\n").slice(1).slice(-1), path);
  return isEnd(last) ? last : undefined;
}
