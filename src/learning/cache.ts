// What was learnt from plugins, kept between runs. A file is named by a hash of all that it was made from,
// and appears by a rename. So parallel jobs need no lock: at worst, two of them learn the same thing.

import { createHash } from "node:crypto";
import { createReadStream, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { messageOf } from "../base/errors";
import { homeFolder } from "../base/home";
import { packageVersion } from "../base/package";
import { sha256 } from "../files/crypto";
import { writeResult } from "../files/write";
import { filesOfPlugin } from "./files";

/** Part of every hash, so that a file of another format is never opened. */
const FORMAT = 3;

export class Cache {
  private readonly folder = homeFolder("learnt");
  private isWritable = true;

  constructor(private readonly warn: (message: string) => void) {}

  /** `label` starts the file's name, and a hash of `madeFrom` ends it. */
  entry<T>(label: string, madeFrom: unknown): { kept: T | undefined; keep: (value: T) => Promise<void> } {
    const key = sha256([Buffer.from(JSON.stringify([FORMAT, packageVersion(), madeFrom]))]).slice(0, 32);
    const path = join(this.folder, `${label}-${key}.json.gz`);
    return { kept: read<T>(path), keep: (value) => this.write(path, value) };
  }

  /**
   * A hash of the contents of a plugin's files, since CI installs the same plugin anew for each job. They can come
   * to 800 MB, so the hash is itself kept for as long as their sizes and times stay the same.
   */
  async digestOf(program: string): Promise<string> {
    const files = [...filesOfPlugin(program)];
    const stamps = files.map(([path, { size, mtimeMs, ctimeMs, ino }]) => [
      path,
      size,
      mtimeMs,
      ctimeMs,
      ino,
    ]);
    const { kept, keep } = this.entry<string>("digest", stamps);
    if (kept) return kept;
    const hash = createHash("sha256");
    for (const [path, { size }] of files) {
      hash.update(JSON.stringify([relative(dirname(program), path), size]));
      for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
    }
    const digest = hash.digest("hex");
    await keep(digest);
    return digest;
  }

  private async write(path: string, value: unknown): Promise<void> {
    if (!this.isWritable) return;
    try {
      await writeResult(path, [gzipSync(JSON.stringify(value), { level: 1 })]);
    } catch (error) {
      this.isWritable = false;
      const advice = "Set DESTALE_HOME to a folder that can be written";
      this.warn(`what is learnt cannot be kept in ${this.folder}: ${messageOf(error)}. ${advice}`);
    }
  }
}

/** A file that is absent or damaged is simply made again. */
function read<T>(path: string): T | undefined {
  try {
    return JSON.parse(gunzipSync(readFileSync(path)).toString()) as T;
  } catch {
    return undefined;
  }
}
