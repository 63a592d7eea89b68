import type { Store } from "../../backends/store";
import { DestaleError, messageOf } from "../../base/errors";
import { sha256 } from "../../files/crypto";
import { ownRoom } from "../../files/read";
import { change, isResultOf, prepare } from "./change";
import { Journal } from "../runs/journal";
import { emptyReport } from "../reports";
import type { Outcome, RollbackJob, Task, Write } from "../types";
import type { Mode } from "./mode";

export function rollbackMode({ log }: RollbackJob): Mode {
  const journal = new Journal(log);
  return { handle: ({ store, task }) => restore(store, task, journal) };
}

/** Gives a stack back what it held before the run, unless anyone has changed it since. */
async function restore(store: Store, task: Task, journal: Journal): Promise<Outcome> {
  await prepare(store, task, journal);
  const current = await store.read(ownRoom);
  const hash = sha256([current]);
  const writes = task.writes ?? [];
  const migrations = writes.filter(({ command }) => command === "migrate");
  const last = writes.findLast((write) => isResultOf(write, store, current, hash));

  if (last?.command !== "migrate") {
    if (last || migrations.some(({ before }) => before === hash))
      return { report: emptyReport(task.source, "unchanged") };
    const cause = "deployed or edited since the run, and a rollback would lose that";
    throw new DestaleError("moved", `${cause}. Its former state is in ${migrations.at(-1)?.backup}`);
  }
  const { backup, before } = firstOfChain(last, migrations);
  let bytes: Uint8Array;
  try {
    bytes = await store.readBackup(backup);
  } catch (error) {
    throw new DestaleError("unreadable", `its backup ${backup}: ${messageOf(error)}`);
  }
  if (sha256([bytes]) !== before)
    throw new DestaleError("unreadable", `its backup ${backup} has been altered`);
  const report = emptyReport(task.source, "restored");
  await change(store, journal, {
    address: task.address,
    before: hash,
    backup,
    report,
    slices: [bytes],
    backUp: false,
  });
  return { report, wrote: true };
}

/** A run may have migrated a stack in steps, such as without its passphrase and then with it. */
function firstOfChain(last: Write, migrations: readonly Write[]): Write {
  return migrations
    .slice(0, migrations.indexOf(last))
    .reduceRight((first, write) => ((write.stored ?? write.after) === first.before ? write : first), last);
}
