// One line makes many resources, and one constant has many uses. An edit of either is safe only if all of them want it.

import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { remembered } from "../base/remembered";
import { typeOfUrn } from "../pulumi/urn";
import { Obstacle } from "./editing/change";
import { identityOf } from "./editing/text-edits";
import { findDeclarations } from "./finding/declarations";
import { keysOf } from "./paths";
import type { Project } from "./project";
import type { Case, PlacedChange, Review } from "./review";
import type { Name } from "./syntax/expressions";
import { pythonName, sdkPathOf } from "./syntax/sdk";
import type { Declaration, Tree } from "./syntax/tree";

/** Declared types that allow any key. */
const OPEN_TYPES = ["Record", "dict", "Dict", "Mapping", "Any"];

/** Leaves each edit that some resource of the same line does not want. */
export function leaveDisputed({ cases, projects }: Review): void {
  const topicOf = ({ tree, start }: Declaration, { hazard: { cure, kind, path } }: Case): string => {
    const isByIndex = cure?.edit === "set" || kind === "replacement";
    return [tree.file.path, start, kind, isByIndex ? path : keysOf(path).join(".")].join("\n");
  };
  const alike = new Map<string, Case[]>();
  for (const each of cases) {
    for (const declaration of each.declarations)
      remembered(alike, topicOf(declaration, each), () => []).push(each);
  }
  const made = new Map<string, Map<Declaration, string[]>>();
  for (const each of cases) {
    const { cure, type } = each.hazard;
    for (const { declaration, at } of each.changes) {
      const sharers = (alike.get(topicOf(declaration, each)) ?? []).map(({ hazard }) => hazard);
      const other = sharers.find((hazard) => !isDeepStrictEqual(hazard.cure, cure))?.urn;
      let cause = other && `The same line also makes ${other}, which needs something else.`;
      if (!cause && cure?.edit === "set") {
        // A value that suits one resource could replace another that has a different one.
        const wanting = new Set(sharers.map(({ urn }) => urn));
        const urns = remembered(made, type, () => resourcesByDeclaration(projects, type)).get(declaration);
        const without = urns?.find((urn) => !wanting.has(urn));
        if (without) cause = `The same line also makes ${without}, which may have another value.`;
        if (each.declarations.length > 1) cause = "Several declarations may make this resource.";
      }
      const { problem } = declaration.tree.file;
      if (problem) cause = `The file cannot be edited: ${problem}.`;
      if (cause) each.leave(new Obstacle(cause, at), declaration);
    }
  }
}

function resourcesByDeclaration(projects: Review["projects"], type: string): Map<Declaration, string[]> {
  const made = new Map<Declaration, string[]>();
  for (const [stack, project] of projects) {
    if (!project.isParsed) continue;
    for (const resource of stack.resources.filter(({ urn }) => typeOfUrn(urn) === type)) {
      for (const declaration of findDeclarations(project, stack, resource, [type]).declarations)
        remembered(made, declaration, () => []).push(resource.urn);
    }
  }
  return made;
}

/** Leaves each edit that would reach something else through a variable. True if any was left. */
export function leaveShared(cases: Case[]): boolean {
  // For each change, the uses of variables through which some resource wants it.
  const wantedThrough = new Map<string, Set<Name | string>>();
  const usesWanting = ({ declaration, edits, relocation }: PlacedChange): Set<Name | string> => {
    const identity = [
      declaration.tree.file.path,
      ...edits.map(identityOf),
      relocation?.reference.start,
      relocation?.to,
    ];
    return remembered(wantedThrough, identity.join("\n"), () => new Set());
  };
  for (const change of cases.flatMap(({ changes }) => changes)) {
    for (const step of change.trail) usesWanting(change).add(step);
  }
  let hasLeft = false;
  for (const each of cases) {
    for (const change of each.changes) {
      const cause = causeAgainst(change, usesWanting(change), each.project);
      if (!cause) continue;
      each.leave(new Obstacle(cause, change.at), change.declaration);
      hasLeft = true;
      break;
    }
  }
  return hasLeft;
}

function causeAgainst(
  { declaration, trail, alters }: PlacedChange,
  wanting: Set<Name | string>,
  project?: Project,
) {
  const { tree } = declaration;
  for (const [at, name] of trail.entries()) {
    if (typeof name === "string" || !name.binding) continue;
    const { references, exported, annotation } = name.binding;
    const key = trail.slice(at).find((step) => typeof step === "string");
    const other = references.find((use) => !wanting.has(use) && !readsOtherKey(use, key));
    const shown = `\`${name.name}\``;
    if (other)
      return `${shown} is also used on line ${tree.file.placeAt(other.start).line}, which the edit would change too.`;
    if (exported || (project && mayBeImported(name, tree, project)))
      return `${shown} is exported, so others may depend on it as it is.`;
    const takesKeys = annotation?.some((type) => sdkPathOf(type) ?? OPEN_TYPES.includes(type.name));
    if (annotation && alters && (!takesKeys || (alters === "shape" && key === undefined)))
      return `${shown} has a declared type, which would have to change too.`;
  }
  return undefined;
}

function readsOtherKey({ parent }: Name, key: string | undefined): boolean {
  return !!parent && !parent.isCalled && key !== undefined && pythonName(parent.name) !== pythonName(key);
}

/** Any variable at the top of a Python module can be imported, and CommonJS exports show as uses. */
function mayBeImported({ name, binding }: Name, tree: Tree, project: Project): boolean {
  if (tree.language !== "python" || tree.scope.bindings.get(name) !== binding) return false;
  const module = basename(tree.file.path, ".py");
  const mayImport = (other: Tree) => other !== tree && (module === "__init__" || other.text.includes(module));
  return module !== "__main__" && project.mentioning(name).some(mayImport);
}
