// What `destale fix` has to say, as JSON and as text.

import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { byText } from "../../base/order";
import { printable } from "../../base/printable";
import { remembered } from "../../base/remembered";
import type { Report } from "../../formats/report";
import type { Fix } from "../../program/fix";
import type { ProgramTask } from "../../program/types";
import { pathFrom } from "../../program/workspace";
import { nameOfUrn } from "../../pulumi/urn";
import type { Paint } from "../../report/style";
import { counted, number, shellWord, someOf } from "../../report/words";

export type FixResult = ReturnType<typeof resultOf>;

/** Paths are relative to the current folder. */
export function resultOf({ files, hazards, versions }: Fix, report: Report) {
  const shown = (path: string): string => pathFrom(process.cwd(), path);
  const itemOf = ({ status, place, instruction, obstacle }: ProgramTask) => {
    return { status, file: place && shown(place.path), line: place?.line, instruction, obstacle };
  };
  const diffs = [...files].map(([{ path, mark, text }, edited]) => {
    return { file: shown(path), diff: diffOf(shown(path), mark + text, mark + edited) };
  });
  const commands = versions
    .flatMap(({ install }) => install ?? [])
    .map(({ folder, command }) =>
      shown(folder) === "." ? command : `(cd ${shellWord(shown(folder))} && ${command})`,
    );
  const stale = report.stacks.filter(({ issues }) => issues.some(({ cause }) => cause.code === "stale"));
  return {
    format: 1,
    command: "fix",
    written: false,
    files: diffs.sort((a, b) => byText(a.file, b.file)),
    hazards: hazards.map((task) => {
      const { urn, path, kind, issue } = task.hazard;
      const status = issue.cause.code === "accepted" ? ("accepted" as const) : task.status;
      return { stack: `${task.stack.project}/${task.stack.stack}`, urn, path, kind, ...itemOf(task), status };
    }),
    versions: versions.map(itemOf),
    commands: [...new Set(commands)],
    stacksToMigrate: stale.length,
  };
}

function diffOf(name: string, before: string, after: string): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(`a/${name}`, `b/${name}`, before, after, "", "", options);
}

const COLORS = new Map<string, Parameters<Paint>[0]>(
  Object.entries({ "-": "red", "+": "green", "@": "dim" } as const),
);
const TALLIES = {
  edited: "these edits fix #",
  done: "# fixed already",
  accepted: "# accepted",
  manual: "# left to you",
};

/** What comes before the question. */
export function planText(result: FixResult, paint: Paint): string {
  const { files, hazards } = result;
  const diffs = files
    .flatMap(({ diff }) => diff.split("\n"))
    .map((line) => {
      // Tabs and the carriage return of a line's end are part of the patch. Other control characters are spelt out.
      const safe = line.replace(/[^\t\r]+|\r(?!$)/g, printable);
      const color = COLORS.get(line.charAt(0));
      return color ? paint(color, safe) : safe;
    });
  const tally = Object.entries(TALLIES).flatMap(([status, words]) => {
    const count = hazards.filter((hazard) => hazard.status === status).length;
    return count > 0 ? words.replace("#", number(count)) : [];
  });
  const left = leftLines(result, paint);
  return [
    ...diffs,
    ...(left.length > 0 ? [paint("bold", "Left to you:"), ...left, ""] : []),
    hazards.length > 0
      ? `${counted(hazards.length, "hazard")}: ${tally.join(", ")}.\n`
      : "The stacks have no hazards.\n",
  ].join("\n");
}

/** What comes once the files are written. */
export function closingText({ files, commands, stacksToMigrate }: FixResult): string {
  const done = files.length > 0 ? `Wrote ${counted(files.length, "file")}.` : "No file was changed.";
  if (files.length + commands.length === 0) return `${done}\n`;
  const next = commands.map((command) => printable(command));
  if (stacksToMigrate > 0)
    next.push(`destale migrate, with the same targets and version, for ${counted(stacksToMigrate, "stack")}`);
  return `${[`${done} Next:`, ...next, "pulumi preview --refresh --run-program"].join("\n  ")}\n`;
}

/** One entry for each line and instruction, however many resources and stacks it serves. */
function leftLines({ hazards, versions }: FixResult, paint: Paint): string[] {
  const manual = [...hazards, ...versions].filter(({ status }) => status === "manual");
  manual.sort((a, b) => byText(a.file ?? "", b.file ?? "") || (a.line ?? 0) - (b.line ?? 0));
  const groups = new Map<string, (typeof manual)[number] & { names: Set<string>; stacks: Set<string> }>();
  for (const item of manual) {
    const key = JSON.stringify([item.file, item.line, item.instruction, item.obstacle]);
    const group = remembered(groups, key, () => ({
      ...item,
      names: new Set<string>(),
      stacks: new Set<string>(),
    }));
    if (!("urn" in item)) continue;
    group.names.add(nameOfUrn(item.urn));
    group.stacks.add(item.stack);
  }
  return [...groups.values()].flatMap(({ file, line, instruction, obstacle, names, stacks }) => {
    const served = names.size > 0 && `${someOf([...names], 3)} in ${someOf([...stacks], 3)}`;
    return [
      `  ${printable([file && `${file}:${line}`, served].filter(Boolean).join("  "))}`,
      `    ${printable(instruction)}`,
      ...(obstacle ? [`    ${paint("dim", printable(obstacle))}`] : []),
    ];
  });
}
