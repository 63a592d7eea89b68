import { statSync } from "node:fs";
import { join, sep } from "node:path";
import type { Stack } from "../../backends/store";
import { usage } from "../../base/errors";
import type { Task } from "../../fleet/types";
import { Outputs } from "../overwriting";
import type { Flags } from "./flags";

/** Claims the page of `--html`. `others` are the files that the command reads beside its states and its flags'. */
export function outputsFor(
  stacks: readonly Stack[],
  flags: Flags,
  ...others: (string | undefined)[]
): Outputs {
  const states = stacks.map(({ address }) =>
    address.kind === "file" ? address.path : address.kind === "stdin" ? "-" : undefined,
  );
  const inputs = [...states, ...(flags.schema ?? []), flags.stacksFrom, flags.config, ...others];
  return new Outputs(inputs).claimFile("--html", flags.html);
}

/** Gives each state its place under `--out`, and refuses what would lose one. */
export function withOutputs(
  stacks: readonly Stack[],
  targets: readonly string[],
  out: string,
  outputs: Outputs,
): Task[] {
  if (out === "") throw usage("--out needs a path");
  const existing = out === "-" ? undefined : statSync(out, { throwIfNoEntry: false });
  const one = targets.length === 1 && stacks.length === 1 && stacks[0]?.source === targets[0];
  const folder =
    out !== "-" && (existing ? existing.isDirectory() : !one || out.endsWith("/") || out.endsWith(sep));
  if (!folder && stacks.length > 1) {
    throw usage(
      `${stacks.length} states cannot all go to ${out === "-" ? "standard output" : out}: give --out a folder`,
    );
  }
  return stacks.map((stack) => {
    const path = folder ? join(out, stack.relative) : out;
    const other = path === "-" ? undefined : outputs.claim("--out", path, stack.source);
    if (other === "--html")
      throw usage(`${path} is taken by a state or by another output: choose another name`);
    if (other)
      throw usage(
        `${other} and ${stack.source} would both go to ${path}: name the folder that holds them both`,
      );
    return { ...stack, out: path };
  });
}
