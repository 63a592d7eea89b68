import { DestaleError } from "../../base/errors";
import type { Migration } from "../../engine/migration";
import type { ScanResult, StateFinding } from "../../engine/types";
import type { Draft } from "../steps/step";
import type { Approval } from "../types";

/** Calls off the strips that a plan does not have. Returns whether there were any strips at all. */
export function narrowToPlan(migration: Migration, planned: Approval): boolean {
  const places = new Set(stripsOf(planned.result).map(placeOf));
  const found = stripsOf(migration.result);
  migration.keep(found.filter((strip) => !places.has(placeOf(strip))));
  return found.length > 0;
}

/** Refuses a draft that is not what was planned. Returns what to report. */
export function checkAgainstPlan(
  draft: Draft,
  planned: Approval,
  hash: string,
  wasStale: boolean,
): ScanResult {
  if (hash !== planned.sha256) {
    // Applying a plan twice is no error. A stack that was clean and has gone stale since is one.
    const nothingLeft = stripsOf(planned.result).length > 0 ? !draft.changesAnything : !wasStale;
    const alreadyApplied = nothingLeft && draft.result.sealedBlocks <= planned.result.sealedBlocks;
    if (alreadyApplied) return { ...planned.result, findings: [] };
    throw new DestaleError("moved", "changed since the plan was made, and was left as it is: scan again");
  }
  if (stripsOf(draft.result).length !== stripsOf(planned.result).length) {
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
