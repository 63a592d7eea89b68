// Where destale cannot lock, the CLI imports, and an import overwrites whatever is there. So the state is
// checked just before, and the history just after: a deployment that ended in between is put back.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DestaleError, hasCode, messageOf } from "../../base/errors";
import { parsedOr } from "../../base/json";
import { isRecord } from "../../base/objects";
import { PRIVATE } from "../../files/access";
import { keepFile, removeFile, type Slices } from "../../files/write";
import { structMember } from "../../pulumi/member-names";
import { moved, type Writer } from "../store";
import { askPulumi, despiteRateLimit, runPulumi } from "./cli";
import { askCloud } from "./cloud";
import { deploymentIn, likenessOf } from "./documents";
import { ExportedStore } from "./exported";
import { loginFor } from "./surroundings";

/** The ending of a file in a run's folder that holds an `Unchecked`. */
const UNCHECKED_ENDING = ".unchecked-v1.json";

const RECENT_UPDATES = 5;

const UNGUARDED =
  "destale cannot lock this backend, so an import could erase a deployment for good: " +
  "pause deployments, and set DESTALE_DEPLOYMENTS_PAUSED=1";

/** An entry of a stack's history. */
interface Update {
  /** Tells it from the stack's other updates. */
  id: string;
  /** Only Pulumi Cloud numbers updates, and can export the state that each left. */
  version: number | undefined;
  kind: unknown;
  isRunning: boolean;
}

/** An import that was sent. It stays on disk until the history is checked, so that a rerun can do that. */
interface Unchecked {
  /** The id of the update that was the newest before it. */
  after: string | undefined;
  fingerprint: string;
}

export class ImportingStore extends ExportedStore {
  async resume(writer: Writer): Promise<void> {
    const file = this.uncheckedFile(writer);
    if (existsSync(file)) await this.check(JSON.parse(readFileSync(file, "utf8")) as Unchecked, file);
  }

  replace(slices: Slices, writer: Writer): Promise<void> {
    return this.importOver(this.exported, slices, this.uncheckedFile(writer));
  }

  private async importOver(expected: Buffer, slices: Slices, file?: string): Promise<void> {
    const call = this.callOpening(slices, "import");
    const fingerprint = fingerprintOf(slices);
    const sent: Unchecked[] = [];
    const checkedInput = async (): Promise<Slices> => {
      const [newest] = await this.history(1);
      if (newest?.isRunning)
        throw new DestaleError("locked", "an update is in progress: run again when it is done");
      if (!this.canPutBack(newest) && process.env.DESTALE_DEPLOYMENTS_PAUSED !== "1")
        throw new DestaleError("locked", UNGUARDED);
      if (!(await this.export()).equals(expected)) throw moved();
      const unchecked = { after: newest?.id, fingerprint };
      if (file) await keepFile(file, [Buffer.from(JSON.stringify(unchecked))], PRIVATE);
      sent.push(unchecked);
      return slices;
    };
    try {
      await despiteRateLimit(call, () => runPulumi(call, checkedInput));
    } catch (cause) {
      if (sent.length === 0) throw cause;
      // If the backend refused the one attempt because the stack is busy, nothing was written.
      const wasRefused = hasCode(cause, "locked") && messageOf(cause).startsWith("pulumi stack import");
      if (sent.length === 1 && wasRefused) {
        if (file) removeFile(file);
        throw cause;
      }
      // What failed may have been only the CLI's wait for an import that went through. If not, the error
      // loses its code, since `moved` or `locked` would tell the run's log that nothing was written.
      const now = await this.export().catch(() => undefined);
      const wentThrough = now && !now.equals(expected) && fingerprintOf([now]) === fingerprint;
      if (!wentThrough) throw new Error(messageOf(cause), { cause });
    }
    await this.check(sent.at(-1) as Unchecked, file);
  }

  /** Only Pulumi Cloud exports older states. Where the login is not known, its numbered updates tell it. */
  private canPutBack(newest: Update | undefined): boolean {
    const login = loginFor(this.url);
    return login ? /^https?:/i.test(login) : !newest || newest.version !== undefined;
  }

