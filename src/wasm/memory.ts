import type { Header } from "./abi";
import { CohortTable } from "./cohorts";
import type { CompiledType } from "./compiled";
import { outOfMemory } from "./failures";
import { checkSize } from "./limits";
import { type CoreExports, instantiateCore } from "./module";

export interface MemorySpan {
  at: number;
  length: number;
}

/** WebAssembly memory never shrinks, so an instance that grew past this is replaced. */
const RETAINED_BYTES = 512 * 2 ** 20;

/** One instance's memory. A view of it lasts until the next call that can allocate. */
export class CoreMemory {
  private exports: CoreExports = instantiateCore();
  /** Set during a call, and so left set by one that traps or runs out of stack. */
  private unfinished = false;
  private readonly headerAt = this.exports.header();
  private byteView: Buffer = Buffer.alloc(0);
  private wordView: Uint32Array = new Uint32Array(0);
  private readonly resident = new Map<CompiledType, number>();
  /** Types that this job placed, in memory that the next one frees. */
  private readonly wanted = new Map<CompiledType, number>();
  cohorts = new CohortTable(this);

  /** Growth detaches the old views, which leaves them empty. */
  get bytes(): Buffer {
    if (this.byteView.length === 0) this.byteView = Buffer.from(this.exports.memory.buffer);
    return this.byteView;
  }

  get words(): Uint32Array {
    if (this.wordView.length === 0) this.wordView = new Uint32Array(this.exports.memory.buffer);
    return this.wordView;
  }

  /** Starts a job. The types and cohorts that the last one added move to the part of memory that is kept. */
  begin(): void {
    if (this.unfinished || this.bytes.length > RETAINED_BYTES) this.replaceInstance();
    this.call((core) => core.reset());
    try {
      if (this.wanted.size > 0) this.keepWanted();
      this.cohorts.keepAdded();
    } catch (error) {
      // What was half kept must not serve a later job.
      this.unfinished = true;
      throw error;
    }
  }

  /** The only way into the core. A call that was cut short may have left a compiled type half indexed. */
  call<T>(enter: (core: CoreExports) => T): T {
    if (this.unfinished) throw new Error("the core's last call was cut short, so this job cannot go on");
    this.unfinished = true;
    const result = enter(this.exports);
    this.unfinished = false;
    return result;
  }

  place(type: CompiledType): number {
    let at = this.resident.get(type) ?? this.wanted.get(type);
    if (at === undefined) this.wanted.set(type, (at = this.copyIn(type.bytes).at));
    return at;
  }

  allocate(length: number): MemorySpan {
    checkSize(length);
    const at = this.call((core) => core.allocate(length)) >>> 0;
    if (at === 0) throw outOfMemory();
    return { at, length };
  }

  copyIn(bytes: Uint8Array): MemorySpan {
    const span = this.allocate(bytes.length);
    this.bytes.set(bytes, span.at);
    return span;
  }

  /** The address of a list as JSON text, or 0 for an empty one. */
  copyInList(list: readonly string[] | undefined): number {
    return list?.length ? this.copyIn(Buffer.from(JSON.stringify(list))).at : 0;
  }

  view({ at, length }: MemorySpan): Buffer {
    return this.bytes.subarray(at, at + length);
  }

  text(at: number, length: number): string {
    return length === 0 ? "" : this.bytes.toString("utf8", at, at + length);
  }

  word(index: number): number {
    return this.words[index] ?? 0;
  }

  header(field: Header): number {
    return this.word((this.headerAt >>> 2) + field);
  }

  /** The index of a table's first word. */
  firstWordOf(table: Header): number {
    return this.header(table) >>> 2;
  }

  countOf(table: Header): number {
    return this.word((this.headerAt >>> 2) + table + 1);
  }

  private keepWanted(): void {
    const types = [...this.wanted.keys()];
    this.wanted.clear();
    for (const type of types) {
      const { at } = this.copyIn(type.bytes);
      this.call((core) => core.keep());
      this.resident.set(type, at);
    }
  }

  private replaceInstance(): void {
    this.unfinished = true;
    this.exports = instantiateCore();
    this.byteView = Buffer.alloc(0);
    this.wordView = new Uint32Array(0);
    this.resident.clear();
    this.cohorts = new CohortTable(this);
    this.unfinished = false;
  }
}
