// Where Pulumi keeps what, under `.pulumi/`.

import { DestaleError } from "../../base/errors";
import { BACKUP_FORMAT, type Stack, textSize } from "../store";
import type { BlobStorage, BlobInfo } from "./storage";

const STACKS = ".pulumi/stacks/";
const META = ".pulumi/meta.yaml";
const ENDINGS = [".json", ".json.gz", ".json.zst"];
const STATE_KEY = /^((?:[\w.-]+\/)?[\w.-]+)\.json(?:\.gz|\.zst)?$/;

export function stateKeys(name: string): string[] {
  return ENDINGS.map((ending) => `${STACKS}${name}${ending}`);
}

export function lockFolder(name: string): string {
  return `.pulumi/locks/${name.includes("/") ? "organization/" : ""}${name}/`;
}

export function backupKey(stateKey: string, writer: string): string {
  return `.pulumi/destale/backups-${BACKUP_FORMAT}/${writer}/${stateKey.slice(STACKS.length)}`;
}

/** Of one stack's files the newest is live. On a tie it is zstd, then gzip: the later name. */
export function newer(a: BlobInfo | undefined, b: BlobInfo): BlobInfo {
  return !a || b.modified > a.modified || (b.modified === a.modified && b.key > a.key) ? b : a;
}

/** `label` is what reports call the backend. */
export async function listBackend(storage: BlobStorage, url: string, label: string): Promise<Stack[]> {
  const live = new Map<string, BlobInfo>();
  for (const entry of await storage.list(STACKS)) {
    const name = STATE_KEY.exec(entry.key.slice(STACKS.length))?.[1];
    if (name) live.set(name, newer(live.get(name), entry));
  }
  const version = await layoutVersion(storage);
  const legacy = version === undefined ? [...live.keys()].some((name) => !name.includes("/")) : version === 0;
  return [...live]
    .filter(([name]) => name.includes("/") !== legacy)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, { key, size }]) => ({
      source: `${label}#${name}`,
      address: { kind: "backend", url, name },
      relative: key.slice(STACKS.length),
      size: textSize(key, size),
      key,
    }));
}

async function layoutVersion(storage: BlobStorage): Promise<number | undefined> {
  const meta = await storage.get(META);
  if (!meta) return undefined;
  const version = /^\s*\{?\s*"?version"?\s*:\s*(\d+)/m.exec(new TextDecoder().decode(meta))?.[1];
  if (version === "0" || version === "1") return Number(version);
  const cause = version ? `has the layout version ${version}, and destale knows 0 and 1` : "has no version";
  throw new DestaleError("unknown-version", `${META} ${cause}`);
}
