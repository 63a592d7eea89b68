// Peers that are programs of their own. Each function throws if its program cannot be had here.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { condaPrefix } from "../../test/support/conda.mjs";
import { temporaryFolder } from "../../test/support/places.mjs";

export const jq = () => join(condaPrefix("jq=1.8"), "bin/jq");

export function simdjson() {
  const prefix = condaPrefix("simdjson=4");
  const program = join(temporaryFolder(), "simdjson");
  const source = fileURLToPath(new URL("simdjson.cpp", import.meta.url));
  const linking = [`-L${prefix}/lib`, `-Wl,-rpath,${prefix}/lib`, "-lsimdjson"];
  execFileSync("g++", ["-O2", "-std=c++17", `-I${prefix}/include`, source, "-o", program, ...linking]);
  return program;
}

export async function goPeers() {
  const { askSdk } = await import("../../test/interop/sdk/oracle.mjs");
  askSdk("names", []);
  return (task, question) => askSdk(task, [question])[0];
}

/** The peer, or undefined when it is not installed and cannot be. */
export async function ifAvailable(get) {
  try {
    return await get();
  } catch {
    return undefined;
  }
}
