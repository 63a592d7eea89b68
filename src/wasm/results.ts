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
import type { CoreMemory, Span } from "./memory";

/** Keys and array indexes. Secrets add no step. */
export type Steps = (string | number)[];

export interface RawFinding {
  /** In a state: the resource's index, its type's, and its URN. */
  resource: number;
  type: number;
  urn: string;
  steps: Steps;
  /** The attribute's id in its compiled type, or 0. */
  attribute: number;
  /** The key's place in its `__defaults`. */
  entry: number;
  reason: Reason;
  flags: number;
}

export interface RawHazard extends Pick<
  RawFinding,
  "resource" | "type" | "urn" | "steps" | "attribute" | "flags"
> {
  code: HazardCode;
  expected: number;
  found: number;
}

export interface RawChange {
  steps: Steps;
  kind: ChangeKind;
  replaces: boolean;
}

/** Where the records of findings or changes lie, with their paths and the texts that those name. */
export interface Tables {
  count: number;
  words: Uint32Array;
  firstRecord: number;
  firstStep: number;
  bytes: Buffer;
  firstText: number;
}

/** The tables in the core's memory, which last until its next call. */
export function tablesOf(
  memory: CoreMemory,
  records: Header.Findings | Header.Hazards | Header.Changes,
): Tables {
  return {
    count: memory.countOf(records),
    words: memory.words,
    firstRecord: memory.firstWordOf(records),
    firstStep: memory.firstWordOf(Header.Steps),
    bytes: memory.bytes,
    firstText: memory.header(Header.Texts),
  };
}

/** Up to this many findings are made at once. That is quicker than copying their tables, and a printed result shows them. */
export const FEW_FINDINGS = 32;

/** Gives the last walk's findings at any later time. Many stay as tables, since a caller may never ask. */
export function findingsReader(
  memory: CoreMemory,
  types: readonly (CompiledType | undefined)[],
): () => RawFinding[] {
  if (memory.countOf(Header.Findings) <= FEW_FINDINGS) {
    const findings = readFindings(tablesOf(memory, Header.Findings), types);
    return () => findings;
  }
  const tables = copyOfFindings(memory);
  return () => readFindings(tables, types);
}

function copyOfFindings(memory: CoreMemory): Tables {
  const { count, words, firstRecord, firstStep, firstText } = tablesOf(memory, Header.Findings);
  const recordWords = count * FindingField.Words;
  const stepWords = memory.countOf(Header.Steps) * StepField.Words;
  const copy = new Uint32Array(recordWords + stepWords);
  copy.set(words.subarray(firstRecord, firstRecord + recordWords));
  copy.set(words.subarray(firstStep, firstStep + stepWords), recordWords);
  const bytes = Buffer.from(memory.view({ at: firstText, length: memory.countOf(Header.Texts) }));
  return { count, words: copy, firstRecord: 0, firstStep: recordWords, bytes, firstText: 0 };
}

/** `types` are by the index that a finding gives: a state's, or the one of a resource. */
export function readFindings(tables: Tables, types: readonly (CompiledType | undefined)[]): RawFinding[] {
  const { words } = tables;
  const findings: RawFinding[] = [];
  let last: RawFinding | undefined;
  for (let at = tables.firstRecord; findings.length < tables.count; at += FindingField.Words) {
    const word = (field: FindingField): number => words[at + field] ?? 0;
    const resource = word(FindingField.Resource);
    const type = word(FindingField.Type);
    const firstStep = word(FindingField.FirstStep);
    const stepCount = word(FindingField.StepCount);
    last = {
      resource,
      type,
      urn:
        last?.resource === resource
          ? last.urn
          : readText(tables, word(FindingField.Urn), word(FindingField.UrnLength)),
      steps: readSteps(tables, firstStep, stepCount, types[type]?.names ?? []),
      attribute: attributeAt(tables, firstStep, stepCount),
      entry: word(FindingField.Entry),
      reason: word(FindingField.Reason),
      flags: word(FindingField.Flags),
    };
    findings.push(last);
  }
  return findings;
}

export function readHazards(memory: CoreMemory, types: readonly (CompiledType | undefined)[]): RawHazard[] {
  const tables = tablesOf(memory, Header.Hazards);
  const hazards: RawHazard[] = [];
  for (let at = tables.firstRecord; hazards.length < tables.count; at += HazardField.Words) {
    const word = (field: HazardField): number => memory.word(at + field);
    const [type, firstStep, stepCount] = [
      word(HazardField.Type),
      word(HazardField.FirstStep),
      word(HazardField.StepCount),
    ];
    hazards.push({
      resource: word(HazardField.Resource),
      type,
      urn: readText(tables, word(HazardField.Urn), word(HazardField.UrnLength)),
      steps: readSteps(tables, firstStep, stepCount, types[type]?.names ?? []),
      attribute: attributeAt(tables, firstStep, stepCount),
      code: word(HazardField.Code),
      flags: word(HazardField.Flags),
      expected: word(HazardField.Expected),
      found: word(HazardField.Found),
    });
  }
  return hazards;
}

export function readChanges(memory: CoreMemory, { names }: CompiledType): RawChange[] {
  const tables = tablesOf(memory, Header.Changes);
  const changes: RawChange[] = [];
  for (let at = tables.firstRecord; changes.length < tables.count; at += ChangeField.Words) {
    const word = (field: ChangeField): number => memory.word(at + field);
    changes.push({
      steps: readSteps(tables, word(ChangeField.FirstStep), word(ChangeField.StepCount), names),
      kind: word(ChangeField.Kind),
      replaces: word(ChangeField.Replaces) !== 0,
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
export function readEdits(memory: CoreMemory, input: Span): number[] {
  const edits: number[] = [];
  const first = memory.firstWordOf(Header.Edits);
  const end = first + memory.countOf(Header.Edits) * EditField.Words;
  for (let at = first; at < end; at += EditField.Words) {
    edits.push(memory.word(at + EditField.Start) - input.at, memory.word(at + EditField.End) - input.at);
  }
  return edits;
}

function readSteps(tables: Tables, first: number, count: number, names: readonly string[]): Steps {
  const { words } = tables;
  const steps: Steps = [];
  for (let at = tables.firstStep + first * StepField.Words; steps.length < count; at += StepField.Words) {
    const length = words[at + StepField.Length] ?? 0;
    const key = words[at + StepField.Key] ?? 0;
    const attribute = words[at + StepField.Attribute] ?? 0;
    steps.push(attribute ? (names[attribute] ?? "") : key ? readText(tables, key, length) : length);
  }
  return steps;
}

/** The id of the attribute that a path ends in, or 0. */
function attributeAt({ words, firstStep }: Tables, first: number, count: number): number {
  return count && (words[firstStep + (first + count - 1) * StepField.Words + StepField.Attribute] ?? 0);
}

function readText({ bytes, firstText }: Tables, place: number, length: number): string {
  return length === 0 ? "" : bytes.toString("utf8", firstText + place - 1, firstText + place - 1 + length);
}
