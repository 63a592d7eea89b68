// Pulumi's own protocol: look, write a lock file, look again, and give way on any conflict.

import { hostname, userInfo } from "node:os";
import { DestaleError } from "../../base/errors";
import { attempt } from "../../files/calls";
import type { Lock, Cleanup, Writer } from "../store";
import type { BlobStorage } from "./storage";
import { lockFolder } from "./layout";

const OUR_LOCK = /^destale-([\w-]+)\.json$/;

export class StackLock implements Lock {
  private readonly folder: string;
  private hasLooked = false;

  constructor(
    private readonly storage: BlobStorage,
    name: string,
    /** Called under the lock, before a dead writer's lock goes. */
    private readonly repair: (writer: string) => Promise<void>,
  ) {
    this.folder = lockFolder(name);
  }

  /** Writes nothing, unless there is a dead writer's lock to clear. */
  async check(writer: Writer): Promise<void> {
    this.hasLooked = (await this.storage.wasUnlocked?.(this.folder)) ?? false;
    if (this.hasLooked || (await this.deadLocks(writer)).length === 0) return;
    const release = await this.take(writer);
    await release();
  }

  async take(writer: Writer): Promise<Cleanup> {
    const key = this.keyOf(writer.id);
    const release = (): Promise<void> => this.storage.remove(key);
    // The first look only spares others a conflict. The second is what keeps two writers apart.
    if (!this.hasLooked) await this.deadLocks(writer);
    try {
      await this.storage.put(key, Buffer.from(JSON.stringify(holder())));
      for (const dead of await this.deadLocks(writer)) {
        await this.repair(dead);
        await this.storage.remove(this.keyOf(dead));
      }
    } catch (error) {
      // The first error is the one to report. If our lock cannot be removed, the next run clears it.
      await release().catch(() => undefined);
      throw error;
    }
    return release;
  }

  private keyOf(writer: string): string {
    return `${this.folder}destale-${writer}.json`;
  }

  /** The dead writers whose locks are there. Throws if anyone else's is. */
  private async deadLocks(writer: Writer): Promise<string[]> {
    const dead: string[] = [];
    for (const name of (await this.storage.names(this.folder)).files) {
      if (name.endsWith(".attrs")) continue;
      const owner = OUR_LOCK.exec(name)?.[1];
      if (owner === writer.id) continue;
      if (owner === undefined || !writer.isDead(owner)) throw await this.locked(this.folder + name);
      dead.push(owner);
    }
    this.hasLooked = true;
    return dead;
  }

  private async locked(key: string): Promise<DestaleError> {
    let who = "";
    try {
      const text = new TextDecoder().decode(await this.storage.get(key));
      const { username, hostname, pid, timestamp } = JSON.parse(text) as Partial<ReturnType<typeof holder>>;
      if (pid !== undefined) who = ` by ${username}@${hostname} (pid ${pid}) since ${timestamp}`;
    } catch {
      // A half-written lock holds all the same.
    }
    const advice = "run again when that work is done, or use `pulumi cancel` if it has died";
    return new DestaleError("locked", `locked${who}: ${advice}`);
  }
}

let thisHolder: { pid: number; username: string; hostname: string } | undefined;

function holder(): { pid: number; username: string; hostname: string; timestamp: string } {
  // A container's user often has no name.
  thisHolder ??= {
    pid: process.pid,
    username: attempt(() => userInfo())?.username ?? "destale",
    hostname: hostname(),
  };
  return { ...thisHolder, timestamp: new Date().toISOString() };
}
