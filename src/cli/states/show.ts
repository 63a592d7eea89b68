import { messageOf, usage } from "../../base/errors";
import { writeResult } from "../../files/write";
import type { Report, StackReport } from "../../fleet/types";
import { finalOutcome } from "../../rehearsal/types";
import { jsonPieces } from "../../report/json";
import type { Hints } from "../../report/sentences";
import { paintFor } from "../../report/style";
import { summarize, type Summary, type Totals, totalsOf } from "../../report/summary";
import { textOf } from "../../report/text";
import { someOf } from "../../report/words";
import { print, type StandardStream } from "../print";
import { say } from "../terminal";
import type { Flags } from "./flags";

/** Prints the report in the forms that the flags ask for, and returns the exit status that it calls for. */
export async function show(
  report: Report,
  flags: Flags,
  hints: Hints,
  stream: StandardStream = process.stdout,
): Promise<number> {
  let summary: Summary | undefined;
  const forPeople = (): Summary => (summary ??= summarize(report));
  const totals = flags.json && flags.html === undefined ? totalsOf(report) : forPeople();
  if (flags.json) {
    await print(jsonPieces(totals), stream);
  } else if (flags.markdown) {
    const { markdownOf } = await import("../../report/markdown");
    await print(markdownOf(forPeople(), hints), stream);
  } else if (report.stacks.length !== 1 || report.stacks[0]?.error === undefined) {
    // A lone stack's error is on standard error already, and is all that there is to say.
    await print(textOf(forPeople(), paintFor(stream), { ...hints, all: flags.all }), stream);
  }
  if (flags.html !== undefined) {
    const { htmlPieces } = await import("../../report/page/html");
    await save(flags.html, encoded(htmlPieces(forPeople(), hints)));
  }
  const status = exitStatus(report.stacks);
  return failsGate(totals, flags, stream) && status !== 1 ? 2 : status;
}

function* encoded(pieces: Iterable<string>): Generator<Uint8Array> {
  for (const piece of pieces) yield Buffer.from(piece);
}

export async function save(path: string, slices: Iterable<Uint8Array>): Promise<void> {
  try {
    await writeResult(path, slices);
  } catch (error) {
    throw usage(`cannot write ${path}: ${messageOf(error)}`);
  }
}

/** The status that the stacks call for, whatever the schemas found in them. */
export function exitStatus(stacks: readonly StackReport[]): number {
  if (stacks.some(({ status }) => status === "failed")) return 1;
  const outcomes = new Set(
    stacks.flatMap(
      ({ rehearsal }) => rehearsal?.resources.map((each) => finalOutcome(rehearsal, each)) ?? [],
    ),
  );
  if (outcomes.has("error") || outcomes.has("replace")) return 2;
  const isIncomplete = stacks.some(({ status }) => status === "skipped" || status === "partial");
  return outcomes.has("unknown") || isIncomplete ? 3 : 0;
}

/** Says which conditions of `--fail-on` hold, unless that would spoil a report on standard error. */
function failsGate({ gates }: Totals, { check, failOn = [] }: Flags, stream: StandardStream): boolean {
  const failed = failOn.filter((gate) => gates[gate].count > 0);
  for (const gate of stream === process.stderr ? [] : failed) {
    say(`--fail-on ${gate}: ${someOf(gates[gate].names, 3, gates[gate].count)}`);
  }
  return failed.length > 0 || (check === true && gates.stale.count > 0);
}
