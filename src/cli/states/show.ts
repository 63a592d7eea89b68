import { messageOf, usage } from "../../base/errors";
import { hasStrips } from "../../fleet/reports";
import type { Report, StackReport } from "../../fleet/types";
import { jsonPieces } from "../../report/json";
import { paintFor } from "../../report/style";
import { formatText, type Hints } from "../../report/text";
import { type Slices, writeResult } from "../../files/write";
import { print, type StandardStream } from "../print";
import type { Flags } from "./flags";

/** Prints the report in the forms that the flags ask for, and returns the exit status that it calls for. */
export async function show(
  report: Report,
  flags: Flags,
  hints: Hints,
  stream: StandardStream = process.stdout,
): Promise<number> {
  if (flags.json) {
    await print(jsonPieces(report), stream);
  } else if (report.stacks.length !== 1 || report.stacks[0]?.error === undefined) {
    // A lone stack's error is on standard error already, and is all that there is to say.
    await print(formatText(report, paintFor(stream), hints), stream);
  }
  if (flags.html !== undefined) {
    const { formatHtml } = await import("../../report/html");
    await save(flags.html, [Buffer.from(formatHtml(report))]);
  }
  return exitStatus(report.stacks, flags);
}

export async function save(path: string, slices: Slices): Promise<void> {
  try {
    await writeResult(path, slices);
  } catch (error) {
    throw usage(`cannot write ${path}: ${messageOf(error)}`);
  }
}

export function exitStatus(stacks: readonly StackReport[], { check }: Flags): number {
  if (stacks.some(({ status }) => status === "failed")) return 1;
  if (check && stacks.some((stack) => hasStrips(stack) && (stack.backup ?? stack.out) === undefined))
    return 2;
  return stacks.some(({ status }) => status === "skipped" || status === "partial") ? 3 : 0;
}
