// Which of the old copies go, and their removal.

import { hostname } from "node:os";
import { messageOf, usage } from "../../base/errors";
import { byText } from "../../base/order";
import type { Notify } from "../modes/mode";
import { hasEnded } from "../runs/processes";
import type { Run } from "../runs/run";
import type { Copy } from "./copies";
import { PruneScope } from "./scope";
import { type Remains, CopySurvey } from "./survey";

const REMOVED_AT_ONCE = 32;

/** A copy goes only if it meets all that are given. */
export interface Criteria {
  /** In milliseconds. */
  olderThan?: number;
  run?: string[];
  gone?: boolean;
  /** The user will neither finish nor undo the runs that `run` names. */
  giveUp?: boolean;
}

/** A run's remains, with only those of its copies that go. */
export interface RunChoice extends Remains {
  /** When the run was last worked on. */
  time: string | undefined;
  /** Why the run's other copies stay, although they meet the criteria. */
  kept?: string;
}

/** Oldest first. */
export async function chooseCopies(
  targets: readonly string[],
  criteria: Criteria,
  note: Notify,
): Promise<RunChoice[]> {
  const { olderThan, run: names } = criteria;
  const isWanted = (name: string, time: string | undefined): boolean =>
    (names?.includes(name) ?? true) &&
    (olderThan === undefined || time === undefined || Date.parse(time) <= Date.now() - olderThan);
  const survey = new CopySurvey(await PruneScope.of(targets), targets.length > 0, note);
  const all = await survey.take((run) => isWanted(run.name, lastActive(run, [])));
  const missing = names?.find((name) => !all.some((remains) => remains.name === name));
  if (missing !== undefined && olderThan === undefined) {
    const advice =
      targets.length > 0 ? "there" : "on this machine. For a run from another one, name its backend";
    throw usage(`there is nothing of a run ${missing} ${advice}`);
  }
  const choices: RunChoice[] = [];
  for (const remains of all) {
    const time = lastActive(remains.run, remains.copies);
    if (!isWanted(remains.name, time)) continue;
    const failed = (error: unknown) => ({ error: messageOf(error) });
    const decided = remains.error ? undefined : await decide(remains, criteria).catch(failed);
    const choice: RunChoice = { ...remains, time, copies: [], ...decided };
    if (choice.copies.length > 0 || choice.kept || choice.error) choices.push(choice);
  }
  return choices.sort((a, b) => byText(a.time ?? "", b.time ?? ""));
}

async function decide({ run, copies }: Remains, { gone, giveUp }: Criteria): Promise<Partial<RunChoice>> {
  const backups = copies.filter(({ kind }) => kind === "backup");
  const going: Copy[] = [];
  for (const backup of backups) if (!gone || (await backup.isGone?.())) going.push(backup);
  if (gone && going.length === 0) return {};

  const isRunning = run?.logs.some(
    ({ start, end }) => !end && start.hostname === hostname() && !hasEnded(start),
  );
  if (isRunning) return { kept: "it is still running" };
  if (run && run.logs.length > 0 && !run.finished && !giveUp)
    return { kept: `it is unfinished. Finish it or roll it back, or else add --run ${run.name} --give-up` };
  return { copies: going.length === backups.length ? copies : going };
}

/** A backup can be a second name of a much older file, so its age is that of the process that made it. */
function lastActive(run: Run | undefined, copies: readonly Copy[]): string | undefined {
  const writers = [...(run?.logs.map(({ id }) => id) ?? []), ...copies.flatMap(({ writer }) => writer ?? [])];
  const last = writers.sort().at(-1);
  return last?.replace(/^(....)(..)(..)-(..)(..)(..)(...).*/, "$1-$2-$3T$4:$5:$6.$7Z");
}

/**
 * Backups go first, then records, and this machine's logs last, so that whatever a failure leaves can be
 * found again. Records go in the order of their names, so that what is left still shows a finished run.
 */
export async function removeCopies({ copies }: RunChoice): Promise<void> {
  const ofKind = (wanted: Copy["kind"]): Copy[] =>
    copies.filter(({ kind }) => kind === wanted).sort((a, b) => byText(a.place, b.place));
  const backups = ofKind("backup");
  const remove = (copy: Copy): Promise<void> =>
    copy.remove().catch((cause: unknown) => {
      throw new Error(`${copy.place}: ${messageOf(cause)}`, { cause });
    });
  for (let from = 0; from < backups.length; from += REMOVED_AT_ONCE)
    await Promise.all(backups.slice(from, from + REMOVED_AT_ONCE).map(remove));
  for (const record of [...ofKind("record"), ...ofKind("log")]) await remove(record);
}
