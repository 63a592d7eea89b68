import { basename, dirname } from "node:path";
import { messageOf, usage } from "../../base/errors";
import { printableJson } from "../../base/printable";
import { print } from "../../files/standard-streams";
import type { StackReport } from "../../formats/report";
import { type Fix, planFix } from "../../program/fix";
import { hazardOf, type ProgramHazard, type ProgramStack } from "../../program/types";
import { Workspace } from "../../program/workspace";
import { paintFor } from "../../report/style";
import { counted, someOf } from "../../report/words";
import type { Flags } from "../states/flags";
import { requestOf, work } from "../states/work";
import { checkCanAsk, confirm, say } from "../terminal";
import { Accepted } from "./accepted";
import { closingText, planText, resultOf } from "./result";
import { isOpen, programStackOf, rulesWithProgram, upgradesOf } from "./stacks";

export async function fix(targets: string[], flags: Flags & { program: string }): Promise<number> {
  if (!flags.to && !flags.schema) throw usage("name the version to move to, such as --to aws@7");
  if (flags.config !== undefined && !flags.rehearse) throw usage("--config goes with --rehearse");
  const workspace = new Workspace(flags.program);
  for (const problem of workspace.problems) say(`warning: ${problem}`);
  const accepted = new Accepted(flags.accept);
  const { rules, tasks, afterwards } = await requestOf(targets, flags);
  const { report } = await work({ mode: "scan", rules: rulesWithProgram(rules) }, tasks, flags);
  afterwards?.(report);

  // A stack that could not be read may need something else of the same lines.
  const failed = report.stacks.filter(({ error }) => error !== undefined);
  const held = new Set(failed.flatMap(({ name }) => name?.split("/").at(-2) ?? []));
  for (const project of held)
    say(`the project ${project} is left as it is, since one of its stacks could not be read`);
  const stacks = report.stacks
    .flatMap((stack) => programStackOf(stack, hazardsToCure(stack, accepted)) ?? [])
    .filter(({ project }) => !held.has(project));
  accepted.warnOfUnused();

  const plan = await planFix(workspace, stacks, upgradesOf(report));
  if (plan.files.size > 0) warnOfUnexamined(workspace, stacks, plan);
  const result = resultOf(plan, report);
  if (!flags.json) await print(planText(result, paintFor(process.stdout)));
  const writes = !flags.json || !!flags.yes;
  if (writes && plan.files.size > 0) {
    if (!flags.yes) checkCanAsk("nothing was changed. Pass --yes to write these edits");
    if (!flags.yes && !(await confirm(`Write ${counted(plan.files.size, "file")}?`)))
      throw usage("nothing was changed");
    await write(workspace, plan);
  }
  await print(flags.json ? `${printableJson({ ...result, written: writes }, 2)}\n` : closingText(result));
  if (failed.length > 0) return 1;
  const isManual = [...result.hazards, ...result.versions].some(({ status }) => status === "manual");
  return isManual || (!writes && plan.files.size > 0) ? 2 : 0;
}

/** One that must not be edited loses its cure, and so also holds back the same edit for the other stacks. */
function hazardsToCure({ issues, rehearsal }: StackReport, accepted: Accepted): ProgramHazard[] {
  const rehearsed = new Map(rehearsal?.resources.map((resource) => [resource.urn, resource.cured]));
  return issues.filter(isOpen).flatMap((issue) => {
    const cured = rehearsed.get(issue.urn);
    if (!issue.cause.hazard && (cured === "same" || cured === "update")) return [];
    const hazard = hazardOf(issue);
    accepted.settle(issue);
    if (issue.cause.code === "accepted") return [{ ...hazard, cure: undefined }];
    if (cured !== "replace" || !hazard.cure) return [hazard];
    const advice = `${hazard.advice} In the rehearsal, that edit replaced the resource.`;
    return [{ ...hazard, cure: undefined, advice }];
  });
}

/** A project's Pulumi.STACK.yaml files tell which stacks its lines also serve. */
function warnOfUnexamined(workspace: Workspace, stacks: readonly ProgramStack[], { hazards }: Fix): void {
  const edited = new Set(hazards.flatMap(({ status, project }) => (status === "edited" ? project : [])));
  const examined = new Set(stacks.map(({ project, stack }) => `${project}/${stack}`));
  const unexamined = workspace.projects
    .filter((project) => edited.has(project))
    .flatMap((project) =>
      workspace
        .filesOf(project)
        .filter((path) => dirname(path) === project.configFolder)
        .flatMap((path) => /^Pulumi\.(.+?)(?<!\.deploy)\.ya?ml$/.exec(basename(path))?.[1] ?? [])
        .map((stack) => `${project.name}/${stack}`),
    )
    .filter((name) => !examined.has(name));
  if (unexamined.length > 0)
    say(`warning: the edits also reach stacks that were not examined: ${someOf(unexamined, 5)}`);
}

/** Each file is wholly old or wholly new. After a failure, the same command makes the edits that are still missing. */
async function write(workspace: Workspace, { files }: Fix): Promise<void> {
  const written: string[] = [];
  let current = "";
  try {
    for (const file of files.keys()) {
      current = file.path;
      file.checkUnchanged();
    }
    for (const [file, text] of files) {
      current = file.path;
      await file.write(text);
      written.push(workspace.shown(file.path));
    }
  } catch (error) {
    const state =
      written.length > 0 ? `These were written, and no others: ${written.join(", ")}` : "Nothing was changed";
    throw usage(`cannot write ${workspace.shown(current)}: ${messageOf(error)}. ${state}`);
  }
}
