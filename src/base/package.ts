import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A file of this package. This module and the command's bundles all lie two folders below its root. */
export function packageFile(path: string): string {
  return join(__dirname, "../..", path);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packageFile("package.json"), "utf8")) as { version: string }).version;
}
