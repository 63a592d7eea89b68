import { DestaleError } from "../base/errors";
import type { Migration } from "../engine/migration";
import type { ScanResult, StateFinding } from "../engine/types";
import type { Task } from "./types";

/** Narrows a migration to a plan's strips, or refuses. Returns what to report. */
export function followPlan(
  migration: Migration,
  planned: NonNullable<Task["planned"]>,
  hash: string,
): ScanResult {
  const wanted = stripsOf(planned.result);
  const found = stripsOf(migration.result);
  const places = new Set(wanted.map(placeOf));
  migration.keep(found.filter((strip) => !places.has(placeOf(strip))));
  if (hash !== planned.sha256) {
    // Applying a plan twice is no error. A stack that was clean and has gone stale since is one.
    const nothingLeft = wanted.length > 0 ? !migration.changesAnything : found.length === 0;
    const alreadyApplied = nothingLeft && migration.result.sealedBlocks <= planned.result.sealedBlocks;
    if (alreadyApplied) return { ...planned.result, findings: [] };
    throw new DestaleError("moved", "changed since the plan was made, and was left as it is: scan again");
  }
  if (stripsOf(migration.result).length !== wanted.length) {
    const cause =
      "the plan's strips cannot all be made. If some are in encrypted blocks, set PULUMI_CONFIG_PASSPHRASE";
    throw new DestaleError("invalid-state", cause);
  }
  return planned.result;
}

function stripsOf({ findings }: ScanResult): StateFinding[] {
  return findings.filter(({ verdict }) => verdict === "strip");
}

function placeOf({ urn, path }: StateFinding): string {
  return `${urn}\n${path}`;
}