  /** Throws if the import overwrote a deployment. `file` stays for as long as there is something left to do. */
  private async check(unchecked: Unchecked, file: string | undefined): Promise<void> {
    const finish = (): void => void (file && removeFile(file));
    const overwritten = await this.overwrittenBy(unchecked).catch((cause: unknown) => {
      const advice = "run the same command again to check that it overwrote no deployment";
      throw new Error(`the stack's history cannot be read after the import (${messageOf(cause)}): ${advice}`);
    });
    if (!overwritten) return finish();

    const { version } = overwritten;
    const what = "a deployment ended just before the import, which overwrote its state";
    if (!version) {
      const copy = "the stack's newest *.checkpoint.json under .pulumi/history/ in the backend";
      throw new Error(
        `${what}. The CLI cannot read that state here: before you deploy, restore it from ${copy}`,
      );
    }
    const command = `\`pulumi stack export --version ${version}\``;
    let theirs: Buffer;
    try {
      theirs = await this.export(version);
      const now = await this.export();
      if (fingerprintOf([now]) === unchecked.fingerprint) await this.importOver(now, [theirs]);
      else if (fingerprintOf([now]) !== fingerprintOf([theirs])) {
        finish();
        throw new Error("the stack was deployed again since");
      }
    } catch (cause) {
      throw new Error(`${what}, and that could not be put back (${messageOf(cause)}): ${command} gives it`, {
        cause,
      });
    }
    finish();
    const pending = structMember(deploymentIn([theirs]), "pending_operations");
    const advice =
      Array.isArray(pending) && pending.length > 0
        ? `an import drops pending operations, so look at those in ${command} before you deploy`
        : "run again";
    throw new DestaleError("moved", `${what}. That state, version ${version}, was put back: ${advice}`);
  }

  /** The last update that came between the check of the state and the import. */
  private async overwrittenBy({ after, fingerprint }: Unchecked): Promise<Update | undefined> {
    const updates = await this.updatesAfter(after);
    if (updates.length === 0 || (updates.length === 1 && updates[0]?.kind === "import")) return undefined;
    // Oldest first, since a later import such as `pulumi state unprotect` may have the same values.
    for (const [index, { kind, version }] of [...updates.entries()].reverse()) {
      if (kind === "import" && fingerprintOf([await this.export(version)]) === fingerprint)
        return updates[index + 1];
    }
    // A self-managed backend lists no imports. If ours is what it holds, every new update came before it.
    const isOurs = fingerprintOf([await this.export()]) === fingerprint;
    return isOurs ? updates.find(({ isRunning }) => !isRunning) : undefined;
  }

  /** Newest first. */
  private async updatesAfter(id: string | undefined, count = RECENT_UPDATES): Promise<Update[]> {
    const updates = await this.history(count);
    const end = updates.findIndex((update) => update.id === id);
    if (end < 0 && count > 0 && updates.length === count) return this.updatesAfter(id, 0);
    return updates.slice(0, end < 0 ? undefined : end).filter(({ kind }) => kind !== "preview");
  }

  /** The newest updates, newest first. A `count` of 0 asks for all. */
  private async history(count: number): Promise<Update[]> {
    const answer =
      (await askCloud(this.url, this.name, count ? `updates?pageSize=${count}&page=1` : "updates")) ??
      (await askPulumi(this.call("history", "--json", `--page-size=${count}`)));
    const parsed = parsedOr(answer.toString());
    const updates: unknown = isRecord(parsed) ? (parsed.updates ?? []) : parsed;
    if (!Array.isArray(updates)) throw new DestaleError("unreadable", "the stack's history is not a list");
    return updates.filter(isRecord).map(({ version, kind, result, startTime, endTime }) => ({
      id: JSON.stringify(version || [startTime, endTime]),
      version: Number(version) || undefined,
      kind,
      isRunning: result === "in-progress" || result === "not-started",
    }));
  }

  private uncheckedFile(writer: Writer): string {
    return join(writer.folder, this.fileName + UNCHECKED_ENDING);
  }
}

/** An import keeps the manifest's time, and every deployment changes it, even one that changes no value. */
function fingerprintOf(state: Slices): string {
  const deployment = deploymentIn(state);
  const time = structMember(structMember(deployment, "manifest"), "time");
  return `${likenessOf(deployment)} ${Date.parse(String(time))}`;
}
