import { equal } from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { CLI, temporaryFolder } from "../../support/places.mjs";
import { expectSandbox, run } from "../support/sandbox.mjs";

export function destale(args, env = {}) {
  expectSandbox();
  return run(process.execPath, [CLI, ...args], { env: { ...process.env, ...env } });
}

/** Gives the schema, and what the command said. */
export async function probe(args, env) {
  const { status, stdout, stderr } = await destale(["schema", "probe", "--timeout", "300", ...args], env);
  equal(status, 0, stderr);
  return { schema: JSON.parse(stdout), stderr };
}

/** The program in go/bridge/cmd/lab is whichever provider its name says. */
export function named(program, name) {
  const path = join(temporaryFolder(), name);
  symlinkSync(program, path);
  return path;
}
