// The flags that choose a report's forms, and what makes it fail.

import { type Command, InvalidArgumentError, Option } from "commander";
import { type Gate, GATE_NAMES } from "../../report/gate";

function gates(list: string, earlier: Gate[] = []): Gate[] {
  const named = list.split(",").map((name) => {
    const gate = GATE_NAMES.find((each) => each === name.trim());
    if (!gate) throw new InvalidArgumentError(`"${name}" is not one of ${GATE_NAMES.join(", ")}.`);
    return gate;
  });
  return [...new Set([...earlier, ...named])];
}

export function withReportOptions(command: Command): Command {
  return command
    .optionsGroup("Report:")
    .option("--json", "print the report as JSON")
    .addOption(new Option("--markdown", "print it for a pull request or a ticket").conflicts("json"))
    .option("--html <file>", "also write it as one self-contained page");
}

export function withFailOn(command: Command): Command {
  return command.option("--fail-on <list>", `exit with 2 for any of: ${GATE_NAMES.join(", ")}`, gates);
}
