import { Header, Status } from "./abi";
import { msgpackFailure } from "./failures";
import { type CompiledType, CoreMemory, type Span } from "./memory";
import { readWalkResult, type WalkResult } from "./results";
import { checkJsonStatus, LoadedState } from "./state";

export interface ResourcePaths {
  ignoreChanges?: readonly string[];
  replaceOnChanges?: readonly string[];
}

/** One instance of the WebAssembly core. It does one job at a time, and each method starts one. */
export class Core {
  private readonly memory = new CoreMemory();

  /** Room in the core's own memory. Fill it and pass it to `readState`, and nothing is copied. */
  reserve(length: number): Buffer {
    this.memory.begin();
    return this.memory.view(this.memory.allocate(length));
  }

  readState(text: Uint8Array): LoadedState {
    return new LoadedState(this.memory, this.load(text));
  }

  /** Throws unless the text is JSON with no duplicate key at any depth. */
  checkJson(text: Uint8Array): void {
    const input = this.load(text);
    checkJsonStatus(this.memory, input, this.memory.exports.checkJson(input.at, input.length));
  }

  walkMsgpack(type: CompiledType, bytes: Uint8Array, policy: number, paths: ResourcePaths): WalkResult {
    const { memory } = this;
    const input = this.load(bytes);
    const status = memory.exports.walkMsgpack(
      memory.place(type),
      input.at,
      input.length,
      memory.copyInList(paths.ignoreChanges),
      memory.copyInList(paths.replaceOnChanges),
      policy,
    );
    if (status !== Status.Ok) throw msgpackFailure(status, memory.header(Header.ErrorAt) - input.at);
    return readWalkResult(memory, input, () => type);
  }

  private load(bytes: Uint8Array): Span {
    const reserved = bytes.buffer === this.memory.bytes.buffer;
    if (reserved) return { at: bytes.byteOffset, length: bytes.length };
    this.memory.begin();
    return this.memory.copyIn(bytes);
  }
}
