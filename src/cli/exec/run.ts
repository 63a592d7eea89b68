import { printable } from "../../base/printable";
import { execute } from "../../exec/exec";
import type { SchemaFile } from "../../exec/schemas";
import { Tally } from "../../exec/tally";
import { replacementWarning, summarize } from "./summary";

export async function runExec([command = "", ...args]: string[], schemaFiles: string[]): Promise<number> {
  const schemas = schemaFiles.length > 0 ? await loadSchemas(schemaFiles) : [];
  const tally = new Tally((hazard) => print(`destale: warning: ${replacementWarning(hazard)}`));
  const result = await execute(command, args, schemas, tally);
  summarize(result, schemas).forEach(print);
  return result.status;
}

/** Standard output is the command's alone, and may be JSON. */
function print(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

async function loadSchemas(files: string[]): Promise<SchemaFile[]> {
  const { chooseSchemas } = await import("../../fleet/schemas");
  const { judgesOf } = await import("../../exec/schemas");
  return judgesOf(chooseSchemas(files).given);
}
