import {
  ChangeField,
  type ChangeKind,
  CodeField,
  EditField,
  FindingField,
  type HazardCode,
  HazardField,
  Header,
  type Reason,
  StepField,
} from "./abi";
import type { CompiledType } from "./compiled";
import type { CoreMemory, MemorySpan } from "./memory";

/** Keys and array indexes. Secrets add no step. */
export type Steps = (string | number)[];

export interface RawFinding {
  /** The resource's index in its state. */
  resource: number;
  steps: Steps;
  /** The attribute's id in its compiled type, or 0. */
  attribute: number;
  /** The key's place in its `__defaults`. */
  entry: number;
  reason: Reason;
  flags: number;
}

export interface RawHazard extends Pick<RawFinding, "resource" | "steps" | "attribute" | "flags"> {
  code: HazardCode;
  expected: number;
  found: number;
}

export interface RawChange {
  steps: Steps;
  kind: ChangeKind;
  replaces: boolean;
}

/** Gives the compiled type that a resource was walked with, whose names its paths use. */
type TypeOf = (resource: number) => CompiledType | undefined;

export function readFindings(memory: CoreMemory, typeOf: TypeOf): RawFinding[] {
  const { words } = memory;
  const findings: RawFinding[] = [];
  const count = memory.countOf(Header.Findings);
  for (let at = memory.firstWordOf(Header.Findings); findings.length < count; at += FindingField.Words) {
    const resource = words[at + FindingField.Resource] as number;
    findings.push({
      resource,
      steps: readSteps(memory, at + FindingField.FirstStep, typeOf(resource)),
      attribute: attributeAt(memory, at + FindingField.FirstStep),
      entry: words[at + FindingField.Entry] as number,
      reason: words[at + FindingField.Reason] as Reason,
      flags: words[at + FindingField.Flags] as number,
    });
  }
  return findings;
}

export function readHazards(memory: CoreMemory, typeOf: TypeOf): RawHazard[] {
  const { words } = memory;
  const hazards: RawHazard[] = [];
  const count = memory.countOf(Header.Hazards);
  for (let at = memory.firstWordOf(Header.Hazards); hazards.length < count; at += HazardField.Words) {
    const resource = words[at + HazardField.Resource] as number;
    hazards.push({
      resource,
      steps: readSteps(memory, at + HazardField.FirstStep, typeOf(resource)),
      attribute: attributeAt(memory, at + HazardField.FirstStep),
      code: words[at + HazardField.Code] as HazardCode,
      flags: words[at + HazardField.Flags] as number,
      expected: words[at + HazardField.Expected] as number,
      found: words[at + HazardField.Found] as number,
    });
  }
  return hazards;
}

export function readChanges(memory: CoreMemory, type: CompiledType): RawChange[] {
  const changes: RawChange[] = [];
  const count = memory.countOf(Header.Changes);
  for (let at = memory.firstWordOf(Header.Changes); changes.length < count; at += ChangeField.Words) {
    changes.push({
      steps: readSteps(memory, at + ChangeField.FirstStep, type),
      kind: memory.word(at + ChangeField.Kind),
      replaces: memory.word(at + ChangeField.Replaces) !== 0,
    });
  }
  return changes;
}

export function readCodes(memory: CoreMemory): (number | null)[] {
  const count = memory.countOf(Header.Codes);
  const codes: (number | null)[] = [];
  for (let at = memory.firstWordOf(Header.Codes); codes.length < count; at += CodeField.Words) {
    codes.push(memory.word(at + CodeField.Known) ? memory.word(at + CodeField.Code) : null);
  }
  return codes;
}

/** The start and the end of each edit, as offsets into a JSON input, where edits only remove. */
export function readEdits(memory: CoreMemory, input: MemorySpan): number[] {
  const edits: number[] = [];
  const first = memory.firstWordOf(Header.Edits);
  const end = first + memory.countOf(Header.Edits) * EditField.Words;
  for (let at = first; at < end; at += EditField.Words) {
    edits.push(memory.word(at + EditField.Start) - input.at, memory.word(at + EditField.End) - input.at);
  }
  return edits;
}

/** `place` is the index of a record's FirstStep, which its StepCount follows. */
function readSteps(memory: CoreMemory, place: number, type: CompiledType | undefined): Steps {
  const { words } = memory;
  const steps: Steps = [];
  const count = words[place + 1] as number;
  let at = memory.firstWordOf(Header.Steps) + (words[place] as number) * StepField.Words;
  for (; steps.length < count; at += StepField.Words) {
    const length = words[at + StepField.Length] as number;
    const key = words[at + StepField.Key] as number;
    const attribute = words[at + StepField.Attribute] as number;
    if (attribute && type) steps.push((type.names[attribute] ??= memory.text(key, length)));
    else steps.push(key ? memory.text(key, length) : length);
  }
  return steps;
}

/** The id of the attribute that a path ends in, or 0. */
function attributeAt(memory: CoreMemory, place: number): number {
  const count = memory.word(place + 1);
  const last = memory.firstWordOf(Header.Steps) + (memory.word(place) + count - 1) * StepField.Words;
  return count && memory.word(last + StepField.Attribute);
}
