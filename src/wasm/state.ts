import { type Flaw, Header, Mark, PlaintextField, ResourceField, CoreStatus } from "./abi";
import type { CohortRules, Rulebook } from "./cohorts";
import { editedSlices } from "./edits";
import { jsonFailure } from "./failures";
import type { CoreMemory, MemorySpan } from "./memory";
import { type OpenedSecret, resealedSlices } from "./opened-secrets";
import { type RawFinding, type RawHazard, readEdits, readFindings, readHazards } from "./results";

/** What the top of a document says. Places are offsets into its text. */
export interface Outline {
  marks: number;
  version: { json: string; offset: number } | undefined;
  features: { json: string; offset: number } | undefined;
  pendingOffset: number | undefined;
  flaw: Flaw;
  flawOffset: number;
}

export interface StateWalk {
  findings: RawFinding[];
  hazards: RawHazard[];
  /** Entries of `__defaults` that the schema could not judge. */
  unknown: number;
  sealed: number;
  /** Secrets that no verdict needs, and that a hazard may hide in. */
  sealedForHazards: number;
}

/** How many resources there are of each sort. */
export interface Census<Cohort> {
  /** A cohort of each sort, and how many resources without doubts are of that sort. */
  alike: Cohort[];
  counts: number[];
  /** The Doubts of the other resources, by their index. */
  doubtful: Map<number, number> | undefined;
}

const [DIGIT_3, COMMA] = Buffer.from("3,");

let censuses = 0;

/** A JSON document that the core has read and checked. It lasts until the core's next job. */
export class LoadedState<Cohort extends CohortRules> {
  /** Of its resources. */
  readonly count: number;
  private readonly opened: OpenedSecret[] = [];
  private plaintextsAt = 0;
  /** The index of the first word of the table of resources, which does not move once the state is read. */
  private readonly firstResource: number;

  constructor(
    private readonly memory: CoreMemory,
    private readonly input: MemorySpan,
    rulebook: Rulebook<Cohort>,
  ) {
    const status = memory.call((core) => core.readState(input.at, input.length, rulebook.id));
    checkJsonStatus(memory, input, status);
    memory.cohorts.answer(rulebook);
    this.firstResource = memory.firstWordOf(Header.Resources);
    this.count = memory.countOf(Header.Resources);
  }

  get text(): Buffer {
    return this.memory.view(this.input);
  }

  /** Whether it is what nearly every state is: wrapped, of version 3, with no features, flaws or pending operations. */
  get isOrdinary(): boolean {
    const { memory } = this;
    const versionAt = memory.header(Header.VersionAt);
    const isOdd =
      memory.header(Header.FeaturesAt) | memory.header(Header.PendingAt) | memory.header(Header.Flaw);
    const isVersion3 = memory.bytes[versionAt] === DIGIT_3 && memory.bytes[versionAt + 1] === COMMA;
    return isVersion3 && !isOdd && (memory.header(Header.Marks) & Mark.Wrapper) !== 0;
  }

  outline(): Outline {
    const pendingAt = this.memory.header(Header.PendingAt);
    return {
      marks: this.memory.header(Header.Marks),
      version: this.member(Header.VersionAt),
      features: this.member(Header.FeaturesAt),
      pendingOffset: pendingAt ? pendingAt - this.input.at : undefined,
      flaw: this.memory.header(Header.Flaw),
      flawOffset: this.memory.header(Header.FlawAt) - this.input.at,
    };
  }

  /** `vetoes` has a byte for each finding of an earlier walk with this policy: 1 to leave it be. */
  walk(policy: number, vetoes?: Uint8Array): StateWalk {
    const { memory } = this;
    const vetoesAt = vetoes ? memory.copyIn(vetoes).at : 0;
    const status = memory.call((core) =>
      core.walkState(policy, vetoesAt, this.plaintextsAt, this.opened.length),
    );
    checkJsonStatus(memory, this.input, status);
    const typeOf = (resource: number) => this.cohortOf(resource).type;
    return {
      findings: readFindings(memory, typeOf),
      hazards: readHazards(memory, typeOf),
      unknown: memory.header(Header.Unknown),
      sealed: memory.countOf(Header.Sealed),
      sealedForHazards: memory.countOf(Header.SealedForHazards),
    };
  }

  /** After a walk. `sortOf` is asked once about each cohort that the core keeps. */
  census(sortOf: (cohort: Cohort) => string): Census<Cohort> {
    const { words, cohorts: table } = this.memory;
    const census: Census<Cohort> = { alike: [], counts: [], doubtful: undefined };
    const number = ++censuses;
    for (let index = 0, at = this.firstResource; index < this.count; index++, at += ResourceField.Words) {
      const doubts = words[at + ResourceField.Doubts] as number;
      if (doubts !== 0) {
        (census.doubtful ??= new Map()).set(index, doubts);
        continue;
      }
      const id = words[at + ResourceField.Cohort] as number;
      const sort = table.sorts[id] ?? table.sortFor(id, sortOf as (cohort: CohortRules) => string);
      if (sort.census !== number) {
        sort.census = number;
        sort.place = census.alike.push(sort.cohort as Cohort) - 1;
        census.counts.push(1);
      } else (census.counts[sort.place] as number)++;
    }
    return census;
  }

