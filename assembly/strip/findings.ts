// Turns a verdict into a finding: its risks, the host's policy, and the record.

import { AttributeFlag, HazardCheck, Doubt, FindingFlag, Header, Policy, Reason } from "../../src/wasm/abi";
import { Cursor, Fate, DataKind, isContainer, items } from "../document/cursor";
import { countInHeader, HEADER, setHeaderWord } from "../memory/header";
import { job } from "../memory/job";
import { edits } from "../document/edits";
import { path, savedSteps, savePath } from "../pulumi/path";
import { isIgnoredHere, replacesOnChangeHere } from "../pulumi/patterns";
import { closeSecrets, openSecrets, reveal } from "../pulumi/special-values";
import { Attribute } from "../schema/records";
import { sealed } from "../pulumi/ciphertexts";
import { byteAt, lengthOf } from "../memory/text";
import { Vector } from "../memory/vector";
import { guardStoredState, isPresentDefault, strips } from "./verdict";

@unmanaged
export class Finding {
  resource: u32;
  firstStep: u32;
  stepCount: u32;
  entry: u32;
  reason: Reason;
  flags: FindingFlag;
}

export const findings = changetype<Vector<Finding>>(HEADER + Header.Findings * 4);

export function startFindings(policy: Policy, vetoes: usize): void {
  job.policy = policy;
  job.vetoes = vetoes;
  findings.length = savedSteps.length = edits.length = sealed.length = 0;
  setHeaderWord(Header.Unknown, 0);
}

/** The flags that every finding inside a block attribute inherits. */
@inline export function scopeInside(attribute: Attribute, scope: FindingFlag): FindingFlag {
  // Whether a change inside a forceNew block replaces depends on the provider's SDK.
  if (attribute.has(AttributeFlag.ForceNew)) scope |= FindingFlag.ReplaceUnknown;
  if (!attribute.has(AttributeFlag.Set)) return scope;
  // An edited set element is a new one, so each of its attributes counts as changed.
  if (attribute.has(AttributeFlag.HoldsForceNew)) scope |= FindingFlag.ReplaceRisk;
  if (attribute.has(AttributeFlag.HoldsForceNewUnknown)) scope |= FindingFlag.ReplaceUnknown;
  return scope | FindingFlag.InSet;
}

/** Nearly every entry is one of these, and needs no `conclude`. */
@inline export function leavesNoTrace(reason: Reason): bool {
  return (reason == Reason.Live || reason == Reason.BridgeDefault) && !(job.policy & Policy.ReportAll);
}

/** Records the verdict on the entry at the current path, and returns what becomes of it. */
export function conclude<C extends Cursor>(
  cursor: C,
  reason: Reason,
  attribute: Attribute | null,
  stored: usize,
  entry: u32,
  scope: FindingFlag,
): Fate {
  let flags = risksOf(attribute, scope);
  const isAdopted = reason == Reason.Changed && (job.policy & Policy.AdoptChanged) != 0 && mayRisk(flags);
  let strip = strips(reason) || isAdopted;
  if (strip && job.urn) {
    const guarded = guardStoredState(cursor, attribute, stored, job.urn, reason);
    strip = guarded == reason;
    reason = guarded;
  }
  if (strip && stored && attribute && attribute.has(AttributeFlag.DefaultVaried)) {
    flags |= FindingFlag.DefaultVaried;
    // Once the value is gone from a state, an older provider may fill in another of its defaults.
    strip = !job.urn || mayRisk(flags);
    if (!strip) flags |= FindingFlag.NeedsAllowReplace;
  }
  if (job.muted) return strip ? Fate.Removed : Fate.Kept;
  // The Framework's Check never looks at stored defaults, so one that cannot be judged does no harm there.
  if (reason == Reason.Unknown && !(job.checks & HazardCheck.Framework)) {
    countInHeader(Header.Unknown);
    job.doubts |= Doubt.UnknownEntry;
  }
  if (reason > Reason.Generated && !(job.policy & Policy.ReportAll)) return Fate.Kept;

  const vetoed = isVetoed();
  if (strip && !vetoed) {
    flags |= FindingFlag.Stripped;
    job.stripCount++;
  }
  if (isIgnoredHere()) flags |= FindingFlag.Ignored;
  if (replacesRegardless(cursor, reason, attribute, stored)) flags |= FindingFlag.ReplacesRegardless;
  const isRiskOfItsOwn = (flags & (FindingFlag.ReplaceRisk | FindingFlag.InSet)) == FindingFlag.ReplaceRisk;
  if (strip && isRiskOfItsOwn && changesNothing(cursor, attribute, stored))
    flags |= FindingFlag.ChangesNothing;
  addFinding(entry, reason, flags);
  return !strip ? Fate.Kept : vetoed ? Fate.Vetoed : Fate.Removed;
}

