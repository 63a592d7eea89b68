import { Command, CommanderError } from "commander";
import { hasCode, messageOf } from "../base/errors";
import { packageVersion } from "../base/package";
import { addExecCommand } from "./exec/command";
import { print } from "../files/standard-streams";
import { addFixCommand } from "./fix/command";
import { addPruneCommand } from "./prune/command";
import { addRehearseCommand } from "./rehearse/command";
import { addSchemaCommands } from "./schema/command";
import { addStateCommands } from "./states/command";
import { say } from "./terminal";

const EXAMPLES = `
Examples:
  destale scan pulumi: --to aws@7              see what the upgrade will break
  destale fix pulumi: --to aws@7 --program .   edit the program
  destale migrate pulumi: --to aws@7           remove the stale defaults`;

let failed = false;

function fail(error: unknown): void {
  if (failed) return;
  failed = true;
  say(messageOf(error));
  process.exitCode = 1;
}

const program = new Command("destale")
  .description("Tells what a Pulumi provider upgrade will break, and removes stale defaults from state.")
  .version(packageVersion())
  .enablePositionalOptions()
  .configureOutput({ writeOut: (text) => void print(text).catch(fail) })
  .exitOverride()
  .showHelpAfterError("(--help shows the options)")
  .addHelpText("after", EXAMPLES);

// A command file holds only flags and help. Its action loads the code, which keeps start-up short.
addStateCommands(program);
addRehearseCommand(program);
addFixCommand(program);
addPruneCommand(program);
addExecCommand(program);
addSchemaCommands(program);

// A stream that fails must not stop a migration halfway. What is lost on standard error is in the report too.
process.stderr.on("error", () => undefined);
process.stdout.on("error", (error) => {
  // A reader such as `head` may leave early, or a terminal close.
  if (!hasCode(error, "EPIPE", "EIO")) process.once("exit", () => (process.exitCode = 1));
});

program.parseAsync().catch((error: unknown) => {
  // Commander has printed the help, or its own message.
  if (!(error instanceof CommanderError)) fail(error);
  else if (error.exitCode !== 0) process.exitCode = error.exitCode;
});
