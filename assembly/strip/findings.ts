// Turns a verdict into a finding: its risks, the host's policy, and the record.

import { AttributeFlag, FindingFlag, Header, Policy, Reason } from "../../src/wasm/abi";
import { Cursor, Fate, DataKind } from "../document/cursor";
import { countInHeader, HEADER, setHeaderWord } from "../memory/header";
import { edits } from "../document/edits";
import { path, savedSteps, savePath } from "../pulumi/path";
import { Reach, reachOf } from "../pulumi/patterns";
import { Attribute } from "../schema/records";
import { sealed } from "../pulumi/ciphertexts";
import { byteAt, lengthOf, Text } from "../memory/text";
import { savedTexts, saveText } from "../memory/copies";
import { Vector } from "../memory/vector";
import { guardStoredState, strips } from "./verdict";

@unmanaged
class Finding {
  urn: Text;
  resource: u32;
  type: u32;
  firstStep: u32;
  stepCount: u32;
  entry: u32;
  reason: Reason;
  flags: FindingFlag;
}

export const findings = changetype<Vector<Finding>>(HEADER + Header.Findings * 4);

/** The resource whose inputs are being walked. */
@unmanaged
class Subject {
  /** 0 outside a state document. */
  urn: Text;
  /** Its copy, once a finding has needed one. */
  savedUrn: Text;
  index: u32;
  type: u32;
  /** JSON arrays of property paths, or 0. */
  ignoreChanges: usize;
  replaceOnChanges: usize;
}

export const subject = changetype<Subject>(memory.data(offsetof<Subject>(), 8));

let policy: Policy = 0;
let vetoes: usize = 0;
let recording = true;

/** Rises with each finding that strips. */
export let stripCount: u32 = 0;

/** While this is off, entries are judged and leave no trace. */
export function setRecording(on: bool): void {
  recording = on;
}

@inline export function isRecording(): bool {
  return recording;
}

/** `vetoList` is 0, or a byte for each finding of an earlier walk: not 0 to leave it in place. */
export function startFindings(newPolicy: Policy, vetoList: usize): void {
  policy = newPolicy;
  vetoes = vetoList;
  findings.length = savedSteps.length = edits.length = sealed.length = 0;
  setHeaderWord(Header.Unknown, 0);
  savedTexts.length = 0;
  subject.urn = subject.savedUrn = 0;
  subject.index = subject.type = 0;
  subject.ignoreChanges = subject.replaceOnChanges = 0;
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
  return (reason == Reason.Live || reason == Reason.BridgeDefault) && !(policy & Policy.ReportAll);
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
  let strip = strips(reason) || (reason == Reason.Changed && mayAdopt(risksOf(attribute, scope)));
  if (strip && subject.urn) {
    const guarded = guardStoredState(cursor, attribute, stored, subject.urn, reason);
    strip = guarded == reason;
    reason = guarded;
  }
  if (!recording) return strip ? Fate.Removed : Fate.Kept;
  if (reason == Reason.Unknown) countInHeader(Header.Unknown);
  if (reason > Reason.Generated && !(policy & Policy.ReportAll)) return Fate.Kept;
  const vetoed = vetoes != 0 && byteAt(vetoes + findings.length) != 0;

  let flags = risksOf(attribute, scope);
  if (strip && !vetoed) {
    flags |= FindingFlag.Stripped;
    stripCount++;
  }
  if (reachOf(subject.ignoreChanges) == Reach.Covers) flags |= FindingFlag.Ignored;
  if (replacesRegardless(cursor, reason, attribute, stored)) flags |= FindingFlag.ReplacesRegardless;
  const firstStep = savePath();
  if (subject.urn && !subject.savedUrn) subject.savedUrn = saveText(subject.urn);
  const finding = findings.push();
  finding.urn = subject.savedUrn;
  finding.resource = subject.index;
  finding.type = subject.type;
  finding.firstStep = firstStep;
  finding.stepCount = path.length;
  finding.entry = entry;
  finding.reason = reason;
  finding.flags = flags;
  return !strip ? Fate.Kept : vetoed ? Fate.Vetoed : Fate.Removed;
}

function risksOf(attribute: Attribute | null, flags: FindingFlag): FindingFlag {
  if (attribute && attribute.has(AttributeFlag.ForceNew)) flags |= FindingFlag.ReplaceRisk;
  if (attribute && attribute.has(AttributeFlag.ForceNewUnknown)) flags |= FindingFlag.ReplaceUnknown;
  if (reachOf(subject.replaceOnChanges) != Reach.None) flags |= FindingFlag.ReplaceRisk;
  return flags & FindingFlag.ReplaceRisk ? flags & ~FindingFlag.ReplaceUnknown : flags;
}

function mayAdopt(risks: FindingFlag): bool {
  const risky = (risks & (FindingFlag.ReplaceRisk | FindingFlag.ReplaceUnknown)) != 0;
  return (policy & Policy.AdoptChanged) != 0 && (!risky || (policy & Policy.AllowReplace) != 0);
}

/** The next Check drops the value anyway, and the provider does not fill the gap. */
function replacesRegardless<C extends Cursor>(
  cursor: C,
  reason: Reason,
  attribute: Attribute | null,
  stored: usize,
): bool {
  if (reason != Reason.DefaultRemoved || !attribute || !stored) return false;
  return (
    attribute.has(AttributeFlag.ForceNew) && !attribute.has(AttributeFlag.Computed) && !isZero(cursor, stored)
  );
}

/** The SDK reads a missing value as its type's zero, and so sees no change when that goes. */
function isZero<C extends Cursor>(cursor: C, at: usize): bool {
  const kind = cursor.kind(at);
  if (kind == DataKind.Bool) return !cursor.isTrue(at);
  return kind == DataKind.Number ? cursor.number(at) == 0 : kind == DataKind.String && !lengthOf(cursor.text(at));
}
