import type { Command } from "commander";
import { collect } from "../options";

const DETAILS = `
Each provider runs behind a proxy that keeps stale defaults out of its Diff and Update calls. Where no
schema covers a resource, the proxy asks the provider itself which defaults it still has.

The exit status is the command's.

Examples:
  destale exec -- pulumi up --refresh --run-program
  destale exec --schema aws-7.json -- pulumi refresh --run-program`;

export function addExecCommand(program: Command): void {
  program
    .command("exec")
    .description("run a Pulumi command with the stale defaults hidden from its providers")
    .usage("[options] -- <command...>")
    .argument("<command...>", "pulumi, or any program that runs it, and its arguments")
    .option(
      "--schema <file>",
      "judge this version of a provider, and later minor ones, by a schema (repeatable)",
      collect,
    )
    .passThroughOptions()
    .addHelpText("after", DETAILS)
    .action(async (command: string[], { schema = [] }: { schema?: string[] }) => {
      const { runExec } = await import("./run");
      process.exitCode = await runExec(command, schema);
    });
}
