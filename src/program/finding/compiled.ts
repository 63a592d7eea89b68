// The place of a resource in Go, C# or Java. These are never edited, so a search for its words is enough.

import { nameOfUrn } from "../../pulumi/urn";
import { speltIn } from "../instructions";
import { splitPath } from "../paths";
import type { Project } from "../project";
import { classOf } from "../syntax/sdk";
import type { Place, ProgramHazard } from "../types";

/** How many lines after its constructor an input is still taken to be the resource's. */
const REACH = 60;

export function placeInCompiled(project: Project, hazard: ProgramHazard): Place | undefined {
  const className = classOf(hazard.type);
  const constructors =
    project.runtime === "go" ? [`.New${className}(`] : [`.${className}(`, ` ${className}(`];
  const isConstructor = (line: string): boolean => constructors.some((each) => line.includes(each));
  const name = JSON.stringify(nameOfUrn(hazard.urn));
  const hinted = project.recordedPath(hazard);
  const all = [...project.ownSources, ...project.sharedSources].flatMap((path) => {
    const lines = project.workspace.file(path).text.split("\n");
    return lines.flatMap((line, index) => (isConstructor(line) ? [{ path, lines, index }] : []));
  });
  const named = all.filter(
    ({ lines, index }) => lines[index]?.includes(name) || lines[index + 1]?.trim().startsWith(name),
  );
  const candidates = named.length > 0 ? named : all;
  const distance = ({ index }: { index: number }): number => Math.abs(index + 1 - (hazard.source?.line ?? 0));
  const nearest = candidates
    .filter(({ path }) => path === hinted)
    .sort((a, b) => distance(a) - distance(b))[0];
  const found = nearest ?? (candidates.length === 1 ? candidates[0] : named[0]);
  if (!found) return undefined;

  const key = speltIn(project.runtime, splitPath(hazard.path).key);
  const beginnings = [`${key}:`, `${key} =`, `.${key}(`];
  const following = found.lines.slice(found.index + 1, found.index + REACH);
  const next = following.findIndex(
    (line) => isConstructor(line) || beginnings.some((each) => line.trim().startsWith(each)),
  );
  const isInput = key !== "" && next >= 0 && !isConstructor(following[next] ?? "");
  return { path: found.path, line: found.index + 1 + (isInput ? next + 1 : 0) };
}
