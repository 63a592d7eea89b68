import { FindingFlag } from "../../src/wasm/abi";
import { Cursor } from "../document/cursor";
import { findings } from "./findings";
import { failed } from "../memory/header";
import { path, savedSteps } from "../pulumi/path";
import { Attribute } from "../schema/records";
import { lengthOf } from "../memory/text";
import { buildAsItIs, buildStripped } from "../values/build";
import { Variant } from "../values/node";
import { startNodes, takeZeroed } from "../values/pool";

/**
 * For the set at the current path, whose findings run from `firstFinding`: flags the strips in
 * those elements that they make equal to another.
 */
export function flagMerges<C extends Cursor>(
  cursor: C,
  at: usize,
  type: Attribute,
  scope: FindingFlag,
  firstFinding: u32,
): void {
  startNodes();
  const after = buildStripped(cursor, at, type, scope);
  if (failed() || after.variant != Variant.Set || after.content == <u64>after.count) return;
  const before = buildAsItIs(cursor, at, type);
  const merged = takeZeroed(after.count);
  if (failed()) return;
  for (let index: u32 = 0; index < after.count; index++) {
    const twin = after.child(index).twin;
    if (before.child(index).twin != before.child(twin).twin) store<bool>(merged + twin, true);
  }
  for (let index = firstFinding; index < findings.length; index++) {
    const finding = findings.at(index);
    const element = <u32>lengthOf(savedSteps.at(finding.firstStep + path.length).key);
    if (finding.flags & FindingFlag.Stripped && load<bool>(merged + after.child(element).twin)) {
      finding.flags |= FindingFlag.MergesElements;
    }
  }
}
