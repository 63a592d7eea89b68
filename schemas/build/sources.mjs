// What a provider's source declares, at every release. It sees what no probe can: releases and a beta
// provider that conda-forge lacks, and attributes in blocks that the provider refuses in a dry run.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { byVersion } from "../../dist/plugins/binaries.js";
import { CACHE } from "../../test/support/places.mjs";
import { cached } from "./cache.mjs";
import { expand, readGo } from "./go-schema.mjs";
import { remember } from "./history.mjs";

const TYPES = {
  String: "string",
  Bool: "bool",
  Int: "int",
  Float: "float",
  List: "list",
  Set: "set",
  Map: "map",
};
const IGNORED = /_test\.go$|\/(migration|parse|validate|client|sdk|sdkhacks)\/|data_source|_sweeper\.go$/;

/** By each target's version: `past`, as `remember` makes it for each resource, and `declared` at that version. */
export function sourceHistory({ terraform, source, history, targets }) {
  const wanted = targets.map(({ binary }) => binary);
  return cached(`${terraform}-source-${history[0]}-${wanted.join("-")}`, () => {
    const clone = new Source(source.repository, source.folders);
    const past = {};
    const answers = {};
    for (const version of clone.releases(history[0], wanted[0])) {
      // A patch release may withdraw a default, but hardly ever brings one that the next release lacks.
      if (!version.endsWith(".0") && !wanted.includes(version)) continue;
      const declared = clone.resourcesAt(version);
      if (wanted.includes(version)) answers[version] = { past: structuredClone(past), declared };
      for (const [name, attributes] of Object.entries(declared))
        remember((past[name] ??= {}), attributes, `v${version}`);
    }
    return answers;
  });
}

export class Source {
  /** By blob, since most files are the same from one release to the next. */
  files = new Map();

  constructor(repository, folders) {
    this.folders = folders;
    this.clone = join(CACHE, "sources", repository.replace("/", "+"));
    if (!existsSync(this.clone)) {
      execFileSync("git", ["clone", "--bare", `https://github.com/${repository}`, this.clone], {
        stdio: "inherit",
      });
    }
  }

  git(args, input) {
    return execFileSync("git", [`--git-dir=${this.clone}`, ...args], {
      input,
      maxBuffer: 2 ** 30,
      encoding: "latin1",
    });
  }

  /** Oldest first. */
  releases(first, last) {
    const versions = this.git(["tag"])
      .split("\n")
      .flatMap((tag) => /^v(\d+\.\d+\.\d+)$/.exec(tag)?.[1] ?? []);
    return versions
      .filter((each) => byVersion(first, each) <= 0 && byVersion(each, last) <= 0)
      .sort(byVersion);
  }

