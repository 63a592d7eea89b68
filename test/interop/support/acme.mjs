// The bridged test provider. go/bridge/acme/resources.go says what version 2 changes.

import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFolder } from "../../support/places.mjs";
import { goProgram } from "./go.mjs";

/** The plugin's binary, by major version. */
export const ACME = { 1: goProgram("acme-v1"), 2: goProgram("acme-v2") };

/** The true and complete schema of a version. Call it in a sandbox. */
export function acmeSchema(major) {
  return JSON.parse(execFileSync(ACME[major], ["destale-schema"], { encoding: "utf8" }));
}

export function schemaFile(schema) {
  const path = join(temporaryFolder(), "schema.json");
  writeFileSync(path, JSON.stringify(schema));
  return path;
}

/** Puts a version in the plugin cache of a Pulumi home, and returns its path there. */
export function installAcme(home, major) {
  const folder = join(home, "plugins", `resource-acme-v${major}.0.0`);
  mkdirSync(folder, { recursive: true });
  const path = join(folder, "pulumi-resource-acme");
  symlinkSync(ACME[major], path);
  return path;
}
