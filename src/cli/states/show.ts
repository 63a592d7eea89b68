import { messageOf, usage } from "../../base/errors";
import { inPieces } from "../../base/pieces";
import { writeResult } from "../../files/write";
import { print, type StandardStream } from "../../files/standard-streams";
import type { Report } from "../../formats/report";
import type { Hints } from "../../report/sentences";
import { paintFor } from "../../report/style";
import { summarize, type Summary, totalsOf } from "../../report/summary";
import { textOf } from "../../report/text";
import { someOf } from "../../report/words";
import { say } from "../terminal";
import type { Flags } from "./flags";
import { exitStatus, gatesFailedIn } from "./status";

/** Prints the report in the forms that the flags ask for, and returns the exit status that it calls for. */
export async function show(
  report: Report,
  flags: Flags,
  hints: Hints,
  stream: StandardStream = process.stdout,
): Promise<number> {
  let summary: Summary | undefined;
  const forPeople = (): Summary => (summary ??= summarize(report));
  if (flags.json) {
    const { jsonParts } = await import("../../report/json");
    await print(inPieces(jsonParts(totalsOf(report))), stream);
  } else if (flags.markdown) {
    const { markdownOf } = await import("../../report/markdown");
    await print(markdownOf(forPeople(), hints), stream);
  } else if (report.stacks.length !== 1 || report.stacks[0]?.error === undefined) {
    // A lone stack's error is on standard error already, and is all that there is to say.
    await print(textOf(forPeople(), paintFor(stream), { ...hints, all: flags.all }), stream);
  }
  if (flags.html !== undefined) {
    const { htmlParts } = await import("../../report/page/html");
    await save(flags.html, inPieces(htmlParts(forPeople(), hints)));
  }
  const status = exitStatus(report);
  return failsGate(report, flags, stream) && status !== 1 ? 2 : status;
}

/** What `--program`, `--accept` and `--sarif` do to a report. Without them, their parsers are not loaded. */
export async function reviewerFor(flags: Flags): Promise<((report: Report) => Promise<void>) | undefined> {
  if ((flags.program ?? flags.accept ?? flags.sarif) === undefined) return undefined;
  return (await import("../fix/review")).reviewer(flags);
}

export async function save(path: string, slices: Iterable<Uint8Array>): Promise<void> {
  try {
    await writeResult(path, slices);
  } catch (error) {
    throw usage(`cannot write ${path}: ${messageOf(error)}`);
  }
}

/** Says which conditions of `--fail-on` hold, unless that would spoil a report on standard error. */
function failsGate(report: Report, { check, failOn = [] }: Flags, stream: StandardStream): boolean {
  if (!check && failOn.length === 0) return false;
  const failed = gatesFailedIn(report);
  for (const gate of stream === process.stderr ? [] : failOn) {
    const stacks = failed.get(gate);
    if (stacks) say(`--fail-on ${gate}: ${someOf(stacks.names, 3, stacks.count)}`);
  }
  return failOn.some((gate) => failed.has(gate)) || (check === true && failed.has("stale"));
}
