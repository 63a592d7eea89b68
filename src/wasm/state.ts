import {
  CohortField,
  Header,
  PlaintextField,
  ProviderField,
  ResourceField,
  UNKNOWN_SCHEMA_VERSION,
  type Flaw,
  Status,
  TypeField,
} from "./abi";
import { editedSlices, type Edits } from "./edits";
import { jsonFailure } from "./failures";
import type { CompiledType } from "./compiled";
import type { CoreMemory, Span } from "./memory";
import { type OpenedSecret, resealedSlices } from "./opened-secrets";
import { findingsReader, type RawFinding, type RawHazard, readEdits, readHazards } from "./results";

/** What the top of a document says. Places are offsets into its text. */
export interface Outline {
  marks: number;
  version: { json: string; offset: number } | undefined;
  features: { json: string; offset: number } | undefined;
  pendingOffset: number | undefined;
  flaw: Flaw;
  flawOffset: number;
}

export interface Coverage {
  type: CompiledType;
  /** Resources whose provider has a higher major version are left alone. */
  major: number;
}

export interface Cohort {
  /** The index of its first word in the core's memory. */
  record: number;
  /** These two are indexes into `typeNames` and `providerVersions`. */
  type: number;
  provider: number;
  /** ResourceFlags. */
  flags: number;
  firstResource: number;
  count: number;
}

export interface Target {
  shapes?: CompiledType;
  schemaVersion: number | undefined;
}

export interface StateWalk {
  edits: Edits;
  unknown: number;
  sealed: number;
  /** Secrets that no verdict needs, and that a hazard may hide in. */
  sealedForHazards: number;
  hazards: RawHazard[];
  findingCount: number;
  /** It also works after the core's next job. */
  readFindings: () => RawFinding[];
}

/** A JSON document that the core has read and checked. It lasts until the core's next job. */
export class LoadedState {
  readonly typeNames: string[] = [];
  private coverage: readonly (Coverage | undefined)[] = [];
  private readonly opened: OpenedSecret[] = [];
  private plaintextsAt = 0;
  /** The index of the first word of the table of types, which does not move once the state is read. */
  private readonly firstType: number;

  constructor(
    private readonly memory: CoreMemory,
    private readonly input: Span,
  ) {
    checkJsonStatus(
      memory,
      input,
      memory.call((core) => core.readState(input.at, input.length)),
    );
    this.firstType = memory.firstWordOf(Header.Types);
    for (let type = 0, count = memory.countOf(Header.Types); type < count; type++) {
      const length = this.typeWord(type, TypeField.NameLength);
      this.typeNames.push(memory.text(this.typeWord(type, TypeField.Name), length));
    }
  }

  get text(): Buffer {
    return this.memory.view(this.input);
  }

  get resourceCount(): number {
    return this.memory.countOf(Header.Resources);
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

  /** Gives each of `typeNames` its schema, or none. */
  cover(coverage: readonly (Coverage | undefined)[]): void {
    this.coverage = coverage;
    coverage.forEach((covered, type) => {
      if (!covered) return;
      this.setTypeWord(type, TypeField.Schema, this.memory.place(covered.type));
      this.setTypeWord(type, TypeField.Major, covered.major);
    });
  }

  /** The resources, in groups that have one type, one provider and the same flags. */
  cohorts(): Cohort[] {
    const { words } = this.memory;
    const cohorts: Cohort[] = [];
    const count = this.memory.countOf(Header.Cohorts);
    for (let at = this.memory.firstWordOf(Header.Cohorts); cohorts.length < count; at += CohortField.Words) {
      cohorts.push({
        record: at,
        type: words[at + CohortField.Type] ?? 0,
        provider: words[at + CohortField.Provider] ?? 0,
        flags: words[at + CohortField.Flags] ?? 0,
        firstResource: words[at + CohortField.FirstResource] ?? 0,
        count: words[at + CohortField.Count] ?? 0,
      });
    }
    return cohorts;
  }

  /** Gives a cohort its Checks, and its type what they are made against. Those of defaults need `cover` too. */
  setChecks({ record, type }: Cohort, checks: number, { shapes, schemaVersion }: Target): void {
    this.setTypeWord(type, TypeField.Shapes, shapes ? this.memory.place(shapes) : 0);
    this.setTypeWord(type, TypeField.SchemaVersion, schemaVersion ?? UNKNOWN_SCHEMA_VERSION);
    this.memory.words[record + CohortField.Checks] = checks;
  }

  /** Each provider's recorded version. */
  providerVersions(): (string | null)[] {
    const { memory } = this;
    const versions: (string | null)[] = [];
    const count = memory.countOf(Header.Providers);
    for (let at = memory.firstWordOf(Header.Providers); versions.length < count; at += ProviderField.Words) {
      const length = memory.word(at + ProviderField.VersionLength);
      versions.push(length === 0 ? null : memory.text(memory.word(at + ProviderField.Version), length));
    }
    return versions;
  }

  /** `vetoes` has a byte for each finding of an earlier walk with this policy: 1 to leave it be. */
  walk(policy: number, vetoes?: Uint8Array): StateWalk {
    const { memory, input } = this;
    const vetoesAt = vetoes ? memory.copyIn(vetoes).at : 0;
    const status = memory.call((core) =>
      core.walkState(policy, vetoesAt, this.plaintextsAt, this.opened.length),
    );
    checkJsonStatus(memory, input, status);
    const types = this.coverage.map((covered) => covered?.type);
    return {
      edits: readEdits(memory, input),
      unknown: memory.header(Header.Unknown),
      sealed: memory.countOf(Header.Sealed),
      sealedForHazards: memory.countOf(Header.SealedForHazards),
      hazards: readHazards(memory, types),
      findingCount: memory.countOf(Header.Findings),
      readFindings: findingsReader(memory, types),
    };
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

  /** The document with a walk's edits. */
  edited(edits: Edits, seal?: (plaintext: Uint8Array) => string): Uint8Array[] {
    const { memory, input } = this;
    if (!seal) return editedSlices(this.text, edits);
    return resealedSlices(memory.bytes.subarray(input.at), input.length, edits, this.opened, seal);
  }

  /** A resource's inputs, as stored. */
  inputsOf(resource: number): unknown {
    return this.parseAt(this.resourceWord(resource, ResourceField.Inputs));
  }

  /** After a walk: the types for which it left something in this field, and what. */
  typesWith(
    field: TypeField.Newer | TypeField.HasEntries | TypeField.Doubts,
  ): { token: string; value: number }[] {
    const { words } = this.memory;
    const found = [];
    for (let type = 0; type < this.typeNames.length; type++) {
      const value = words[this.firstType + type * TypeField.Words + field];
      if (value) found.push({ token: this.typeNames[type] ?? "", value });
    }
    return found;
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

  private typeWord(type: number, field: TypeField): number {
    return this.memory.word(this.firstType + type * TypeField.Words + field);
  }

  private setTypeWord(type: number, field: TypeField, value: number): void {
    this.memory.words[this.firstType + type * TypeField.Words + field] = value;
  }

  private resourceWord(resource: number, field: ResourceField): number {
    const first = this.memory.firstWordOf(Header.Resources);
    return this.memory.word(first + resource * ResourceField.Words + field);
  }
}

export function checkJsonStatus(memory: CoreMemory, input: Span, status: Status): void {
  if (status === Status.Ok) return;
  throw jsonFailure(status, memory.view(input), memory.header(Header.ErrorAt) - input.at);
}
