import { formatPath } from "../pulumi/property-paths";
import { ChangeKind } from "../wasm/abi";
import type { RawChange } from "../wasm/results";
import type { DiffKind, DiffResult, PropertyDiff } from "./types";

const KINDS: Record<ChangeKind, [inPlace: DiffKind, replacing: DiffKind]> = {
  [ChangeKind.Add]: ["add", "add-replace"],
  [ChangeKind.Delete]: ["delete", "delete-replace"],
  [ChangeKind.Update]: ["update", "update-replace"],
};

export function describeDiff(changes: readonly RawChange[], inputDiff: boolean): DiffResult {
  const replaces = new Set<string>();
  const entries = changes.map((change): [string, PropertyDiff] => {
    if (change.replaces) replaces.add(String(change.steps[0]));
    return [formatPath(change.steps), { kind: KINDS[change.kind][change.replaces ? 1 : 0], inputDiff }];
  });
  return { changes: changes.length > 0, detailedDiff: Object.fromEntries(entries), replaces: [...replaces] };
}
