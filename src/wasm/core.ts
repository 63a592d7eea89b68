import { Header, CoreStatus } from "./abi";
import type { CohortRules, Rulebook } from "./cohorts";
import { editInPlace } from "./edits";
import { msgpackFailure } from "./failures";
import type { CompiledType } from "./compiled";
import { CoreMemory, type MemorySpan } from "./memory";
import { type RawChange, type RawFinding, readChanges, readCodes, readFindings } from "./results";
import { checkJsonStatus, LoadedState } from "./state";

export interface ResourcePaths {
  ignoreChanges?: readonly string[];
  replaceOnChanges?: readonly string[];
}

export interface DiffRules {
  ignoreChanges?: readonly string[];
  oldsAreOutputs?: boolean;
}

export interface Walked {
  findings: readonly RawFinding[];
  /** A copy of the input without what is stripped, if anything is. Call it once, before the next job. */
  edited?: () => Buffer;
}

const NOTHING_FOUND: Walked = { findings: [] };

/** One instance of the WebAssembly core. It does one job at a time, and each method starts one. */
export class Core {
  private readonly memory = new CoreMemory();

  /** Room in the core's own memory. Fill it and pass it to `readState`, and nothing is copied. */
  reserve(length: number): Buffer {
    this.memory.begin();
    return this.memory.view(this.memory.allocate(length));
  }

  readState<Cohort extends CohortRules>(text: Uint8Array, rulebook: Rulebook<Cohort>): LoadedState<Cohort> {
    const reserved = text.buffer === this.memory.bytes.buffer;
    const input = reserved ? { at: text.byteOffset, length: text.length } : this.load(text);
    return new LoadedState(this.memory, input, rulebook);
  }

  /** Throws unless the text is JSON with no duplicate key at any depth. */
  checkJson(text: Uint8Array): void {
    const input = this.load(text);
    checkJsonStatus(
      this.memory,
      input,
      this.memory.call((core) => core.checkJson(input.at, input.length)),
    );
  }

  walkMsgpack(type: CompiledType, bytes: Uint8Array, policy: number, paths: ResourcePaths): Walked {
    const { memory } = this;
    const input = this.load(bytes);
    const typeAt = memory.place(type);
    const ignored = memory.copyInList(paths.ignoreChanges);
    const replacing = memory.copyInList(paths.replaceOnChanges);
    const status = memory.call((core) =>
      core.walkMsgpack(typeAt, input.at, input.length, ignored, replacing, policy),
    );
    this.checkMsgpack(status, input);
    if (memory.countOf(Header.Findings) === 0) return NOTHING_FOUND;
    return {
      findings: readFindings(memory, () => type),
      edited: memory.countOf(Header.Edits) > 0 ? () => Buffer.from(editInPlace(memory, input)) : undefined,
    };
  }

  /** `pair` is an array of the old values and the new. */
  diff(type: CompiledType, pair: Uint8Array, options: DiffRules): RawChange[] {
    const { memory } = this;
    const input = this.load(pair);
    const typeAt = memory.place(type);
    const ignored = memory.copyInList(options.ignoreChanges);
    const { oldsAreOutputs = false } = options;
    const status = memory.call((core) =>
      core.diffMsgpack(typeAt, input.at, input.length, ignored, oldsAreOutputs),
    );
    this.checkMsgpack(status, input);
    return readChanges(memory, type);
  }

  /** `offset` is that of a set's record in the type. */
  hashSet(type: CompiledType, offset: number, elements: Uint8Array): (number | null)[] {
    const { memory } = this;
    const input = this.load(elements);
    const setAt = memory.place(type) + offset;
    const status = memory.call((core) => core.hashSet(setAt, input.at, input.length));
    this.checkMsgpack(status, input);
    return readCodes(memory);
  }

  private checkMsgpack(status: CoreStatus, input: MemorySpan): void {
    if (status !== CoreStatus.Ok) throw msgpackFailure(status, this.memory.header(Header.ErrorAt) - input.at);
  }

  private load(bytes: Uint8Array): MemorySpan {
    this.memory.begin();
    return this.memory.copyIn(bytes);
  }
}
