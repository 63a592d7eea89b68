import { instantiateSync } from "@assemblyscript/loader";
import type { CoreStatus } from "./abi";
import binary from "./binary";
import { noAddressSpace } from "./failures";

/** assembly/index.ts, as the host sees it. An address past 2 GiB comes back negative. */
export type CoreExports = {
  memory: WebAssembly.Memory;
  header(): number;
  reset(): void;
  allocate(size: number): number;
  keep(): void;
  checkJson(at: number, length: number): CoreStatus;
  keepCohort(key: number, length: number): number;
  readState(at: number, length: number, rulebook: number): CoreStatus;
  endOfJson(at: number): number;
  walkState(policy: number, vetoes: number, plaintexts: number, count: number): CoreStatus;
  walkMsgpack(
    type: number,
    at: number,
    length: number,
    ignoreChanges: number,
    replaceOnChanges: number,
    policy: number,
  ): CoreStatus;
  diffMsgpack(
    type: number,
    at: number,
    length: number,
    ignoreChanges: number,
    oldsAreOutputs: boolean,
  ): CoreStatus;
  hashSet(set: number, at: number, length: number): CoreStatus;
};

let compiled: WebAssembly.Module | undefined;

/** The compiled core. A worker thread that is sent it passes it to `adoptCoreModule`, and compiles nothing. */
export function coreModule(): WebAssembly.Module {
  return (compiled ??= new WebAssembly.Module(binary));
}

export function adoptCoreModule(module: WebAssembly.Module): void {
  compiled = module;
}

export function instantiateCore(): CoreExports {
  const module = coreModule();
  try {
    // The loader's own object of exports is slow to look into.
    return { ...instantiateSync(module, {}).instance.exports } as CoreExports;
  } catch (error) {
    throw error instanceof RangeError && /memory/i.test(error.message) ? noAddressSpace() : error;
  }
}
