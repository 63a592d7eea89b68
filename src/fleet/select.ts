// Which of the stacks that were found a run works on.

import type { Stack } from "../backends/store";
import { usage } from "../base/errors";
import { compileGlob, type Glob } from "../base/glob";
import { readNamedFile } from "../files/named";
import { unwrap } from "../files/saved-form";
import { digest } from "../files/crypto";
import type { Shard } from "../formats/report";

export interface StackChoice {
  /** Globs. */
  project?: readonly string[];
  stack?: readonly string[];
  /** Exact names, as `[organization/]project/stack`. */
  names?: readonly string[];
}

/** One name a line. Blank lines and `#` comments are passed over. */
export function readNames(path: string): string[] {
  return readNamedFile(path, "unreadable", (saved) => {
    const text = new TextDecoder().decode(unwrap(saved).text);
    const names = text.split(/[\r\n]+/).map((line) => line.replace(/#.*/, "").trim());
    if (!names.some(Boolean)) throw new Error("it lists no stack");
    return [...new Set(names)].filter(Boolean);
  });
}

export function select<T extends Stack>(stacks: readonly T[], choice: StackChoice): T[] {
  const { project = [], stack = [], names } = choice;
  if (project.length + stack.length === 0 && !names) return [...stacks];
  const file = stacks.find(({ address, error }) => !("name" in address) && !error);
  if (file) {
    const cause = "--project, --stack and --stacks-from pick among the stacks of a backend";
    throw usage(`${cause}, and ${file.source} is a file`);
  }
  const [projects, patterns, listed] = [project.map(compileGlob), stack.map(compileGlob), new Set(names)];
  const passes = (globs: Glob[], texts: string[]): boolean =>
    globs.length === 0 || globs.some((glob) => texts.some(glob));
  return stacks.filter((each) => {
    if (each.error) return true;
    const { projectName, fullNames, stackName } = namesOf(each);
    return (
      passes(projects, [projectName]) &&
      passes(patterns, [stackName, ...fullNames]) &&
      (!names || fullNames.some((name) => listed.has(name)))
    );
  });
}

/** A listed name that no backend has fails, as a file that is not there does. */
export function missingStacks(stacks: readonly Stack[], names: readonly string[]): Stack[] {
  if (names.length === 0) return [];
  const known = new Set(stacks.flatMap((stack) => namesOf(stack).fullNames));
  return names
    .filter((name) => !known.has(name))
    .map((name) => ({
      source: name,
      address: { kind: "backend", url: "", name },
      relative: name,
      error: "no such stack. A listed name is `project/stack`",
    }));
}

/** By a hash of its name, so that a stack's shard does not depend on which others exist. */
export function inShard({ address, relative }: Stack, { index, count }: Shard): boolean {
  const name = "name" in address ? address.name : relative;
  return digest("sha256", [Buffer.from(name)]).readUInt32BE() % count === index - 1;
}

function namesOf({ address }: Stack): { projectName: string; stackName: string; fullNames: string[] } {
  const parts = "name" in address ? address.name.split("/") : [];
  const fullNames = [parts.join("/"), parts.slice(-2).join("/")];
  // A self-managed backend has one organization, with this name.
  if (address.kind === "backend" && parts.length === 2) fullNames.push(`organization/${address.name}`);
  return { projectName: parts.at(-2) ?? "", stackName: parts.at(-1) ?? "", fullNames };
}
