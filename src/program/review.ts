// Looks each hazard up in its program: where it is, and whether its cause is still there.

import { remembered } from "../base/remembered";
import { packageOf, typeOfUrn } from "../pulumi/urn";
import { type Change, Obstacle } from "./editing/change";
import { changesFor } from "./editing/cures";
import { DeclaredInputs } from "./editing/inputs";
import { NotSet } from "./editing/rename";
import { placeInCompiled } from "./finding/compiled";
import { findDeclarations, type DeclarationMatch } from "./finding/declarations";
import { isDefaultProvider, settingsIn } from "./finding/settings";
import { instructionFor } from "./instructions";
import { componentTask } from "./manifests/versions";
import { keysOf, splitPath } from "./paths";
import type { Project } from "./project";
import { valueAt } from "./syntax/expressions";
import { pythonName } from "./syntax/sdk";
import type { Declaration } from "./syntax/tree";
import type { Place, ProgramHazard, ProgramStack, ProgramTask, TargetRelease } from "./types";
import type { Workspace } from "./workspace";

export interface Review {
  cases: Case[];
  /** The project of each stack that has one. */
  projects: Map<ProgramStack, Project>;
}

export type PlacedChange = Change & { declaration: Declaration };

/** The words with which a program lets a function change the inputs of its resources. */
const TRANSFORM_WORDS = [
  "ransformation",
  "transforms",
  "registerResourceTransform",
  "register_resource_transform",
];

export async function review(
  workspace: Workspace,
  stacks: readonly ProgramStack[],
  upgrades: readonly TargetRelease[],
): Promise<Review> {
  const { cases, projects }: Review = { cases: [], projects: new Map() };
  for (const stack of stacks) {
    const { project, obstacle } = projectOf(workspace, stack);
    if (project) projects.set(stack, project);
    if (project && stack.hazards.length > 0) await workspace.prepare(project.runtime);
    const byResource = new Map<string, ProgramHazard[]>();
    for (const hazard of stack.hazards) remembered(byResource, hazard.urn, () => []).push(hazard);
    for (const hazard of stack.hazards) {
      const each = new Case(project, stack, hazard, byResource.get(hazard.urn) ?? []);
      if (!project) each.obstacle = obstacle;
      else if (hazard.owner) Object.assign(each, componentTask(project, hazard, upgrades));
      else each.examine(project);
      cases.push(each);
    }
  }
  return { cases, projects };
}

function projectOf(workspace: Workspace, { project: name, stack }: ProgramStack) {
  const named = workspace.projects.filter((project) => project.name === name);
  const configured = named.filter((project) => project.stackFile(stack));
  const projects = configured.length > 0 ? configured : named;
  if (projects.length === 1) return { project: projects[0] };
  if (projects.length === 0) return { obstacle: `No project in the program's folder is called ${name}.` };
  const folders = projects.map(({ folder }) => workspace.shown(folder));
  return { obstacle: `Several projects are called ${name}: those in ${folders.join(" and ")}.` };
}

/** A hazard, with the changes that would end it at each declaration that may make its resource. */
export class Case implements ProgramTask {
  status: ProgramTask["status"] = "manual";
  place?: Place;
  obstacle?: string;
  readonly instruction: string;
  declarations: Declaration[] = [];
  changes: PlacedChange[] = [];
  private readonly isSetting: boolean;

  /** `others` are all the hazards of the same resource. */
  constructor(
    readonly project: Project | undefined,
    readonly stack: ProgramStack,
    readonly hazard: ProgramHazard,
    private readonly others: ProgramHazard[],
  ) {
    this.isSetting = isDefaultProvider(hazard.urn);
    const namespace = this.isSetting ? `${packageOf(hazard.type)}:` : "";
    this.instruction = instructionFor(hazard, project?.runtime ?? "unknown", namespace);
  }

