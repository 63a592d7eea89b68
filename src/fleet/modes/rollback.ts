import type { Store } from "../../backends/store";
import { DestaleError, messageOf } from "../../base/errors";
import { sha256 } from "../../files/crypto";
import { ownRoom } from "../../files/read";
import { emptyReport } from "../reports";
import { Journal } from "../runs/journal";
import { isUndone } from "../runs/run";
import type { Outcome, RollbackJob, Write } from "../types";
import type { Visit } from "../visit";
import { change, isResultOf, prepare } from "./change";
import type { Mode } from "./mode";

/** Gives each stack back what it held before the run, unless anyone has changed it since. */
export function rollbackMode({ log }: RollbackJob): Mode {
  const journal = new Journal(log);
  return { handle: (visit) => restore(visit, journal) };
}

async function restore(visit: Visit, journal: Journal): Promise<Outcome> {
  const { store, task } = visit;
  const { writes = [], later = [] } = task;
  const unchanged = { report: emptyReport(task.source, "unchanged") };
  await prepare(store, task, journal);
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
    const backup = store.backupAt(migrations.at(-1)?.backup ?? "");
    throw new DestaleError("moved", `${cause}. Its former state is in ${backup}`);
  }
  const first = firstOfChain(last, migrations);
  const slices = [await readBackup(store, first)];
  const report = emptyReport(task.source, "restored");
  return change(visit, journal, { before: hash, backup: first.backup, report, slices, backUp: false });
}

/** A run may have migrated a stack in steps, such as without its passphrase and then with it. */
function firstOfChain(last: Write, migrations: readonly Write[]): Write {
  return migrations
    .slice(0, migrations.indexOf(last))
    .reduceRight((first, write) => ((write.stored ?? write.after) === first.before ? write : first), last);
}

async function readBackup(store: Store, { backup, before }: Write): Promise<Uint8Array> {
  let bytes: Uint8Array;
  try {
    bytes = await store.readBackup(backup);
  } catch (error) {
    throw new DestaleError("unreadable", `its backup ${store.backupAt(backup)}: ${messageOf(error)}`);
  }
  if (sha256([bytes]) === before) return bytes;
  throw new DestaleError("unreadable", `its backup ${store.backupAt(backup)} has been altered`);
}
