import type { Command } from "commander";
import { DEFAULT_TIMEOUT_SECONDS } from "../../rehearsal/types";
import { collect, count } from "../options";

export interface RehearsalFlags {
  /** Set by the command of that name. */
  rehearse?: boolean;
  repair?: boolean;
  pin?: string[];
  config?: string;
  timeout?: number;
}

export function withRehearsalOptions(command: Command): Command {
  return command
    .optionsGroup("With the plugin that --to names:")
    .option("--repair", "also mend values whose shape changed, where the plugin proves that it helps")
    .option("--pin <provider@version>", "record this version, where the rehearsal on it passes", collect)
    .option("--config <file>", "made-up provider settings as JSON, for a plugin that needs some")
    .option("--timeout <seconds>", `for one call to it (default: ${DEFAULT_TIMEOUT_SECONDS})`, count());
}