  examine(project: Project): void {
    const { workspace } = project;
    if (!this.isSetting && !project.isParsed) {
      this.place = placeInCompiled(project, this.hazard) ?? this.recordedPlace(project);
      if (project.runtime === "unknown")
        this.obstacle = `destale does not know the runtime in ${workspace.shown(project.manifest.file.path)}.`;
      return;
    }
    const { declarations, unread } = this.isSetting ? this.findSettings(project) : this.findResource(project);
    const [first] = (this.declarations = declarations);
    if (unread?.problem) {
      this.place = unread.file.placeAt(unread.problem.offset);
      this.obstacle = `${workspace.problemOf(unread)}.`;
    } else if (!first) {
      this.place = this.recordedPlace(project);
      this.obstacle = this.isSetting
        ? `Pulumi.${this.stack.stack}.yaml is missing or empty.`
        : "No declaration of this type and name was found in the program.";
    } else this.plan(project, first);
  }

  private plan(project: Project, first: Declaration): void {
    const results = this.declarations.map((declaration) => ({
      declaration,
      result: this.attempt(declaration),
    }));
    const relevant = results.filter(({ result }) => !(result instanceof NotSet));
    for (const { declaration, result } of relevant.length > 0 ? relevant : results) {
      if (result instanceof Obstacle) return this.leave(result, declaration);
      this.changes.push(...result.map((change) => ({ ...change, declaration })));
    }
    const [edit] = this.changes;
    this.place = edit?.declaration.tree.file.placeAt(edit.at.start) ?? first.tree.file.placeAt(first.start);
    this.status = edit ? "edited" : "done";
    const path = edit ? undefined : this.transformThatMaySet(project);
    if (path)
      this.leave(
        new Obstacle(`A transformation in ${project.workspace.shown(path)} may still set it.`),
        first,
      );
  }

  attempt(declaration: Declaration): Change[] | Obstacle {
    try {
      return changesFor(new DeclaredInputs(declaration, this.hazard.path, this.others), this.hazard);
    } catch (error) {
      if (error instanceof Obstacle) return error;
      throw error;
    }
  }

  /** Leaves the hazard to a person. */
  leave({ message, at }: Obstacle, declaration: Declaration): void {
    this.changes = [];
    this.status = "manual";
    this.place = declaration.tree.file.placeAt((at ?? declaration).start);
    if (message) this.obstacle = message;
  }

  private findResource(project: Project): DeclarationMatch {
    const successors = this.others.flatMap(({ cure }) => (cure?.edit === "retype" ? [cure.to] : []));
    return findDeclarations(project, this.stack, this.hazard, [typeOfUrn(this.hazard.urn), ...successors]);
  }

  /** The stack's file, and the project's if that has the setting. */
  private findSettings(project: Project): DeclarationMatch {
    const path = project.stackFile(this.stack.stack);
    const trees = [...(path ? [project.workspace.parse(path)] : []), project.manifest];
    const all = trees.flatMap((tree) => settingsIn(tree, packageOf(this.hazard.type)) ?? []);
    const having = all.filter((settings) => {
      const { spellings } = new DeclaredInputs(settings, keysOf(this.hazard.path)[0] ?? "", this.others);
      return spellings.some((key) => valueAt(settings.inputs, key));
    });
    const declarations = having.length > 0 ? having : all.filter(({ tree }) => tree !== project.manifest);
    return { declarations, unread: trees.find(({ problem }) => problem) };
  }

  /** The recorded position counts only if it names a file that was listed. */
  private recordedPlace(project: Project): Place | undefined {
    const [path, source] = [project.recordedPath(this.hazard), this.hazard.source];
    return path && source && project.workspace.has(path) ? { path, line: source.line } : undefined;
  }

  /** A file that has a transformation, and whose functions still write a key that the arguments no longer have. */
  private transformThatMaySet(project: Project): string | undefined {
    if (this.hazard.kind !== "input-removed" || this.isSetting) return undefined;
    const { key } = splitPath(this.hazard.path);
    const trees = TRANSFORM_WORDS.flatMap((word) => project.mentioning(word));
    return trees.find(({ writtenKeys }) => writtenKeys.has(key) || writtenKeys.has(pythonName(key)))?.file
      .path;
  }
}
