import { execFileSync } from "node:child_process";
import { goProgram } from "../support/go.mjs";

/** Puts questions to test/interop/go/bridge/cmd/sdk-oracle, which runs no provider and opens no socket. */
export function askSdk(task, questions) {
  const input = JSON.stringify(questions);
  return JSON.parse(execFileSync(goProgram("sdk-oracle"), [task], { input, env: {}, maxBuffer: 2 ** 28 }));
}
