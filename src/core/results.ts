import {
  ChangeField,
  type ChangeKind,
  CodeField,
  EditField,
  FindingField,
  Header,
  type Reason,
  StepField,
} from "./abi";
import type { CompiledType, CoreMemory, Span } from "./memory";

/** Keys and array indexes. Secrets add no step. */
export type Steps = (string | number)[];

export interface RawFinding {
  resource: number;
  steps: Steps;
  /** The attribute's id in its compiled type, or 0. */
  attribute: number;
  /** The key's place in its `__defaults`. */
  entry: number;
  reason: Reason;
  flags: number;
}

export interface WalkResult {
  findings: RawFinding[];
  /** EditField records, with offsets into the input. */
  edits: Uint32Array;
  unknown: number;
  sealed: number;
}

export interface RawChange {
  steps: Steps;
  kind: ChangeKind;
  replaces: boolean;
}

const NO_EDITS = new Uint32Array(0);

export function readWalkResult(
  memory: CoreMemory,
  input: Span,
  typeOf: (resource: number) => CompiledType | undefined,
): WalkResult {
  const { first, count } = memory.table(Header.Findings);
  const firstStep = memory.table(Header.Steps).first;
  const findings: RawFinding[] = [];
  for (let at = first; findings.length < count; at += FindingField.Words) {
    const resource = memory.word(at + FindingField.Resource);
    const stepsAt = firstStep + memory.word(at + FindingField.FirstStep) * StepField.Words;
    const stepCount = memory.word(at + FindingField.StepCount);
    findings.push({
      resource,
      steps: readSteps(memory, stepsAt, stepCount, typeOf(resource)?.names ?? []),
      attribute: memory.word(stepsAt + (stepCount - 1) * StepField.Words + StepField.Attribute),
      entry: memory.word(at + FindingField.Entry),
      reason: memory.word(at + FindingField.Reason),
      flags: memory.word(at + FindingField.Flags),
    });
  }
  return {
    findings,
    edits: readEdits(memory, input),
    unknown: memory.header(Header.Unknown),
    sealed: memory.table(Header.Sealed).count,
  };
}

export function readChanges(memory: CoreMemory, { names }: CompiledType): RawChange[] {
  const { first, count } = memory.table(Header.Changes);
  const firstStep = memory.table(Header.Steps).first;
  const changes: RawChange[] = [];
  for (let at = first; changes.length < count; at += ChangeField.Words) {
    const stepsAt = firstStep + memory.word(at + ChangeField.FirstStep) * StepField.Words;
    changes.push({
      steps: readSteps(memory, stepsAt, memory.word(at + ChangeField.StepCount), names),
      kind: memory.word(at + ChangeField.Kind),
      replaces: memory.word(at + ChangeField.Replaces) !== 0,
    });
  }
  return changes;
}

export function readCodes(memory: CoreMemory): (number | null)[] {
  const { first, count } = memory.table(Header.Codes);
  const codes: (number | null)[] = [];
  for (let at = first; codes.length < count; at += CodeField.Words) {
    codes.push(memory.word(at + CodeField.Known) ? memory.word(at + CodeField.Code) : null);
  }
  return codes;
}

function readSteps(memory: CoreMemory, at: number, count: number, names: readonly string[]): Steps {
  const steps: Steps = [];
  for (; steps.length < count; at += StepField.Words) {
    const length = memory.word(at + StepField.Length);
    const key = memory.word(at + StepField.Key);
    const attribute = memory.word(at + StepField.Attribute);
    if (key === 0) steps.push(length);
    else steps.push(attribute ? (names[attribute] ?? "") : memory.text(key, length));
  }
  return steps;
}

function readEdits(memory: CoreMemory, input: Span): Uint32Array {
  const { first, count } = memory.table(Header.Edits);
  if (count === 0) return NO_EDITS;
  const edits = memory.words.slice(first, first + count * EditField.Words);
  for (let at = 0; at < edits.length; at += EditField.Words) {
    edits[at + EditField.Start] = memory.word(first + at + EditField.Start) - input.at;
    edits[at + EditField.End] = memory.word(first + at + EditField.End) - input.at;
  }
  return edits;
}
