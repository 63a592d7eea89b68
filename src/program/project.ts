// A Pulumi project, and the files that may hold its program.

import { basename, dirname, extname, resolve, sep } from "node:path";
import { parse } from "jsonc-parser";
import { remembered } from "../base/remembered";
import { textOf, valueAt } from "./syntax/expressions";
import type { Tree } from "./syntax/tree";
import type { RecordedResource } from "./types";
import type { Workspace } from "./workspace";

const ENDINGS = {
  nodejs: [".ts", ".js", ".mts", ".cts", ".mjs", ".cjs", ".tsx", ".jsx"],
  python: [".py"],
  yaml: [],
  go: [".go"],
  dotnet: [".cs", ".fs", ".vb"],
  java: [".java", ".kt"],
  unknown: [],
};

export type Runtime = keyof typeof ENDINGS;

export class Project {
  readonly runtime: Runtime;
  /** Whether the program's language has a parser here. */
  readonly isParsed: boolean;
  readonly folder: string;
  /** The folder that `main` names, or else the project's own. */
  readonly programFolder: string;
  readonly configFolder: string;
  private own?: string[];

  /** `manifest` is Pulumi.yaml. */
  constructor(
    readonly workspace: Workspace,
    readonly name: string,
    readonly manifest: Tree,
  ) {
    const { root, file } = manifest;
    const written = textOf(valueAt(valueAt(root, "runtime"), "name") ?? valueAt(root, "runtime")) ?? "";
    const runtime = written === "bun" ? "nodejs" : written;
    this.runtime = Object.hasOwn(ENDINGS, runtime) ? (runtime as Runtime) : "unknown";
    this.isParsed = ["nodejs", "python", "yaml"].includes(runtime);
    this.folder = dirname(file.path);
    const folderAt = (key: string): string => resolve(this.folder, textOf(valueAt(root, key)) ?? ".");
    const main = folderAt("main");
    this.programFolder = extname(main) && main !== this.folder ? dirname(main) : main;
    this.configFolder = folderAt("stackConfigDir");
  }

  stackFile(stack: string): string | undefined {
    return this.workspace.yamlFile(this.configFolder, `Pulumi.${stack}`);
  }

  /** The file in which the last deployment made a resource. It is text from a state, and may lead anywhere. */
  recordedPath({ source }: RecordedResource): string | undefined {
    return source && resolve(this.folder, source.file);
  }

  get ownSources(): string[] {
    return (this.own ??=
      this.runtime === "yaml"
        ? [this.manifest.file.path, this.workspace.yamlFile(this.programFolder, "Main") ?? []].flat()
        : this.sourcesAmong(this.workspace.filesOf(this)));
  }

  /** The files that lie in no project, such as a library of components that several projects import. */
  get sharedSources(): string[] {
    const { workspace, runtime } = this;
    return remembered(workspace.sharedSources, runtime, () => this.sourcesAmong(workspace.filesOf()));
  }

  mentioning(word: string): Tree[] {
    return [this.ownSources, this.sharedSources].flatMap((paths) => this.workspace.mentioning(paths, word));
  }

  private sourcesAmong(paths: string[]): string[] {
    const endings: string[] = ENDINGS[this.runtime];
    const outputs = paths
      .filter((path) => basename(path) === "tsconfig.json")
      .flatMap((path) => this.outputOf(path));
    const isCompiled = (path: string): boolean =>
      /\.d\.[cm]?ts$/.test(path) ||
      (path.endsWith("js") &&
        (this.workspace.has(`${path.slice(0, -2)}ts`) || outputs.some((out) => path.startsWith(out))));
    return paths.filter((path) => endings.includes(extname(path)) && !isCompiled(path));
  }

  /** The folder that the TypeScript compiler writes to, unless that is where its sources are. */
  private outputOf(path: string): string[] {
    const settings = parse(this.workspace.file(path).text) as {
      compilerOptions?: { outDir?: unknown };
    } | null;
    const outDir = settings?.compilerOptions?.outDir;
    const folder = resolve(dirname(path), typeof outDir === "string" ? outDir : ".");
    return folder === dirname(path) ? [] : [folder + sep];
  }
}
