// Replacing one state in place, in an order that can be stopped anywhere.

import type { Release, Store, Writer } from "../../backends/store";
import { hasCode, messageOf } from "../../base/errors";
import { sha256 } from "../../files/crypto";
import { ownRoom } from "../../files/read";
import type { Slices } from "../../files/write";
import type { Journal } from "../runs/journal";
import type { Intent, Task, Write } from "../types";

/** Refuses a locked stack, and clears what the run's dead writers left. */
export async function prepare(store: Store, task: Task, writer: Writer): Promise<void> {
  await store.checkUnlocked?.(writer);
  for (const { done, writer: id, backup } of task.writes ?? []) {
    if (!done && store.tidy && writer.isDead(id)) store.tidy(id, backup);
  }
}

/** Whether a state is the one that an earlier write made. */
export function isResultOf(write: Write, store: Store, bytes: Uint8Array, hash: string): boolean {
  if (write.stored !== undefined || !store.likeness) return hash === (write.stored ?? write.after);
  return hash !== write.before && store.likeness([bytes]) === write.likeness;
}

export interface Change extends Omit<Intent, "after" | "likeness"> {
  slices: Slices;
  /** A rollback's `backup` is what it restores. */
  backUp: boolean;
}

/** Once the state is replaced, trouble with the log is only a warning in the change's report. */
export async function change(
  store: Store,
  journal: Journal,
  { slices, backUp, ...given }: Change,
): Promise<void> {
  const intent: Intent = { ...given, after: sha256(slices), likeness: store.likeness?.(slices) };
  const { address, report } = intent;
  const warn = (what: string) => (error: unknown) =>
    void report.warnings.push(`${what}: ${messageOf(error)}`);
  // Before the lock, so that a rollback knows of every stack where one may have been left.
  await journal.append({ event: "writing", ...intent });
  let release: Release | undefined;
  try {
    release = await store.lock?.(journal);
    if (backUp) await store.backUp(intent.backup);
    await store.replace(slices, journal);
  } catch (error) {
    // After any other error, the write may have gone through. The first error says most.
    if (hasCode(error, "moved", "locked"))
      await journal.append({ event: "abandoned", address }).catch(() => undefined);
    await release?.().catch(() => undefined);
    throw error;
  }
  const stored = await storedHash(store, intent).catch(warn("written, but not read back"));
  await journal.append({ event: "written", address, stored }).catch(warn("written"));
  await release?.().catch((error: unknown) => {
    report.status = "failed";
    report.error = `written, but locked until the same command runs again: ${messageOf(error)}`;
  });
}

async function storedHash(store: Store, { likeness }: Intent): Promise<string | undefined> {
  if (!store.likeness) return undefined;
  const stored = await store.read(ownRoom);
  if (store.likeness([stored]) === likeness) return sha256([stored]);
  throw new Error("it holds other values than were imported, so a rollback will refuse it");
}
