#!/usr/bin/env node
import { Command } from "commander";
import { messageOf } from "../base/errors";
import { packageVersion } from "../base/package";
import { printable } from "../base/printable";
import { addExecCommand } from "./exec/command";
import { addSchemaCommands } from "./schema/command";
import { addStateCommands } from "./states/command";

const EXAMPLES = `
Examples:
  pulumi stack export | destale scan -               see what is stale
  destale migrate s3://acme-state --stack 'prod*'    remove it, in place
  destale exec -- pulumi up --refresh --run-program  or hide it from the provider`;

const program = new Command("destale")
  .description("Removes stale Terraform defaults from Pulumi state.")
  .version(packageVersion())
  .enablePositionalOptions()
  .showHelpAfterError("(--help shows the options)")
  .addHelpText("after", EXAMPLES);

// A command file holds only flags and help. Its action loads the code, which keeps start-up short.
addStateCommands(program);
addExecCommand(program);
addSchemaCommands(program);

// A reader such as `head` may leave early, or a terminal close. That must not stop a migration halfway.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE" && error.code !== "EIO") throw error;
  });
}

program.parseAsync().catch((error: unknown) => {
  process.stderr.write(`destale: ${printable(messageOf(error))}\n`);
  process.exitCode = 1;
});
