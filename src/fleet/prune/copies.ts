// Finds what destale has left on this machine, beside files and in backends. A file counts only if it has
// a name that destale gives, so nothing else can ever be removed.

import { existsSync, lstatSync, promises } from "node:fs";
import { basename, dirname, join } from "node:path";
import { labelOf } from "../../backends/passwords";
import { BACKUPS, listBackend, RUNS } from "../../backends/self-managed/layout";
import type { BlobStorage } from "../../backends/self-managed/storage";
import { openStorage } from "../../backends/self-managed/store";
import { BACKUP_FORMAT } from "../../backends/store";
import { homeFolder } from "../../base/home";
import { removeIfEmpty } from "../../files/write";
import { namesIn } from "../runs/local";
import { WRITER_ID } from "../runs/log";
import { isRunName } from "../runs/run";

const WRITER = WRITER_ID.source.slice(1);
const IS_WRITER = new RegExp(`^${WRITER}$`);
/** A writer that was killed may have left any of these with `.tmp` after its name. */
const named = (pattern: string): RegExp => new RegExp(`^${pattern}(?:\\.tmp)?$`);
const LOG = named(`(${WRITER})\\.jsonl`);
const UNCHECKED_IMPORT = named(".+\\.[\\da-f]{8}\\.unchecked-v1\\.json");
const EXPORT_BACKUP = named("(.+\\.[\\da-f]{8}\\.json)(?:\\.scratch)?");
const BACKUP_BESIDE = named(`(.+)\\.destale-v[12]-(${WRITER})\\.bak`);
const RECORD_IN_BACKEND = named(`(${WRITER})\\.(?:end|\\d+-\\d+)\\.jsonl`);
const BACKUP_IN_BACKEND = named("((?:[\\w.-]+/)?[\\w.-]+)\\.json(?:\\.gz|\\.zst)?");

export interface Copy {
  /** A `log` is on this machine, and a `record` in a backend. */
  kind: "backup" | "record" | "log";
  place: string;
  bytes: number;
  /** The process that wrote it, and its run. Its place tells at least one of the two. */
  writer?: string;
  run?: string;
  /** For a backup, whether its stack no longer exists. Only a log tells that of an export's backup. */
  isGone?: () => Promise<boolean> | boolean;
  /** Takes along the folders of its writer or run that this leaves empty. */
  remove(): Promise<void>;
}

/** A run's logs, and the backups of its stacks behind the Pulumi CLI, each with the name of its `export`. */
export function copiesOfLocalRun(run: string): (Copy & { export?: string })[] {
  const folder = join(homeFolder("runs"), run);
  const backups = join(folder, `backups-${BACKUP_FORMAT}`);
  const copies: (Copy & { export?: string })[] = [];
  for (const writer of namesIn(backups).filter((name) => IS_WRITER.test(name))) {
    const own = join(backups, writer);
    for (const name of namesIn(own).filter((each) => EXPORT_BACKUP.test(each))) {
      const copy = onDisk("backup", join(own, name), [own, backups, folder]);
      copies.push({ ...copy, run, writer, export: EXPORT_BACKUP.exec(name)?.[1] });
    }
  }
  for (const name of namesIn(folder).filter((each) => LOG.test(each) || UNCHECKED_IMPORT.test(each)))
    copies.push({
      ...onDisk("log", join(folder, name), [backups, folder]),
      run,
      writer: LOG.exec(name)?.[1],
    });
  return copies;
}

/** The backups in one folder, each with the `file` that it is a copy of. */
export function copiesBesideFiles(folder: string): (Copy & { file: string })[] {
  return namesIn(folder).flatMap((name) => {
    const [, original, writer] = BACKUP_BESIDE.exec(name) ?? [];
    if (!original || !lstatSync(join(folder, name)).isFile()) return [];
    const file = join(folder, original);
    return { ...onDisk("backup", join(folder, name), []), writer, file, isGone: () => !existsSync(file) };
  });
}

export async function copiesInBackend(url: string): Promise<Copy[]> {
  const storage = await openStorage(url);
  let live: Promise<Set<string>> | undefined;
  const listLive = async (): Promise<Set<string>> => {
    const stacks = await listBackend(storage, url, labelOf(url));
    const unlisted = stacks.find(({ error }) => error);
    if (unlisted) throw new Error(`${unlisted.source}: ${unlisted.error}`);
    return new Set(stacks.flatMap(({ address }) => ("name" in address ? address.name : [])));
  };
  const copies: Copy[] = [];
  for (const writer of (await storage.names(BACKUPS)).folders.filter((name) => IS_WRITER.test(name))) {
    for (const [stack, file] of await filesIn(storage, `${BACKUPS}${writer}/`, BACKUP_IN_BACKEND)) {
      const isGone = async (): Promise<boolean> => !(await (live ??= listLive())).has(stack);
      copies.push({ kind: "backup", ...file, writer, isGone });
    }
  }
  for (const run of (await storage.names(RUNS)).folders.filter(isRunName)) {
    for (const [writer, file] of await filesIn(storage, `${RUNS}${run}/`, RECORD_IN_BACKEND))
      copies.push({ kind: "record", ...file, run, writer });
  }
  return copies;
}

/** Those whose key, below `folder`, matches `pattern`. Each comes after what the first group matched. */
async function filesIn(storage: BlobStorage, folder: string, pattern: RegExp) {
  const partOf = (key: string): string => pattern.exec(key.slice(folder.length))?.[1] ?? "";
  return (await storage.list(folder, (key) => partOf(key) !== "")).map(({ key, size, error }) => {
    if (error) throw new Error(`${key}: ${error}`);
    const remove = async (): Promise<void> => {
      await storage.remove(key);
      for (const empty of new Set([`${dirname(key)}/`, folder])) storage.removeFolder?.(empty);
    };
    return [partOf(key), { place: `${storage.root}/${key}`, bytes: size, remove }] as const;
  });
}

function onDisk(kind: Copy["kind"], place: string, folders: readonly string[]): Copy {
  const remove = async (): Promise<void> => {
    await promises.rm(place, { force: true, recursive: basename(place).endsWith(".scratch") });
    folders.forEach(removeIfEmpty);
  };
  return { kind, place, bytes: lstatSync(place).size, remove };
}
