// Moves a program to the provider's new version, or tells a person how.

import { dirname } from "node:path";
import { remembered } from "../../base/remembered";
import { firstReleaseTaking, majorsTakenBy } from "../../judge/components";
import { packageOf, typeOfUrn } from "../../pulumi/urn";
import { isOlder, majorOf } from "../../schema/version";
import { replacement, type TextEdit } from "../editing/text-edits";
import type { Project } from "../project";
import type { SourceFile } from "../source-file";
import { capitalized } from "../syntax/sdk";
import type { ProgramHazard, ProgramStack, ProgramTask, TargetRelease } from "../types";
import type { Workspace } from "../workspace";
import { listedRequirements, pinnedRequirements, type Requirement } from "./requirements";

export interface VersionTask extends ProgramTask {
  edit?: TextEdit & { file: SourceFile };
  install?: Requirement["install"];
}

export function planVersions(
  workspace: Workspace,
  projects: Map<ProgramStack, Project>,
  upgrades: readonly TargetRelease[],
): VersionTask[] {
  const providers = new Map<Project, Set<string>>();
  for (const [stack, project] of projects) {
    const used = remembered(providers, project, () => new Set());
    for (const { urn } of [...stack.resources, ...stack.hazards]) used.add(packageOf(typeOfUrn(urn)));
  }
  const unexamined = workspace.projects.filter((project) => !providers.has(project));
  const tasks = [...providers].flatMap(([project, used]) =>
    upgrades
      .filter(({ provider }) => used.has(provider))
      .flatMap((each) => tasksOf(project, each, unexamined)),
  );
  // Projects may share a list of packages.
  const identify = ({ place, edit, instruction }: VersionTask) =>
    JSON.stringify([place, edit?.start, instruction]);
  return [...new Map(tasks.map((task) => [identify(task), task])).values()];
}

function tasksOf(
  project: Project,
  { provider, version, least }: TargetRelease,
  unexamined: Project[],
): VersionTask[] {
  const listed = listedRequirements(project, provider);
  const tasks = [...listed, ...pinnedRequirements(project, provider)].map((requirement): VersionTask => {
    const { file, install, problem } = requirement;
    const task = { place: file.placeAt(requirement.start), instruction: `Move ${provider} to ${version}.` };
    if (requirement.least && !isOlder(requirement.least, least)) return { ...task, status: "done" };
    const left = (obstacle: string): VersionTask => ({ ...task, status: "manual", obstacle });
    const mayShare = dirname(file.path) !== project.programFolder && listed.includes(requirement);
    const sharer =
      mayShare && unexamined.find((other) => listedRequirements(other, provider)[0]?.file === file);
    if (sharer)
      return left(`The project ${sharer.name} uses this file too, and none of its stacks was examined.`);
    if (file.problem ?? problem) return left(`The file cannot be edited: ${file.problem ?? problem}.`);
    const text = requirement.rewritten(version);
    if (text === undefined) return left("The requirement is not a plain range of versions.");
    return { ...task, status: "edited", edit: { file, ...replacement(requirement, text) }, install };
  });
  if (listed.length > 0 || (project.runtime === "yaml" && tasks.length > 0)) return tasks;
  const task = {
    place: project.manifest.file.placeAt(0),
    instruction: commandFor(project, provider, version),
  };
  if (project.runtime !== "yaml") return [...tasks, { ...task, status: "manual" }];
  // A YAML program that names no version takes the newest plugin that is installed, so it has nothing to edit.
  return [{ ...task, status: "done", install: { folder: ".", command: pluginInstall(provider, version) } }];
}

function pluginInstall(name: string, version: string): string {
  return `pulumi plugin install resource ${name} ${version}`;
}

function commandFor({ workspace, runtime, programFolder }: Project, name: string, version: string): string {
  const major = majorOf(version);
  switch (runtime) {
    case "nodejs":
      return `Run \`npm install @pulumi/${name}@${version}\`.`;
    case "python": {
      const hasLock = (lock: string): boolean => workspace.upwards(programFolder, lock).length > 0;
      const tool = hasLock("uv.lock") ? "uv add" : hasLock("poetry.lock") ? "poetry add" : "pip install";
      return `Run \`${tool} "pulumi-${name}>=${version},<${major + 1}"\`.`;
    }
    case "go":
      return `Run \`go get github.com/pulumi/pulumi-${name}/sdk/v${major}@v${version}\`, and change the imports to \`sdk/v${major}\`.`;
    case "dotnet":
      return `Run \`dotnet add package Pulumi.${name.split("-").map(capitalized).join("")} --version ${version}\`.`;
    case "java":
      return `Set the version of \`com.pulumi:${name}\` to ${version} in the build file.`;
    default:
      return `Run \`${pluginInstall(name, version)}\`.`;
  }
}

/** Whether the project asks for a release of a component package that takes the new provider. */
export function takesUpgrade(project: Project, owner: string, { provider, version }: TargetRelease): boolean {
  const least = listedRequirements(project, owner)[0]?.least;
  return least !== undefined && !!majorsTakenBy(owner, least, provider)?.includes(majorOf(version));
}

/** A component's child is cured by such a release. */
export function componentTask(
  project: Project,
  { owner = "", type, advice }: ProgramHazard,
  upgrades: readonly TargetRelease[],
): ProgramTask {
  const provider = packageOf(type);
  const target = upgrades.find((upgrade) => upgrade.provider === provider);
  const major = target ? majorOf(target.version) : NaN;
  const release = firstReleaseTaking(owner, provider, major);
  const instruction = release
    ? `Move ${owner} to ${release} or later, which takes ${provider} ${major}. Read its upgrade guide first.`
    : `The package ${owner} makes this resource. Move to a release of it that takes the new ${provider}, and check that it deals with this: ${advice}`;
  const [requirement] = listedRequirements(project, owner);
  const status = target && takesUpgrade(project, owner, target) ? "done" : "manual";
  return { status, place: requirement?.file.placeAt(requirement.start), instruction };
}
