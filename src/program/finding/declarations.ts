// Finds where a program makes a resource: by its type and its name, with the recorded position as a hint.

import { remembered } from "../../base/remembered";
import { nameOfUrn, typeOfUrn } from "../../pulumi/urn";
import type { Project } from "../project";
import { type Expression, lastNameOf, valueAt } from "../syntax/expressions";
import { classOf, pathOfToken, typeKey } from "../syntax/sdk";
import type { Declaration, Tree } from "../syntax/tree";
import type { ProgramStack, RecordedResource } from "../types";
import { type Callers, originsOf, type Trail } from "./values";

export interface DeclarationMatch {
  /** More than one where the source does not tell which makes the resource. */
  declarations: Declaration[];
  /** A file that may make the resource, and that cannot be read. */
  unread?: Tree;
}

/** Known pieces of a name, with something unknown between each two. One piece alone is a whole name. */
type NamePattern = readonly string[];

const ANYTHING: NamePattern = ["", ""];
const MOST_PATTERNS = 2000;

const candidates = new WeakMap<Project, Map<string, Map<Declaration, NamePattern[]>>>();
const recordedLines = new WeakMap<ProgramStack, Map<string, number[]>>();

/** `tokens` are the resource's type and its successor, which the program may have changed to. */
export function findDeclarations(
  project: Project,
  stack: ProgramStack,
  resource: RecordedResource,
  tokens: string[],
): DeclarationMatch {
  const trees = [
    ...new Set(
      tokens.flatMap((token) => project.mentioning(project.runtime === "yaml" ? "" : classOf(token))),
    ),
  ];
  const known = remembered(candidates, project, () => new Map());
  const patterns = remembered(known, tokens.join(), () => namesDeclaredIn(project, trees, tokens));
  const all = [...patterns.keys()];
  const name = nameOfUrn(resource.urn);
  const fitting = (counts: (pattern: NamePattern) => boolean): Declaration[] =>
    all.filter((each) => patterns.get(each)?.some((pattern) => counts(pattern) && matches(pattern, name)));
  const hinted = project.recordedPath(resource);
  const isHinted = ({ tree }: Declaration): boolean => tree.file.path === hinted;
  const preferred = (some: Declaration[]) => (some.some(isHinted) ? some.filter(isHinted) : some);
  const pointed = pointedAt(resource, all.filter(isHinted), stack);

  const exact = fitting((pattern) => pattern.length === 1);
  const possible = exact.length > 0 ? exact : fitting(() => true);
  if (pointed && possible.includes(pointed)) return { declarations: [pointed] };
  if (exact.length > 0) return { declarations: preferred(exact) };
  // A name that fits only in part is no evidence against a position in an installed package.
  if (hinted?.includes("node_modules") || hinted?.includes("site-packages")) return { declarations: [] };
  const isNear = (each: Declaration) =>
    hinted ? isHinted(each) : project.ownSources.includes(each.tree.file.path);
  const partial = fitting((pattern) => pattern.some(Boolean));
  const declarations = preferred(possible.filter((each) => isNear(each) || partial.includes(each)));
  return { declarations, unread: trees.find(({ problem }) => problem) };
}

/**
 * The declaration that a recorded position means, among those of its type in its file. Lines move, but their order
 * stays: if the state has as many lines of this type as the file has, the second of them is the second here.
 */
function pointedAt({ urn, source }: RecordedResource, inFile: Declaration[], stack: ProgramStack) {
  if (!source || inFile.length === 0) return undefined;
  const known = remembered(recordedLines, stack, () => new Map());
  const lines = remembered(known, `${typeOfUrn(urn)} ${source.file}`, () => {
    const alike = [...stack.resources, ...stack.hazards].filter(
      (other) => other.source?.file === source.file && typeOfUrn(other.urn) === typeOfUrn(urn),
    );
    return [...new Set(alike.map((other) => other.source?.line ?? 0))].sort((a, b) => a - b);
  });
  if (lines.length === inFile.length) return inFile[lines.indexOf(source.line)];
  return inFile.find(({ tree, start }) => tree.file.placeAt(start).line === source.line);
}

/** The declarations of some types, in the order of their files and lines, each with the names that it may give. */
function namesDeclaredIn(project: Project, trees: Tree[], tokens: string[]): Map<Declaration, NamePattern[]> {
  const callers: Callers = ({ callable, index, name }) =>
    project
      .mentioning(callable)
      .flatMap(({ calls }) => calls.filter(({ callee }) => lastNameOf(callee) === callable))
      .flatMap(({ positional, keywords }) => valueAt(keywords, name) ?? positional[index] ?? []);
  const keys = tokens.map((token) => typeKey(pathOfToken(token)));
  const ofTypes = trees.flatMap(({ declarations }) => declarations.filter(({ type }) => keys.includes(type)));
  return new Map(ofTypes.map((declaration) => [declaration, patternsOf(declaration.name, callers)]));
}

function patternsOf(name: Expression, callers: Callers, trail: Trail = []): NamePattern[] {
  return originsOf(name, trail, callers).flatMap(({ value, trail: way }) => {
    if (value.kind === "literal") return [[String(value.value)]];
    if (value.kind !== "template") return [ANYTHING];
    let patterns: NamePattern[] = [[""]];
    for (const part of value.parts) {
      const next = typeof part === "string" ? [[part]] : patternsOf(part, callers, way);
      const endings = next.length * patterns.length > MOST_PATTERNS ? [ANYTHING] : next;
      patterns = patterns.flatMap((start) => endings.map((ending) => joined(start, ending)));
    }
    return patterns;
  });
}

function joined(start: NamePattern, [first = "", ...rest]: NamePattern): NamePattern {
  return [...start.slice(0, -1), (start.at(-1) ?? "") + first, ...rest];
}

function matches([first = "", ...pieces]: NamePattern, name: string): boolean {
  const last = pieces.pop();
  if (last === undefined) return name === first;
  let at = first.length;
  for (const piece of pieces) {
    const found = name.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return name.startsWith(first) && name.endsWith(last) && at <= name.length - last.length;
}
