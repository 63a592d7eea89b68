import { type Command, Option } from "commander";
import type { Flags } from "./flags";

const TARGETS = `
Targets:
  FILE     an export or a checkpoint: plain, gzip or zstd
  FOLDER   every *.json, *.json.gz and *.json.zst below it
  -        standard input

Exit status: 1 error or failed stack, 2 --check found something stale, 3 skipped or partial stack, else 0.`;

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function stateCommand(program: Command, name: "scan" | "migrate"): Command {
  return program
    .command(name)
    .argument("<target...>", "where the states are (see below)")
    .option("--schema <file>", "the schema of the provider version that you move to (repeatable)", collect)
    .option("--only <glob>", "only findings with this type, attribute path or URN (repeatable)", collect)
    .option("--exclude <glob>", "leave such findings in place (repeatable)", collect)
    .option("--adopt-changed", "strip changed defaults too, so that the next deployment brings the new ones")
    .option("--allow-replace", "with --adopt-changed: even where that may replace the resource")
    .option("--all", "report every entry of __defaults, live ones too")
    .option("--json", "print the report as JSON")
    .addHelpText("after", TARGETS)
    .action(async (targets: string[], flags: Flags) => {
      const { runStates } = await import("./run");
      process.exitCode = await runStates(name, targets, flags);
    });
}

export function addStateCommands(program: Command): void {
  stateCommand(program, "scan")
    .description("report the stale defaults in Pulumi states, and change nothing")
    .option("--check", "exit with 2 if anything is stale")
    .addHelpText(
      "after",
      `
Examples:
  pulumi stack export | destale scan -
  destale scan exports/ --schema aws-7.json --check`,
    );

  stateCommand(program, "migrate")
    .description("remove the stale defaults from Pulumi states, and change no other byte")
    .option("-y, --yes", "change the states in place without asking")
    .addOption(new Option("--out <path>", "write to this file or folder instead").conflicts("yes"))
    .addHelpText(
      "after",
      `
Examples:
  destale migrate prod.json --out prod.migrated.json
  destale migrate exports/ --only 'aws:elasticache/*' --yes`,
    );
}
