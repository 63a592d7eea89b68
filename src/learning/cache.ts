// What was learnt from plugins, kept between runs. A file is named by a hash of all that it was made from,
// and appears by a rename. So parallel jobs need no lock: at worst, two of them learn the same thing.

import { createHash } from "node:crypto";
import { createReadStream, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import { messageOf } from "../base/errors";
import { homeFolder } from "../base/home";
import { packageVersion } from "../base/package";
import { sha256 } from "../files/crypto";
import { writeResult } from "../files/write";

const FORMAT = 1;

export class Cache {
  private readonly folder = homeFolder("learnt");
  private isWritable = true;

  constructor(private readonly warn: (message: string) => void) {}

  /** `label` starts the file's name. A result that `isFinal` refuses is used, but not kept. */
  async get<T>(
    label: string,
    madeFrom: unknown,
    make: () => Promise<T>,
    isFinal?: (value: T) => boolean,
  ): Promise<T> {
    const key = sha256([Buffer.from(JSON.stringify([FORMAT, packageVersion(), madeFrom]))]).slice(0, 32);
    const path = join(this.folder, `${label}-${key}.json.gz`);
    const kept = read<T>(path);
    if (kept !== undefined) return kept;
    const value = await make();
    if (this.isWritable && isFinal?.(value) !== false) await this.write(path, value);
    return value;
  }

  /** By content, since CI installs the same plugin anew for each job. Reading one of 800 MB is worth remembering. */
  digestOf(program: string): Promise<string> {
    const { size, mtimeMs, ctimeMs, ino } = statSync(program);
    return this.get("digest", [program, size, mtimeMs, ctimeMs, ino], async () => {
      const hash = createHash("sha256");
      await pipeline(createReadStream(program), hash);
      return hash.digest("hex");
    });
  }

  private async write(path: string, value: unknown): Promise<void> {
    try {
      await writeResult(path, [gzipSync(JSON.stringify({ format: FORMAT, value }), { level: 1 })]);
    } catch (error) {
      this.isWritable = false;
      const advice = "Set DESTALE_HOME to a folder that can be written";
      this.warn(`what is learnt cannot be kept in ${this.folder}: ${messageOf(error)}. ${advice}`);
    }
  }
}

/** A file that is absent, damaged or of another format is simply made again. */
function read<T>(path: string): T | undefined {
  try {
    const { format, value } = JSON.parse(gunzipSync(readFileSync(path)).toString()) as {
      format: unknown;
      value: T;
    };
    return format === FORMAT ? value : undefined;
  } catch {
    return undefined;
  }
}
