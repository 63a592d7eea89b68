import { printable } from "../../base/printable";
import { execute } from "../../exec/exec";
import type { Judgeship } from "../../exec/schemas";
import { summarize } from "./summary";

export async function runExec([command = "", ...args]: string[], schemaFiles: string[]): Promise<number> {
  const judges = schemaFiles.length > 0 ? await loadJudges(schemaFiles) : [];
  const result = await execute(command, args, judges);
  // Standard output is the command's alone, and may be JSON.
  for (const line of summarize(result, judges)) process.stderr.write(`${printable(line)}\n`);
  return result.status;
}

async function loadJudges(files: string[]): Promise<Judgeship[]> {
  const { chooseSchemas } = await import("../../fleet/schemas");
  const { judgesOf } = await import("../../exec/schemas");
  return judgesOf(chooseSchemas(files).given);
}
