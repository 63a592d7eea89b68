import { messageOf, usage } from "../../base/errors";
import { hasStrips } from "../../fleet/reports";
import type { Report, StackReport } from "../../fleet/types";
import { jsonPieces } from "../../report/json";
import { paintFor } from "../../report/style";
import { formatText, type Hints } from "../../report/text";
import { type Slices, writeResult } from "../../files/write";
import type { Flags } from "./flags";

export async function show(
  report: Report,
  flags: Flags,
  hints: Hints,
  stream = process.stdout as NodeJS.WriteStream,
): Promise<void> {
  if (flags.json) {
    for (const piece of jsonPieces(report)) {
      // Wait for a slow reader, rather than hold the whole text.
      await new Promise((resolve) => stream.write(piece, resolve));
    }
  } else if (report.stacks.length !== 1 || report.stacks[0]?.error === undefined) {
    // A lone stack's error is on standard error already, and is all that there is to say.
    stream.write(formatText(report, paintFor(stream), hints));
  }
  if (flags.html !== undefined) {
    const { formatHtml } = await import("../../report/html");
    await save(flags.html, [Buffer.from(formatHtml(report))]);
  }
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
