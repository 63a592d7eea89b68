// The build's last step: see loader.ts. It replaces the entries that `tsc` wrote with calls of the
// loader. A later `tsc` writes them back, so the joined script is never used once it is stale.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, posix, relative, sep } from "node:path";
import { CODE, DIST, SOURCE } from "./loader";

const ENTRIES = ["cli/main.js", "fleet/worker.js"];

/** Those that the entries load on demand, and that a scan of files or of a file backend needs. */
const ON_DEMAND = [
  ...["cli/states/scan.js", "cli/states/migrate.js"],
  ...["backends/urls.js", "backends/self-managed/store.js", "fleet/workers.js"],
];

const ANY_REQUIRE = /\brequire\(["']([^"']+)["']\)/g;
const TOP_LEVEL_REQUIRE = /^(?:const|let|var) .*\brequire\(["']([^"']+)["']\)/gm;
const PACKAGE = /^.*node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/;

const SAMPLE = {
  urn: "urn:pulumi:dev::app::aws:elasticache/replicationGroup:ReplicationGroup::cache",
  type: "aws:elasticache/replicationGroup:ReplicationGroup",
  inputs: { __defaults: ["engine"], engine: "redis" },
};

/** The folder of the dependency that a file belongs to. */
function packageOf(file: string): string | undefined {
  return file.startsWith(DIST + sep) ? undefined : PACKAGE.exec(file)?.[0];
}

/** An entry's own file will hold the call of the loader, and a package's place differs once installed. */
function nameOf(file: string): string {
  const name = (packageOf(file) ? file.replace(PACKAGE, "packages/$1") : relative(DIST, file)).replaceAll(
    sep,
    "/",
  );
  return ENTRIES.includes(name) ? `${name}.joined` : name;
}

function required(file: string, pattern: RegExp): [id: string, file: string][] {
  return [...readFileSync(file, "utf8").matchAll(pattern)]
    .map(([, id = ""]) => id)
    .filter((id) => !isBuiltin(id) && !id.endsWith(".json"))
    .map((id) => [id, createRequire(file).resolve(id)]);
}

function joinModules(): string {
  const files = new Set([...ENTRIES, ...ON_DEMAND].map((name) => join(DIST, name)));
  for (const file of files) for (const [, other] of required(file, TOP_LEVEL_REQUIRE)) files.add(other);
  if (files.has(join(__dirname, "loader.js"))) throw new Error("run tsc first");

  const members = [...files].map((file) => {
    const links = required(file, packageOf(file) ? TOP_LEVEL_REQUIRE : ANY_REQUIRE)
      .filter(([, other]) => files.has(other))
      .map(([id, other]) => [id, nameOf(other)]);
    const body = `function (exports, require, module, __filename, __dirname) {${readFileSync(file, "utf8").replace(/^#!.*/, "")}\n}`;
    return `${JSON.stringify(nameOf(file))}: [${JSON.stringify(Object.fromEntries(links))}, ${body}]`;
  });
  const packages = new Set([...files].flatMap((file) => packageOf(file) ?? []));
  return `${[...packages].map(notice).join("")}({\n${members.join(",\n")}\n})\n`;
}

function notice(folder: string): string {
  const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Record<
    string,
    string
  >;
  // The text of this one is the project's own LICENSE.
  const text = license === "Apache-2.0" ? "" : readFileSync(join(folder, "LICENSE"), "utf8");
  return `/*! Includes ${name}, under the ${license} licence.\n${text}*/\n`;
}

/** V8 compiles a function when it first runs, so the code is taken after a scan. */
function compile(): void {
  const folder = mkdtempSync(join(tmpdir(), "destale-build-"));
  try {
    const state = join(folder, "state.json");
    writeFileSync(state, JSON.stringify({ version: 3, deployment: { resources: [SAMPLE] } }));
    const [main, loader, code] = [join(DIST, "cli/main.js"), join(__dirname, "loader.js"), CODE].map((path) =>
      JSON.stringify(path),
    );
    const program = `process.on("exit", () => fs.writeFileSync(${code}, require(${loader}).compiledCode())); require(${main})`;
    execFileSync(process.execPath, ["-e", program, "scan", state]);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const source = joinModules();
rmSync(CODE, { force: true });
writeFileSync(SOURCE, source);
for (const entry of ENTRIES) {
  const loader = JSON.stringify(`./${posix.relative(dirname(entry), "cli/startup/loader")}`);
  const call = `const { start } = require(${loader});\nstart(${JSON.stringify(nameOf(join(DIST, entry)))});\n`;
  writeFileSync(join(DIST, entry), `#!/usr/bin/env node\n${call}`);
}
compile();
