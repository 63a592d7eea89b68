// Replacing one state in place, in an order that can be stopped anywhere.

import type { Cleanup, Seal, Store, Writer } from "../../backends/store";
import { hasCode, messageOf } from "../../base/errors";
import { hashing, sha256 } from "../../files/crypto";
import { ownRoom } from "../../files/read";
import { patchOfWhole, sealBackup } from "../../files/sealed-backup";
import type { Slices } from "../../files/write";
import { errorReport } from "../reports";
import type { Journal } from "../runs/journal";
import type { Settled } from "../runs/log";
import type { Intent, Outcome, Write } from "../types";
import type { Visit } from "../visit";

/** Refuses a locked stack, and clears what the run's dead writers left. */
export async function prepare({ store, task }: Visit, writer: Writer): Promise<void> {
  await store.lock?.check(writer);
  await store.resume?.(writer);
  for (const { done, writer: id, backup } of task.writes ?? []) {
    if (!done && store.tidy && writer.isDead(id)) store.tidy(id, backup);
  }
}

/** Whether a state is the one that an earlier write made. */
export function isResultOf(write: Write, store: Store, bytes: Uint8Array, hash: string): boolean {
  if (write.stored !== undefined || !store.likeness) return hash === (write.stored ?? write.after);
  return hash !== write.before && store.likeness([bytes]) === write.likeness;
}

export interface StateChange extends Pick<Intent, "before" | "backup" | "report"> {
  slices: Slices;
  /**
   * For a state that shows its secrets, of which no second copy may stay. `patch` is what `patchBackTo` gives.
   * Without it the backup holds the whole state.
   */
  sealed?: { patch: Uint8Array | undefined };
}

/** Once the state is replaced, trouble with the log is only a warning in the change's report. */
export async function change(visit: Visit, journal: Journal, given: StateChange): Promise<Outcome> {
  // A large state goes to a hidden file while it is hashed and logged.
  const unstage = visit.store.stage?.(given.slices, journal);
  try {
    return await logAndReplace(visit, journal, given);
  } finally {
    // A hidden file that stays does no harm, and the next migration removes it.
    await unstage?.().catch(() => undefined);
  }
}

async function logAndReplace({ store, task }: Visit, journal: Journal, given: StateChange): Promise<Outcome> {
  const { slices, before, backup, report, sealed } = given;
  const { address, size } = task;
  const likeness = store.likeness?.(slices);
  const hash = hashing("sha256", slices);
  const after = (sealed ? hash.copy() : hash).digest("hex");
  const seal: Seal = (read) => sealBackup(sealed?.patch ? [sealed.patch] : patchOfWhole(read()), hash);
  let release: Cleanup | undefined;
  let doing = "log" as "log" | "lock" | "backup" | "replace";
  try {
    // Before the lock, so that a rollback knows of every stack where one may have been left.
    await journal.intend({ address, size, before, after, likeness, backup, report });
    doing = "lock";
    release = await store.lock?.take(journal);
    doing = "backup";
    // A rollback's `backup` is what it restores.
    if (journal.start.command !== "rollback") await store.backUp(backup, sealed && seal);
    doing = "replace";
    await store.replace(slices, journal);
  } catch (error) {
    // A lock or a write that fails without being refused may have gone through all the same.
    const leftNothing = doing === "log" || doing === "backup" || hasCode(error, "moved", "locked");
    const failed: Outcome = { report: errorReport(task, error), change: "unsettled" };
    try {
      await release?.();
      if (!leftNothing) return failed;
      journal.append({ event: "abandoned", address });
      return { ...failed, change: "abandoned" };
    } catch {
      // The first error says most.
      return failed;
    }
  }
  const warn = (what: string) => (error: unknown) =>
    void report.warnings.push(`${what}: ${messageOf(error)}`);
  const stored = likeness && (await storedHash(store, likeness).catch(warn("written, but not read back")));
  await logWritten(journal, { event: "written", address, stored }).catch(warn("written"));
  await release?.().catch((error: unknown) => {
    report.status = "failed";
    report.error = `written, but locked until the same command runs again: ${messageOf(error)}`;
  });
  return { report, change: "written" };
}

/** A state's hash tells the same as this record, so it waits for the next flush. Only `stored` cannot be had again. */
async function logWritten(journal: Journal, record: Settled & { stored?: string }): Promise<void> {
  journal.append(record);
  if (record.stored !== undefined) await journal.flush();
}

async function storedHash(store: Store, likeness: string): Promise<string> {
  const stored = await store.read(ownRoom);
  if (store.likeness?.([stored]) === likeness) return sha256([stored]);
  throw new Error("it holds other values than were imported, so a rollback will refuse it");
}
