import { spawnSync } from "node:child_process";
import { CLI } from "../support/places.mjs";

export function schemaCommand(args, env = {}) {
  const options = { encoding: "utf8", env: { ...process.env, ...env }, maxBuffer: 1 << 28 };
  return spawnSync(process.execPath, [CLI, "schema", ...args], options);
}
