// One report from those of a run's shards and waves.

import { usage } from "../../base/errors";
import type { Report, StackReport } from "../types";

/** `named` pairs each report with its file's name. */
export function mergeReports(named: readonly [string, Report][]): Report {
  const [firstFile, first] = named[0] ?? [];
  if (!first) throw usage("no report to merge");
  // A migration may come in waves, which meet the same stacks and may be split in different ways.
  const waves = first.command === "migrate";
  const oldestFirst = named.toSorted(([, a], [, b]) => instantOf(a) - instantOf(b));
  const stacks = new Map<string, { file: string; stack: StackReport }>();
  for (const [file, report] of oldestFirst) {
    if (report.command !== first.command)
      throw usage(`${firstFile} is of a ${first.command}, and ${file} of a ${report.command}`);
    if (!waves && splitOf(report) !== splitOf(first))
      throw usage(`${firstFile} and ${file} are not shards of one split`);
    if (String(report.onlyProviders) !== String(first.onlyProviders))
      throw usage(`${firstFile} and ${file} are limited to different providers`);
    for (const stack of report.stacks) {
      // A plan's stacks have a hash there, which a report must not show.
      Reflect.deleteProperty(stack, "state");
      const other = stacks.get(stack.source);
      if (other && !waves) throw usage(`${stack.source} is in both ${other.file} and ${file}`);
      if (!other || supersedes(stack, other.stack)) stacks.set(stack.source, { file, stack });
    }
  }

  const reports = oldestFirst.map(([, report]) => report);
  const union = <T>(values: (report: Report) => T | T[] | undefined): T[] | undefined => {
    const all = reports.flatMap((report) => values(report) ?? []);
    return all.length > 0
      ? [...new Map(all.map((value) => [JSON.stringify(value), value])).values()]
      : undefined;
  };
  const plans = new Set(reports.map(({ planSha256 }) => planSha256));
  const unreached = union(({ unreached }) => unreached)?.filter((source) => !stacks.has(source)) ?? [];
  const untouched = new Map(
    reports.flatMap((report) => report.untouched ?? []).map((stack) => [stack.source, stack]),
  );
  for (const source of [...stacks.keys(), ...unreached]) untouched.delete(source);
  return {
    format: 1,
    command: first.command,
    time: reports.at(-1)?.time,
    destale: union(({ destale }) => destale)?.join(", "),
    planSha256: plans.size === 1 ? first.planSha256 : undefined,
    onlyProviders: first.onlyProviders,
    missingShards: missingShards(reports),
    runs: union(({ runs }) => runs),
    schemas: union(({ schemas }) => schemas) ?? [],
    remaining: unreached.length + unnamedRemaining(reports, waves) || undefined,
    unreached: unreached.length > 0 ? unreached : undefined,
    stacks: [...stacks.values()].map(({ stack }) => stack).sort((a, b) => (a.source < b.source ? -1 : 1)),
    untouched: untouched.size > 0 ? [...untouched.values()] : undefined,
  };
}

/** A tool that saves a report again may spell its time in another zone. One without a time is the oldest. */
function instantOf({ time = "" }: Report): number {
  return Date.parse(time) || 0;
}

/** A later wave that finds a stack done, or locked, says less than the wave that migrated it. */
function supersedes(later: StackReport, former: StackReport): boolean {
  const wasMigrated = (former.backup ?? former.out) !== undefined && former.error === undefined;
  return !wasMigrated || !(later.earlier ?? (later.status === "clean" || later.status === "skipped"));
}

/** A report that only counts what it did not reach is outdated by a later wave of the same shard. */
function unnamedRemaining(reports: readonly Report[], waves: boolean): number {
  const latest = new Map(
    reports.map((report, index) => [waves ? JSON.stringify(report.shard) : index, report]),
  );
  return [...latest.values()].reduce(
    (total, { remaining = 0, unreached }) => total + (unreached ? 0 : remaining),
    0,
  );
}

const countOf = (shard: string): number => Number(shard.split("/")[1]);

function splitOf({ shard, missingShards }: Report): number | undefined {
  return shard?.count ?? missingShards?.map(countOf)[0];
}

function missingShards(reports: readonly Report[]): string[] | undefined {
  const shards = reports.flatMap(({ shard }) => shard ?? []);
  const present = new Set(shards.map(({ index, count }) => `${index}/${count}`));
  // A report that was merged before has no shard of its own, and holds all of a split but those that it names.
  const gaps = reports.flatMap(({ missingShards }) => (missingShards ? [missingShards] : []));
  const isHeld = (shard: string): boolean =>
    gaps.some((gap) => !gap.includes(shard) && gap.map(countOf).includes(countOf(shard)));
  const missing = [...new Set([...shards.map(({ count }) => count), ...gaps.flat().map(countOf)])]
    .flatMap((count) => Array.from({ length: count }, (_, index) => `${index + 1}/${count}`))
    .filter((shard) => !present.has(shard) && !isHeld(shard));
  return missing.length > 0 ? missing : undefined;
}
