import { usage } from "../../base/errors";
import type { Report, StackReport } from "../types";

/** `reports` pairs each with its file's name. */
export function mergeReports(reports: readonly [string, Report][]): Report {
  const [firstFile, first] = reports[0] ?? [];
  if (!first) throw usage("no report to merge");
  const stacks = new Map<string, { file: string; stack: StackReport }>();
  for (const [file, report] of reports) {
    if (report.command !== first.command)
      throw usage(`${firstFile} is of a ${first.command}, and ${file} of a ${report.command}`);
    if (report.shard?.count !== first.shard?.count)
      throw usage(`${firstFile} and ${file} are not shards of one split`);
    if (String(report.onlyProviders) !== String(first.onlyProviders))
      throw usage(`${firstFile} and ${file} are limited to different providers`);
    for (const stack of report.stacks) {
      // A plan's stacks have a hash there, which a report must not show.
      Reflect.deleteProperty(stack, "state");
      const other = stacks.get(stack.source)?.file;
      if (other !== undefined) throw usage(`${stack.source} is in both ${other} and ${file}`);
      stacks.set(stack.source, { file, stack });
    }
  }
  const all = reports.map(([, report]) => report);
  const runs = [...new Set(all.flatMap((report) => report.runs ?? []))];
  const count = first.shard?.count ?? 0;
  const present = new Set(all.map(({ shard }) => shard?.index));
  const missing = Array.from({ length: count }, (_, index) => index + 1)
    .filter((index) => !present.has(index))
    .map((index) => `${index}/${count}`);
  const shared = <T>(field: (report: Report) => T): T | undefined =>
    new Set(all.map((report) => JSON.stringify(field(report)))).size === 1 ? field(first) : undefined;
  return {
    format: 1,
    command: first.command,
    time: all
      .flatMap(({ time }) => time ?? [])
      .sort()
      .at(-1),
    destale: [...new Set(all.flatMap(({ destale }) => destale ?? []))].join(", ") || undefined,
    planSha256: shared(({ planSha256 }) => planSha256),
    onlyProviders: first.onlyProviders,
    missingShards: missing.length > 0 ? missing : undefined,
    runs: runs.length > 0 ? runs : undefined,
    schemas: [
      ...new Map(all.flatMap(({ schemas }) => schemas).map((use) => [JSON.stringify(use), use])).values(),
    ],
    remaining: all.reduce((total, { remaining = 0 }) => total + remaining, 0) || undefined,
    stacks: [...stacks.values()].map(({ stack }) => stack).sort((a, b) => (a.source < b.source ? -1 : 1)),
  };
}
