// `--program`, `--accept` and `--sarif`: settles the hazards that are fixed or accepted, before a report is shown.

import { existsSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { everyStack, type Report, type StackReport } from "../../formats/report";
import { CODES } from "../../judge/codes";
import type { Issue } from "../../judge/issue";
import { takesUpgrade } from "../../program/manifests/versions";
import { review } from "../../program/review";
import { hazardOf, type Place } from "../../program/types";
import { pathFrom, Workspace } from "../../program/workspace";
import { passes } from "../../rehearsal/types";
import { renderSarif, type SarifHazard } from "../../report/sarif";
import type { Flags } from "../states/flags";
import { save } from "../states/show";
import { say } from "../terminal";
import { Accepted } from "./accepted";
import { settleRehearsal } from "./rehearsed";
import { isOpen, programStackOf, upgradesOf } from "./stacks";

/** Finds fault with the folder and the file at once, before any state is read. */
export function reviewer(flags: Flags): (report: Report) => Promise<void> {
  const workspace = flags.program === undefined ? undefined : new Workspace(flags.program);
  for (const problem of workspace?.problems ?? []) say(`warning: ${problem}`);
  const accepted = new Accepted(flags.accept);
  return async (report) => {
    const stacks = everyStack(report);
    const places = workspace ? await settleFixed(workspace, report) : new Map<Issue, Place>();
    for (const stack of stacks) {
      for (const issue of stack.issues) accepted.settle(issue);
      settleRehearsal(stack, accepted);
    }
    // An entry may be meant for a stack that this run did not see.
    if (!report.shard && !report.unreached) accepted.warnOfUnused();
    if (flags.sarif === undefined) return;
    const hazards = stacks.flatMap((stack) => sarifHazardsOf(stack, places));
    const failures = stacks.flatMap(({ source, error }) =>
      error === undefined ? [] : `${source}: ${error}`,
    );
    const sarif = renderSarif(hazards, repositoryOf(workspace?.root ?? process.cwd()), failures);
    await save(flags.sarif, [Buffer.from(sarif)]);
  };
}

/** Gives each open issue its present place, and settles those whose cause is gone from the source. */
async function settleFixed(workspace: Workspace, report: Report): Promise<Map<Issue, Place>> {
  const stacks = new Map(
    everyStack(report).flatMap((stack) => {
      const inProgram = programStackOf(stack, stack.issues.filter(isOpen).map(hazardOf));
      return inProgram ? [[inProgram, stack] as const] : [];
    }),
  );
  const upgrades = upgradesOf(report);
  const { cases, projects } = await review(workspace, [...stacks.keys()], upgrades);
  const places = new Map<Issue, Place>();
  for (const { project, stack, hazard, place, status } of cases) {
    const { issue } = hazard;
    if (!project) continue;
    places.set(issue, place ?? project.manifest.file.placeAt(0));
    if (place) issue.source = { file: pathFrom(project.folder, place.path), line: place.line };
    const tried = stacks.get(stack)?.rehearsal?.resources.find(({ urn }) => urn === issue.urn)?.cured;
    if (status === "done" && issue.cause.hazard && (!tried || passes(tried)))
      issue.cause = { ...issue.cause, code: "fixed-in-program" };
  }
  for (const [inProgram, stack] of stacks) {
    const project = projects.get(inProgram);
    const isBumped = (owner: string) =>
      project && upgrades.some((each) => takesUpgrade(project, owner, each));
    stack.issues = stack.issues.filter(
      ({ cause }) => cause.code !== "component-holds-provider" || !isBumped(cause.type),
    );
  }
  const withoutProject = cases.filter(({ project }) => !project);
  for (const obstacle of new Set(withoutProject.map((each) => each.obstacle))) say(`warning: ${obstacle}`);
  return places;
}

function sarifHazardsOf(stack: StackReport, places: Map<Issue, Place>): SarifHazard[] {
  return stack.issues
    .filter((issue) => isOpen(issue) || issue.cause.code === "accepted")
    .map((issue) => {
      const { urn, source, type, path, kind, advice } = hazardOf(issue);
      const { title, possible, answer } = CODES[issue.cause.code];
      // With no program, the project is taken to be the current folder.
      const place = places.get(issue) ?? { path: resolve(source?.file ?? "Pulumi.yaml"), line: source?.line };
      const certain = !possible && answer !== "unjudged";
      const facts = { kind, title, certain, advice, accepted: issue.cause.hazard?.reason };
      return { urn, type, path, ...facts, stack: stack.name ?? stack.source, place };
    });
}

/** Code hosts want paths from the top of the repository. */
function repositoryOf(start: string): string {
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    if (dirname(folder) === folder)
      return (start + sep).startsWith(process.cwd() + sep) ? process.cwd() : start;
  }
}
