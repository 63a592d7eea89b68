// Where a program asks for a package: in package.json or requirements.txt, in Pulumi.yaml, or in a `version` option.

import { dirname } from "node:path";
import { findNodeAtLocation, type ParseError, parseTree } from "jsonc-parser";
import minVersion from "semver/ranges/min-version";
import validRange from "semver/ranges/valid";
import { majorOf } from "../../schema/version";
import { optionValuesOf } from "../finding/values";
import type { Project } from "../project";
import type { SourceFile } from "../source-file";
import { type Expression, type Span, textOf, valueAt } from "../syntax/expressions";

/** Where a program says which versions of a package it takes. */
export interface Requirement extends Span {
  file: SourceFile;
  /** The oldest version that it allows. Undefined if it is no range of versions, such as a path or a tag. */
  least: string | undefined;
  /** The text for its span that asks for a version in the same way. Undefined if only a tool can write that. */
  rewritten(version: string): string | undefined;
  /** Why `rewritten` gives nothing, where the cause lies in the file and not in the range. */
  problem?: string;
  /** The command that installs what the file asks for, and where to run it. */
  install: { folder: string; command: string };
}

const SECTIONS = ["dependencies", "devDependencies"];
const SCOPES = ["@pulumi", "@pulumiverse"];
const LOCK_FILES = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };
/** A package's name with any extras, its version clauses, and the rest of the line. */
const LINE = /^([ \t]*([\w.-]+)(?:\[[^\]]*\])?)((?:[ \t,]*[<>=!~]=?=?[ \t]*[\w.*+]+)*)(.*)/gm;
const LOWER_BOUND = /(===?|~=|>=?)[ \t]*(\d+)(?:\.(\d+))?(?:\.(\d+))?/;

/** What the nearest list of packages that names a package asks of it. */
export function listedRequirements(project: Project, name: string): Requirement[] {
  const { workspace, runtime, programFolder } = project;
  if (runtime !== "nodejs" && runtime !== "python") return [];
  const read = runtime === "nodejs" ? inPackageJson : inRequirementsTxt;
  const paths = workspace.upwards(programFolder, runtime === "nodejs" ? "package.json" : "requirements.txt");
  return (
    paths.map((path) => read(project, workspace.file(path), name)).find((found) => found.length > 0) ?? []
  );
}

function inPackageJson({ workspace }: Project, file: SourceFile, name: string): Requirement[] {
  const errors: ParseError[] = [];
  const root = parseTree(file.text, errors);
  const problem = errors[0] && `line ${file.placeAt(errors[0].offset).line} is not valid JSON`;
  const folder = dirname(file.path);
  const manager = Object.entries(LOCK_FILES).find(([lock]) => workspace.upwards(folder, lock).length > 0);
  const install = { folder, command: `${manager?.[1] ?? "npm"} install` };
  const locations = SECTIONS.flatMap((section) => SCOPES.map((scope) => [section, `${scope}/${name}`]));
  const nodes = locations.flatMap((location) => (root && findNodeAtLocation(root, location)) ?? []);
  return nodes.map(({ offset, length, value }) => {
    const range = String(value);
    const least = !problem && validRange(range) ? minVersion(range)?.version : undefined;
    const operator = /^(?:[~^]|>=)?(?=v?\d+\.\d+\.\d+\S*$)/.exec(range)?.[0] ?? "^";
    const rewritten = (version: string): string | undefined => least && JSON.stringify(operator + version);
    return { file, start: offset, end: offset + length, least, rewritten, problem, install };
  });
}

function inRequirementsTxt({ programFolder }: Project, file: SourceFile, name: string): Requirement[] {
  // `pulumi install` knows the project's virtual environment, but only reads the project's own file.
  const isOwn = dirname(file.path) === programFolder;
  const install = {
    folder: dirname(file.path),
    command: isOwn ? "pulumi install" : "pip install -r requirements.txt",
  };
  const lines = [...file.text.matchAll(LINE)];
  return lines.flatMap(({ index, 1: head = "", 2: written = "", 3: clauses = "", 4: rest = "" }) => {
    // Python takes dots, dashes and underscores in a package's name to be the same.
    const normalised = written.toLowerCase().replace(/[._-]+/g, "-");
    if (![`pulumi-${name}`, `pulumiverse-${name}`].includes(normalised)) return [];
    const [, operator, major = "0", minor = "0", patch] = LOWER_BOUND.exec(clauses) ?? [];
    const isPlain = !/^\s*(@|\\|--hash)/.test(rest) && !rest.trimEnd().endsWith("\\");
    const rewritten = (version: string): string | undefined => {
      if (!isPlain) return undefined;
      if (operator?.startsWith("==") && !clauses.includes("*")) return `==${version}`;
      if (operator === "~=") return `~=${patch ? version : version.split(".", 2).join(".")}`;
      return /[<*]/.test(clauses) ? `>=${version},<${majorOf(version) + 1}.0.0` : `>=${version}`;
    };
    const start = index + head.length;
    const least = `${major}.${minor}.${patch ?? 0}`;
    return { file, start, end: start + clauses.length, least, rewritten, install };
  });
}

/** The `version` options of a package's resources, and its entry under `packages` in Pulumi.yaml. */
export function pinnedRequirements(project: Project, name: string): Requirement[] {
  const install = { folder: project.folder, command: "pulumi install" };
  const pinned = (file: SourceFile, value: Expression | undefined): Requirement[] => {
    const [, before = "", least] = /^((?:[\w-]+@)?v?)(\d+\.\d+\.\d+\S*)$/.exec(textOf(value) ?? "") ?? [];
    if (!value || !least || ![`${name}@`, ""].includes(before.replace(/v$/, ""))) return [];
    const rewritten = (version: string): string =>
      file.text.slice(value.start, value.end).replace(least, version);
    return [{ file, start: value.start, end: value.end, least, rewritten, install }];
  };
  const options = (project.isParsed ? project.mentioning("version") : []).flatMap(({ file, declarations }) =>
    declarations
      .filter(({ type }) => type.startsWith(`${name}.`))
      .flatMap((declaration) => optionValuesOf(declaration, ["version"]))
      .flatMap(({ value }) => pinned(file, value)),
  );
  const { file, root } = project.manifest;
  const listed = valueAt(valueAt(root, "packages"), name);
  const isNative = [undefined, name].includes(textOf(valueAt(listed, "source")));
  return [...(isNative ? pinned(file, valueAt(listed, "version") ?? listed) : []), ...options];
}
