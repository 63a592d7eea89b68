// The folder that `--program` names: its projects and their files. Every path comes from listing that folder, and
// links are not followed, so nothing outside it is ever read or written.

import { type Dirent, readdirSync, realpathSync } from "node:fs";
import { dirname, extname, join, relative, sep } from "node:path";
import { messageOf, usage } from "../base/errors";
import { byText } from "../base/order";
import { remembered } from "../base/remembered";
import { Project, type Runtime } from "./project";
import { SourceFile } from "./source-file";
import { textOf, valueAt } from "./syntax/expressions";
import { SyntaxProblem, Tree } from "./syntax/tree";
import { readYaml } from "./syntax/yaml";

const YAML_ENDINGS = [".yaml", ".yml", ".json"];
const NOT_SOURCE = ["node_modules", "site-packages", "__pycache__"];
/** A folder that holds one of these is a Python environment. */
const ENVIRONMENT_MARKS = ["pyvenv.cfg", "conda-meta"];

export class Workspace {
  readonly root: string;
  readonly projects: Project[] = [];
  /** Project files and folders that could not be read, each with its cause. */
  readonly problems: string[] = [];
  /** The sources that lie in no project, which all projects of a runtime share. */
  readonly sharedSources = new Map<Runtime, string[]>();
  private readonly paths = new Set<string>();
  /** Every file, by the folder of the nearest project above it. Those of no project are under the empty text. */
  private readonly byProject = new Map<string, string[]>();
  private readonly files = new Map<string, SourceFile>();
  private readonly trees = new Map<string, Tree>();
  private readonly mentions = new Map<string[], Map<string, Tree[]>>();
  private readonly readers = new Map<Tree["language"], (tree: Tree) => void>([["yaml", readYaml]]);

  constructor(folder: string) {
    try {
      this.root = realpathSync(folder);
      readdirSync(this.root);
    } catch (error) {
      throw usage(`${folder}: ${messageOf(error)}`);
    }
    this.list(this.root, "");
    if (this.projects.length === 0) {
      throw usage(
        this.problems[0] ?? `${folder} holds no Pulumi project: there is no Pulumi.yaml in it or below it`,
      );
    }
  }

  private list(folder: string, outer: string): void {
    let entries: Dirent[];
    try {
      entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => byText(a.name, b.name));
    } catch (error) {
      this.problems.push(`${this.shown(folder)}: ${messageOf(error)}`);
      return;
    }
    if (folder !== this.root && entries.some(({ name }) => ENVIRONMENT_MARKS.includes(name))) return;
    const paths = entries.filter((entry) => entry.isFile()).map(({ name }) => join(folder, name));
    for (const path of paths) this.paths.add(path);
    const projectFile = this.yamlFile(folder, "Pulumi");
    if (projectFile) this.addProject(projectFile);
    const owner = projectFile ? folder : outer;
    remembered(this.byProject, owner, () => []).push(...paths);
    for (const entry of entries) {
      const isSource = entry.isDirectory() && !entry.name.startsWith(".") && !NOT_SOURCE.includes(entry.name);
      if (isSource) this.list(join(folder, entry.name), owner);
    }
  }

  private addProject(path: string): void {
    const manifest = this.parse(path);
    const value = valueAt(manifest.root, "name");
    const name = textOf(value);
    // A template for `pulumi new` has a placeholder there.
    if (value?.kind === "name") return;
    if (name !== undefined) this.projects.push(new Project(this, name, manifest));
    else this.problems.push(this.problemOf(manifest) ?? `${this.shown(path)} has no name`);
  }

  has(path: string): boolean {
    return this.paths.has(path);
  }

  /** The file of this name with any ending that Pulumi takes. */
  yamlFile(folder: string, name: string): string | undefined {
    return YAML_ENDINGS.map((ending) => join(folder, name + ending)).find((path) => this.has(path));
  }

  /** The files in a project's folder, without those of projects inside it. With no project, those of none. */
  filesOf(project?: Project): string[] {
    return this.byProject.get(project?.folder ?? "") ?? [];
  }

  /** The nearest files of this name, from a folder upwards. */
  upwards(folder: string, name: string): string[] {
    const here = this.has(join(folder, name)) ? [join(folder, name)] : [];
    return folder.startsWith(this.root + sep) ? [...here, ...this.upwards(dirname(folder), name)] : here;
  }

  file(path: string): SourceFile {
    return remembered(this.files, path, () => new SourceFile(path));
  }

  /** Loads the parser of a language. `parse` needs it. */
  async prepare(runtime: Runtime): Promise<void> {
    if (runtime === "nodejs")
      this.readers.set("javascript", (await import("./syntax/javascript")).readJavaScript);
    if (runtime === "python") this.readers.set("python", (await import("./syntax/python")).readPython);
  }

  parse(path: string): Tree {
    return remembered(this.trees, path, () => this.parseAs(this.file(path), this.file(path).text));
  }

  /** Parses only those of some files that mention a word. */
  mentioning(paths: string[], word: string): Tree[] {
    const byWord = remembered(this.mentions, paths, () => new Map());
    const mayMention = ({ text, problem }: SourceFile) =>
      text ? text.includes(word) : problem !== undefined;
    return remembered(byWord, word, () =>
      paths.filter((path) => mayMention(this.file(path))).map((path) => this.parse(path)),
    );
  }

  /** Parses a text in the language of a file, such as that file after its edits. */
  parseAs(file: SourceFile, text: string): Tree {
    const language = languageOf(extname(file.path));
    const read = this.readers.get(language);
    if (!read) throw new Error(`no parser is loaded for ${language}`);
    let tree = new Tree(file, language, text);
    try {
      if (file.problem && !file.text) throw new SyntaxProblem(file.problem);
      read(tree);
    } catch (error) {
      if (!(error instanceof SyntaxProblem || error instanceof RangeError)) throw error;
      tree = new Tree(file, language, text);
      tree.problem = error instanceof SyntaxProblem ? error : new SyntaxProblem("it is nested too deeply");
    }
    return tree;
  }

  /** A path as messages give it. */
  shown(path: string): string {
    return pathFrom(this.root, path);
  }

  problemOf({ file, problem }: Tree): string | undefined {
    if (!problem) return undefined;
    return `${this.shown(file.path)}, line ${file.placeAt(problem.offset).line}, cannot be read: ${problem.message}`;
  }
}

export function pathFrom(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, "/") || ".";
}

function languageOf(ending: string): Tree["language"] {
  if (YAML_ENDINGS.includes(ending)) return "yaml";
  return ending === ".py" ? "python" : "javascript";
}