/** Records the `__defaults` at the current path, which lies in a map, and returns whether it goes. */
export function concludeListInMap(): bool {
  const vetoed = isVetoed();
  addFinding(0, Reason.ListInMap, vetoed ? 0 : FindingFlag.Stripped);
  return !vetoed;
}

/** Of the finding that is about to be added. */
function isVetoed(): bool {
  return job.vetoes != 0 && byteAt(job.vetoes + findings.length) != 0;
}

/** Without the value, Terraform plans its present default, or else keeps the value of a computed attribute. */
function changesNothing<C extends Cursor>(cursor: C, attribute: Attribute | null, stored: usize): bool {
  if (!attribute) return false;
  if (attribute.defaultValue) return isPresentDefault(cursor, attribute, stored);
  return attribute.has(AttributeFlag.Computed);
}

function addFinding(entry: u32, reason: Reason, flags: FindingFlag): void {
  const firstStep = savePath();
  const finding = findings.push();
  finding.resource = job.resource;
  finding.firstStep = firstStep;
  finding.stepCount = path.length;
  finding.entry = entry;
  finding.reason = reason;
  finding.flags = flags;
}

/** Whether a change at the current path replaces the resource, or may. `flags` is the scope. */
export function risksOf(attribute: Attribute | null, flags: FindingFlag): FindingFlag {
  if (attribute && attribute.has(AttributeFlag.ForceNew)) flags |= FindingFlag.ReplaceRisk;
  if (attribute && attribute.has(AttributeFlag.ForceNewUnknown)) flags |= FindingFlag.ReplaceUnknown;
  if (replacesOnChangeHere()) flags |= FindingFlag.ReplaceRisk;
  return flags & FindingFlag.ReplaceRisk ? flags & ~FindingFlag.ReplaceUnknown : flags;
}

/** Whether a strip with these risks may go ahead. */
function mayRisk(risks: FindingFlag): bool {
  const mayReplace = (risks & (FindingFlag.ReplaceRisk | FindingFlag.ReplaceUnknown)) != 0;
  return !mayReplace || (job.policy & Policy.AllowReplace) != 0;
}

/** The next Check drops the value anyway, and the provider does not fill the gap. */
function replacesRegardless<C extends Cursor>(
  cursor: C,
  reason: Reason,
  attribute: Attribute | null,
  stored: usize,
): bool {
  if (reason != Reason.DefaultRemoved || !attribute || !stored) return false;
  if (!attribute.has(AttributeFlag.ForceNew) || attribute.has(AttributeFlag.Computed)) return false;
  const depth = openSecrets.length;
  const value = reveal(cursor, stored);
  const isNothing =
    value != 0 && (cursor.kind(value) == DataKind.Null || isZero(cursor, value) || isEmpty(cursor, value));
  closeSecrets(depth);
  return !isNothing;
}

function isEmpty<C extends Cursor>(cursor: C, at: usize): bool {
  if (!isContainer(cursor.kind(at))) return false;
  const first = items.length;
  cursor.read(at);
  const count = items.length - first;
  items.length = first;
  return count == 0;
}

/** The SDK reads a missing value as its type's zero, and so sees no change when that goes. */
export function isZero<C extends Cursor>(cursor: C, at: usize): bool {
  const kind = cursor.kind(at);
  if (kind == DataKind.Bool) return !cursor.isTrue(at);
  return kind == DataKind.Number
    ? cursor.number(at) == 0
    : kind == DataKind.String && !lengthOf(cursor.text(at));
}
