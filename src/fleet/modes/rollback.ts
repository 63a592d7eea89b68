import { promises } from "node:fs";
import type { Backup, Store } from "../../backends/store";
import { DestaleError, messageOf } from "../../base/errors";
import { sha256 } from "../../files/crypto";
import { ownRoom } from "../../files/read";
import { isSealed, openBackup } from "../../files/sealed-backup";
import { emptyReport } from "../reports";
import { Journal } from "../runs/journal";
import { isUndone } from "../runs/run";
import type { Outcome, Write } from "../types";
import type { Visit } from "../visit";
import { change, isResultOf, prepare } from "./change";
import type { StackHandler } from "./mode";

/** Gives each stack back what it held before the run, unless anyone has changed it since. */
export function restorer(log: string): StackHandler {
  const journal = new Journal(log);
  return (visit) => restore(visit, journal);
}

async function restore(visit: Visit, journal: Journal): Promise<Outcome> {
  const { store, task } = visit;
  const { writes = [], later = [] } = task;
  const unchanged = { report: emptyReport(task.source, "unchanged") };
  await prepare(visit, journal);
  // Whatever it holds now is not this run's doing, even if the bytes are the same.
  if (isUndone(writes)) return unchanged;

  const current = await store.read(ownRoom);
  const hash = sha256([current]);
  const theirs = later.findLast(({ write }) => isResultOf(write, store, current, hash));
  if (theirs)
    throw new DestaleError("moved", `the run ${theirs.run} has migrated it since: undo that one first`);
  const migrations = writes.filter(({ command }) => command === "migrate");
  const last = writes.findLast((write) => isResultOf(write, store, current, hash));
  if (last?.command !== "migrate") {
    if (last || migrations.some(({ before }) => before === hash)) return unchanged;
    const cause = "deployed or edited since the run, and a rollback would lose that";
    const backup = findBackup(store, migrations.at(-1)?.backup ?? "");
    throw new DestaleError("moved", `${cause}. ${await whereFormerStateIs(backup)}`);
  }
  const chain = chainEndingIn(last, migrations);
  const slices = [await stateBefore(chain, store, current)];
  const report = emptyReport(task.source, "restored");
  return change(visit, journal, { before: hash, backup: chain[0].backup, report, slices });
}

function findBackup(store: Store, logged: string): Backup {
  return store.findBackup?.(logged) ?? { place: logged, read: () => promises.readFile(logged) };
}

async function whereFormerStateIs(backup: Backup): Promise<string> {
  return (await backup.read().then(isSealed, () => false))
    ? "It showed its secrets, so its backup opens only while it is exactly as the run left it"
    : `Its former state is in ${backup.place}`;
}

/** Writes of which each began with the result of the one before. */
type Chain = [Write, ...Write[]];

/** A run may have migrated a stack in steps, such as without its passphrase and then with it. */
function chainEndingIn(last: Write, migrations: readonly Write[]): Chain {
  const chain: Chain = [last];
  for (const write of migrations.slice(0, migrations.indexOf(last)).reverse())
    if ((write.stored ?? write.after) === chain[0].before) chain.unshift(write);
  return chain;
}

/** A sealed backup opens with what its write made, which is what the next write's backup holds. */
async function stateBefore(
  [{ backup, before }, next, ...rest]: Chain,
  store: Store,
  current: Uint8Array,
): Promise<Uint8Array> {
  const found = findBackup(store, backup);
  const stored = await found.read().catch((error: unknown) => {
    throw new DestaleError("unreadable", `its backup ${found.place}: ${messageOf(error)}`);
  });
  const bytes = isSealed(stored)
    ? openBackup(stored, next ? await stateBefore([next, ...rest], store, current) : current)
    : stored;
  if (bytes && sha256([bytes]) === before) return bytes;
  throw new DestaleError("unreadable", `its backup ${found.place} has been altered`);
}