  /** A cohort's key starts with its rulebook's id, so it is this rulebook's own. */
  cohortOf(resource: number): Cohort {
    const { words, cohorts: table } = this.memory;
    return table.cohorts[
      words[this.firstResource + resource * ResourceField.Words + ResourceField.Cohort] as number
    ] as Cohort;
  }

  /** Whether the last walk left any edit. */
  get hasEdits(): boolean {
    return this.memory.countOf(Header.Edits) > 0;
  }

  /** The deployment's `secrets_providers`. */
  secretsProvider(): unknown {
    return this.parseAt(this.memory.header(Header.SecretsProvidersAt));
  }

  /** Opens the secrets that the last walk found sealed, for the walks that follow. Returns whether any was. */
  openSealed(open: (ciphertext: string) => Uint8Array): boolean {
    const { memory, input, opened } = this;
    const addresses = [Header.Sealed, Header.SealedForHazards].flatMap((table) => {
      const first = memory.firstWordOf(table);
      return [...memory.words.subarray(first, first + memory.countOf(table))];
    });
    const before = opened.length;
    const wanted = new Set(addresses);
    for (const { start } of opened) wanted.delete(input.at + start);
    for (const at of wanted) {
      const ciphertext = this.parseAt(at);
      if (typeof ciphertext !== "string") continue;
      const plaintext = memory.copyIn(open(ciphertext));
      const plaintextStart = plaintext.at - input.at;
      const plaintextEnd = plaintextStart + plaintext.length;
      opened.push({ start: at - input.at, end: this.endOf(at) - input.at, plaintextStart, plaintextEnd });
    }
    opened.sort((a, b) => a.start - b.start);
    const records = new Uint32Array(opened.length * PlaintextField.Words);
    opened.forEach(({ start, plaintextStart, plaintextEnd }, index) => {
      const record = index * PlaintextField.Words;
      records[record + PlaintextField.Ciphertext] = input.at + start;
      records[record + PlaintextField.At] = input.at + plaintextStart;
      records[record + PlaintextField.Length] = plaintextEnd - plaintextStart;
    });
    this.plaintextsAt = memory.copyIn(new Uint8Array(records.buffer)).at;
    return opened.length > before;
  }

  /** The document with the last walk's edits. */
  edited(seal?: (plaintext: Uint8Array) => string): Uint8Array[] {
    const { memory, input } = this;
    const edits = readEdits(memory, input);
    if (!seal) return editedSlices(this.text, edits);
    return resealedSlices(memory.bytes.subarray(input.at), input.length, edits, this.opened, seal);
  }

  urnOf(resource: number): string {
    return this.resourceText(resource, ResourceField.UrnLength);
  }

  /** Its `sourcePosition`, or an empty text. */
  positionOf(resource: number): string {
    return this.resourceText(resource, ResourceField.PositionLength);
  }

  /** Where a resource lies in the text. */
  rangeOf(resource: number): [start: number, end: number] {
    const offsetOf = (field: ResourceField) => this.resourceWord(resource, field) - this.input.at;
    return [offsetOf(ResourceField.Start), offsetOf(ResourceField.End)];
  }

  /** A resource's inputs, as stored. */
  inputsOf(resource: number): unknown {
    return this.parseAt(this.resourceWord(resource, ResourceField.Inputs));
  }

  /** Whether the text of a resource's inputs or outputs has this in it. */
  valuesInclude(resource: number, text: string): boolean {
    return [ResourceField.Inputs, ResourceField.Outputs].some((start) =>
      this.memory.bytes
        .subarray(this.resourceWord(resource, start), this.resourceWord(resource, start + 1))
        .includes(text),
    );
  }

  private member(field: Header): Outline["version"] {
    const at = this.memory.header(field);
    return at === 0 ? undefined : { json: this.jsonAt(at), offset: at - this.input.at };
  }

  private jsonAt(at: number): string {
    return this.memory.text(at, this.endOf(at) - at);
  }

  private parseAt(at: number): unknown {
    return at === 0 ? undefined : JSON.parse(this.jsonAt(at));
  }

  private endOf(at: number): number {
    return this.memory.call((core) => core.endOfJson(at)) >>> 0;
  }

  private resourceWord(resource: number, field: number): number {
    return this.memory.word(this.firstResource + resource * ResourceField.Words + field);
  }

  /** A text takes two fields: its length, and then its address. */
  private resourceText(resource: number, length: ResourceField): string {
    return this.memory.text(this.resourceWord(resource, length + 1), this.resourceWord(resource, length));
  }
}

export function checkJsonStatus(memory: CoreMemory, input: MemorySpan, status: CoreStatus): void {
  if (status === CoreStatus.Ok) return;
  throw jsonFailure(status, memory.view(input), memory.header(Header.ErrorAt) - input.at);
}
