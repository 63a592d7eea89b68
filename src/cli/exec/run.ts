import { printable } from "../../base/printable";
import type { Hazard } from "../../engine/types";
import { execute } from "../../exec/exec";
import type { SchemaFile } from "../../exec/schemas";
import { Tally } from "../../exec/tally";
import { typeOfUrn } from "../../pulumi/urn";
import { counted, number, someOf } from "../../report/words";

export async function runExec(command: string[], schemaFiles: string[]): Promise<number> {
  const schemas = schemaFiles.length > 0 ? await loadSchemas(schemaFiles) : [];
  const tally = new Tally((hazard) => print(`destale: warning: ${replacementWarning(hazard)}`));
  const status = await execute(command, schemas, tally);
  for (const warning of warningsOf(tally, schemas)) print(`destale: warning: ${warning}`);
  printStrips(tally);
  return status;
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

function replacementWarning({ urn, advice }: Hazard): string {
  return `${urn} will be replaced by this upgrade. ${advice}`;
}

function* warningsOf(tally: Tally, schemas: SchemaFile[]): Generator<string> {
  yield* tally.warnings;
  const proxied = [...tally.proxied];
  if (proxied.length === 0) yield "no provider ran behind the proxy";
  for (const schema of proxied.length > 0 ? schemas : []) {
    if (proxied.some((plugin) => schema.fitTo(plugin))) continue;
    const ran = proxied.map(({ name, version }) => `${name} ${version ?? "on PATH"}`);
    yield `${schema.source} was not used: it is for another provider, another major version or a later release than ${someOf(ran, 5)}`;
  }
  // Those that were told at once come again, since the engine's display may have drawn over them.
  yield* [...tally.replacements.values()].flat().map(replacementWarning);
  if (tally.unanswered.size > 0)
    yield `the provider's Check failed, so nothing was stripped from ${someOf([...tally.unanswered], 3)}`;
  if (tally.unread > 0) yield `${counted(tally.unread, "call")} could not be read, and passed unchanged`;
}

function printStrips({ strips }: Tally): void {
  const resources = new Set<string>();
  const counts = new Map<string, number>();
  for (const { urn, attribute } of strips.values()) {
    const row = `${typeOfUrn(urn)}  ${attribute}`;
    counts.set(row, (counts.get(row) ?? 0) + 1);
    resources.add(urn);
  }
  const from = resources.size > 0 ? ` from ${counted(resources.size, "resource")}` : "";
  print(`destale: stripped ${counted(strips.size, "stale default")}${from}`);
  const width = number(Math.max(0, ...counts.values())).length;
  for (const row of [...counts.keys()].sort())
    print(`  ${number(counts.get(row) ?? 0).padStart(width)}  ${row}`);
}
