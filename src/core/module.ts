import { readFileSync } from "node:fs";
import { join } from "node:path";
import { instantiateSync } from "@assemblyscript/loader";
import type { Status } from "./abi";

/** assembly/index.ts, as the host sees it. An address past 2 GiB comes back negative. */
export type CoreExports = {
  memory: WebAssembly.Memory;
  header(): number;
  reset(): void;
  allocate(size: number): number;
  keep(): void;
  checkJson(at: number, length: number): Status;
  readState(at: number, length: number): Status;
  walkState(policy: number, vetoes: number): Status;
  walkMsgpack(
    block: number,
    at: number,
    length: number,
    ignoreChanges: number,
    replaceOnChanges: number,
    policy: number,
    vetoes: number,
  ): Status;
};

let compiled: WebAssembly.Module | undefined;

export function instantiateCore(): CoreExports {
  compiled ??= new WebAssembly.Module(readFileSync(join(__dirname, "destale.wasm")));
  return instantiateSync<CoreExports>(compiled, {}).exports;
}