  /** The Go files under these paths, read, as `{ path, file }`. */
  filesAt(version, paths, wanted) {
    const listed = this.git(["ls-tree", "-r", `v${version}`, ...paths])
      .split("\n")
      .map((line) => ({ blob: line.slice(12, 52), path: line.slice(53) }))
      .filter(({ path }) => path.endsWith(".go") && wanted(path));
    const unread = [...new Set(listed.map(({ blob }) => blob))].filter((blob) => !this.files.has(blob));
    const batch = unread.length > 0 ? this.git(["cat-file", "--batch"], unread.join("\n")) : "";
    let at = 0;
    for (const blob of unread) {
      const start = batch.indexOf("\n", at) + 1;
      const size = Number(batch.slice(at, start).split(" ")[2] ?? -1);
      const text = batch.slice(start, start + Math.max(size, 0));
      const imports = [...text.matchAll(/^\t(\w+ )?"([^"]+)"$/gm)].map(([, alias, path]) => [
        alias?.trim() ?? path.split("/").at(-1),
        path,
      ]);
      // The copy lets go of the whole batch, which a slice of it would keep alive.
      this.files.set(
        blob,
        JSON.parse(JSON.stringify({ ...readGo(text), imports: Object.fromEntries(imports) })),
      );
      at = start + size + 1;
    }
    return listed.map(({ blob, path }) => ({ path, file: this.files.get(blob) }));
  }

  /** By Terraform name, each resource's attributes. Beside the usual fields, each has `defaults` and `isOpaque`. */
  resourcesAt(version) {
    const packages = new Map();
    const files = this.filesAt(version, this.folders, (path) => !IGNORED.test(path));
    const scopes = files.map(({ path, file }) => {
      const folder = dirname(path);
      if (!packages.has(folder)) packages.set(folder, { declarations: new Map(), constants: new Map() });
      const scope = { file, ...packages.get(folder) };
      for (const name in file.declarations)
        scope.declarations.set(name, { node: file.declarations[name], scope });
      for (const name in file.constants) scope.constants.set(name, file.constants[name]);
      return scope;
    });
    const imported = ({ file }, alias) => packages.get(file.imports[alias]?.split("/").slice(3).join("/"));
    const lookUp = (scope, name) => {
      const [alias, member] = name.split(".");
      return scope.declarations.get(name) ?? (member && imported(scope, alias)?.declarations.get(member));
    };
    const valueOf = ({ text, scope }) => {
      const bare = text.replace(/^(?:string|int|int64|float64)\((.*)\)$/, "$1");
      const [, alias, member] = /^(\w+)\.(\w+)$/.exec(bare) ?? [];
      const constant = member
        ? (imported(scope, alias)?.constants.get(member) ??
          this.vendored(version, scope.file.imports[alias], member))
        : scope.constants.get(bare);
      return literal(constant ?? bare);
    };
    const resources = {};
    for (const scope of scopes) {
      for (const [name, builder] of Object.entries(scope.file.resources)) {
        const root = lookUp(scope, builder);
        if (root) resources[name] = attributesOf(expand(root, lookUp), valueOf);
      }
    }
    return resources;
  }

  vendoredConstants = new Map();

  /** A constant of a cloud's SDK. Their paths name an API version, so one release's answer serves for all. */
  vendored(version, path, name) {
    if (!path) return undefined;
    const key = `${path} ${name}`;
    if (!this.vendoredConstants.has(key)) {
      const files = this.filesAt(version, [`vendor/${path}/`], (each) =>
        /(constants|enums|models)\.go$/.test(each),
      );
      for (const { file } of files) {
        for (const [each, value] of Object.entries(file.constants))
          this.vendoredConstants.set(`${path} ${each}`, value);
      }
      if (!this.vendoredConstants.has(key)) this.vendoredConstants.set(key, undefined);
    }
    return this.vendoredConstants.get(key);
  }
}

function literal(text) {
  return /^("[ -[\]-~]*"|-?\d+(\.\d+)?|true|false)$/.test(text) ? JSON.parse(text) : undefined;
}

function attributesOf({ children }, valueOf) {
  const entries = Object.entries(children).filter(([name]) => name !== "[]");
  return Object.fromEntries(entries.map(([name, node]) => [name, attributeOf(node, valueOf)]));
}

/** `isOpaque` says that it may have a default besides `defaults`: a function, or something that was not read. */
function attributeOf(node, valueOf) {
  const { Type = [], Default = [], DefaultFunc = [], MaxItems = [] } = node.fields;
  const type = TYPES[/\.Type(\w+)$/.exec(Type[0]?.text)?.[1]];
  // The bridge stores a default such as "256" as its attribute's type.
  const typed = (value) =>
    typeof value === "string" && /int|float|bool/.test(type) ? literal(value) : value;
  const values = Default.filter(({ text }) => text !== "nil")
    .map(valueOf)
    .map(typed);
  const is = (field) => node.fields[field]?.some(({ text }) => text !== "false") || undefined;
  const attributes = attributesOf(node, valueOf);
  const element = node.children["[]"] && attributeOf(node.children["[]"], valueOf).type;
  return {
    type,
    defaults: [...new Set(values.filter((value) => value !== undefined))],
    isOpaque: !type || DefaultFunc.length > 0 || values.includes(undefined) || undefined,
    ...{ required: is("Required"), optional: is("Optional"), computed: is("Computed") },
    // Whether a suppressed diff replaces cannot be read here.
    forceNew: is("DiffSuppressFunc") ? undefined : is("ForceNew"),
    ...{ deprecated: is("Deprecated"), sensitive: is("Sensitive") },
    maxItems: Number(MaxItems[0]?.text) || undefined,
    ...(Object.keys(attributes).length > 0 ? { attributes } : element && { element: { type: element } }),
  };
}
