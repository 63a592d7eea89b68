// `destale fix`, and `--program`, `--accept` and `--sarif`, as users run them.

import { deepEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { CLI, ROOT } from "../support/places.mjs";
import { folderWith } from "./support.mjs";

const SECRET = "hunter2-stored";
const PROGRAM = `\ufeffimport * as aws from "@pulumi/aws";\r
\r
new aws.batch.ComputeEnvironment("jobs", {\r
\tcomputeEnvironmentName: name,\r
});\r
new aws.apigateway.Deployment("legacy-api", { stageName: "v1" });\r
`;
const JOBS = ["aws:batch/computeEnvironment:ComputeEnvironment", "jobs", { computeEnvironmentName: SECRET }];
const API = ["aws:apigateway/deployment:Deployment", "legacy-api", { stageName: SECRET }];

function stateOf(stack, resources) {
  const urn = (type, name) => `urn:pulumi:${stack}::shop::${type}::${name}`;
  const provider = (name, version) => [
    `pulumi:providers:${name}`,
    "default",
    { version },
    { provider: undefined },
  ];
  const all = [provider("aws", "6.83.0"), provider("awsx", "2.21.0"), ...resources].map(
    ([type, name, inputs, more]) => ({
      urn: urn(type, name),
      type: type.split("$").at(-1),
      custom: true,
      id: "1",
      inputs,
      outputs: { ...inputs, name: SECRET },
      provider: `${urn("pulumi:providers:aws", "default")}::1`,
      sourcePosition: type.includes("$") ? undefined : "project:///index.ts#40,1",
      ...more,
    }),
  );
  return JSON.stringify({ version: 3, deployment: { manifest: {}, resources: all } });
}

function repository(resources, more = {}) {
  const folder = folderWith({
    ".git/HEAD": "",
    "infra/Pulumi.yaml": "name: shop\nruntime: nodejs\n",
    "infra/package.json": '{ "dependencies": { "@pulumi/aws": "^6.0.0", "@pulumi/awsx": "^2.0.0" } }\n',
    "infra/index.ts": PROGRAM,
    "states/dev.json": stateOf("dev", resources),
    "states/prod.json": stateOf("prod", resources),
    ...more,
  });
  const run = (...args) => {
    const result = spawnSync(process.execPath, [CLI, ...args], { cwd: folder, encoding: "utf8" });
    doesNotMatch(result.stdout + result.stderr, new RegExp(SECRET));
    return result;
  };
  const on = (command, ...flags) => run(command, "states", "--to", "aws@7", ...flags);
  return { folder, run, on, read: (name) => readFileSync(join(folder, name), "utf8") };
}

const GATE = ["--program", "infra", "--fail-on", "hazard,unjudged"];
const ACCEPT = ["--accept", join(ROOT, "examples/ci/accepted.yaml")];

test("without a terminal it shows a patch that applies, and writes only with --yes", () => {
  const { folder, on, read } = repository([JOBS, API], { "infra/Pulumi.test.yaml": "" });
  const shown = on("fix", "--program", "infra");
  deepEqual([shown.status, read("infra/index.ts")], [1, PROGRAM]);
  match(shown.stderr, /stacks that were not examined: shop\/test\n.*nothing was changed. Pass --yes/);
  match(
    shown.stdout,
    /Left to you:\n {2}infra\/index.ts:6 {2}legacy-api in shop\/dev, shop\/prod\n.*`stageName`/,
  );
  match(shown.stdout, /4 hazards: these edits fix 2, 2 left to you/);

  const patched = repository([]);
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: patched.folder, input: shown.stdout });
  const written = on("fix", "--program", "infra", "--yes");
  equal(written.status, 2);
  match(written.stdout, /Wrote 2 files. Next:\n {2}\(cd infra && npm install\)/);
  equal(read("infra/index.ts"), PROGRAM.replace("computeEnvironmentName", "name"));
  match(read("infra/package.json"), /"@pulumi\/aws": "\^7\./);
  for (const name of ["infra/index.ts", "infra/package.json"]) equal(patched.read(name), read(name));
  ok(!existsSync(join(folder, "infra/node_modules")));

  const again = on("fix", "--program", "infra", ...ACCEPT);
  deepEqual(
    [again.status, again.stdout],
    [0, "4 hazards: 2 fixed already, 2 accepted.\nNo file was changed.\n"],
  );
});

test("the gate passes once each hazard is fixed or accepted, and a saved report says the same", () => {
  const { folder, run, on, read } = repository([JOBS, API]);
  const before = on("scan", ...GATE, "--json", "--sarif", "before.sarif");
  equal(before.status, 2);
  const hazardsIn = ({ stdout }) =>
    JSON.parse(stdout).stacks[0].hazards.map(({ code, source }) => `${code} ${source.line}`);
  deepEqual(hazardsIn(before), ["input-removed 6", "input-removed 4"]);
  const resultsIn = (name) =>
    JSON.parse(read(name)).runs[0].results.map(
      ({ level, locations: [{ physicalLocation: at }] }) =>
        `${level} ${at.artifactLocation.uri}:${at.region.startLine}`,
    );
  deepEqual(resultsIn("before.sarif"), ["error infra/index.ts:4", "error infra/index.ts:6"]);

  on("fix", "--program", "infra", "--yes");
  equal(on("scan", ...GATE).status, 2);
  const after = on("scan", ...GATE, ...ACCEPT, "--json", "--sarif", "after.sarif");
  deepEqual([after.status, after.stderr, hazardsIn(after)], [0, "", ["accepted 6", "fixed-in-program 3"]]);
  deepEqual(resultsIn("after.sarif"), ["note infra/index.ts:6"]);
  match(on("scan", ...GATE, ...ACCEPT).stdout, /These deployments are deleted before the upgrade/);

  writeFileSync(join(folder, "before.json"), before.stdout);
  writeFileSync(join(folder, "after.json"), after.stdout);
  equal(run("report", "before.json", "--fail-on", "hazard").status, 2);
  equal(run("report", "before.json", ...GATE, ...ACCEPT).status, 0);
  equal(run("report", "after.json", "--fail-on", "not-ready").status, 0);
});

test("a component holds the gate until the project has a release of it that takes the target", () => {
  const component = ["awsx:ec2:Vpc", "net", {}, { custom: false, id: undefined, provider: undefined }];
  const { folder, on, read } = repository([
    component,
    ["awsx:ec2:Vpc$aws:ec2/eip:Eip", "nat", { vpc: true }],
  ]);
  match(
    on("fix", "--program", "infra", "--yes").stdout,
    /infra\/package.json:1 .*\n {4}Move awsx to 3.0.0 or later/,
  );
  equal(on("scan", ...GATE).status, 2);
  writeFileSync(join(folder, "infra/package.json"), read("infra/package.json").replace("^2.0.0", "^3.0.0"));
  equal(on("scan", ...GATE).status, 0);
});

test("an entry that matches nothing is a warning, and bad arguments are errors before any work", () => {
  const { run, on } = repository([JOBS], { "bad.yaml": "accept:\n  - type: a\n" });
  match(on("scan", ...ACCEPT).stderr, /warning: .*accepted.yaml: line 3: this entry matches no hazard/);
  const errors = [
    [on("scan", "--accept", "bad.yaml"), /bad.yaml: line 2, column 5: the entry has no "reason"/],
    [on("scan", "--program", "states"), /states holds no Pulumi project/],
    [on("scan", "--sarif", "states/dev.json"), /states\/dev.json is taken by a state/],
    [run("fix", "states", "--program", "infra"), /name the version to move to/],
  ];
  for (const [{ status, stdout, stderr }, message] of errors) {
    deepEqual([status, stdout], [1, ""]);
    match(stderr, message);
  }
});

test("a YAML program that names no version has nothing left to edit, and is told to install the plugin", () => {
  const { on } = repository([["aws:sqs/queue:Queue", "q", {}]], {
    "infra/Pulumi.yaml": "name: shop\nruntime: yaml\n",
  });
  const { status, stdout } = on("fix", "--program", "infra");
  equal(status, 0);
  match(stdout, /No file was changed\. Next:\n {2}pulumi plugin install resource aws 7\.\d+\.\d+\n/);
});

test("a file whose lines end in a carriage return alone is read, and left with that cause", () => {
  const lines = [
    "name: shop",
    "runtime: yaml",
    "resources:",
    "  jobs:",
    `    type: ${JOBS[0]}`,
    "    properties:",
  ];
  const program = [...lines, "      computeEnvironmentName: a", ""].join("\r");
  const { on, read } = repository([JOBS, API], {
    "infra/Pulumi.yaml": program,
    "accepted.yaml": "accept:\r  - name: legacy-api\r    path: stageName\r    reason: It goes.\r",
  });
  const { status, stdout } = on("fix", "--program", "infra", "--yes", "--accept", "accepted.yaml");
  deepEqual([status, read("infra/Pulumi.yaml")], [2, program]);
  match(stdout, /Pulumi\.yaml:7 .*\n.*\n.*a carriage return alone[^]*2 accepted, 2 left to you/);
});

test("a project is left alone while one of its stacks cannot be read", () => {
  const { run, read } = repository([], {
    "backend/.pulumi/meta.yaml": "version: 1\n",
    "backend/.pulumi/stacks/shop/dev.json": stateOf("dev", [JOBS]),
    "backend/.pulumi/stacks/shop/prod.json": '{ "version": 3, "checkpoint": {',
  });
  const { status, stderr } = run("fix", "backend", "--to", "aws@7", "--program", ".", "--yes");
  deepEqual([status, read("infra/index.ts")], [1, PROGRAM]);
  match(stderr, /the project shop is left as it is/);
});

test("when a write fails, the error says which files were written, and the next run does the rest", () => {
  const fails = `const fs = require("fs"), { renameSync } = fs;
    fs.renameSync = (from, to) => { if (to.endsWith("package.json")) throw new Error("disk full"); renameSync(from, to); };`;
  const { folder, on } = repository([JOBS], { "fails.cjs": fails });
  const args = [
    "--require",
    "./fails.cjs",
    CLI,
    "fix",
    "states",
    "--to",
    "aws@7",
    "--program",
    "infra",
    "--yes",
  ];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
  equal(status, 1);
  match(stderr, /cannot write package.json: disk full. These were written, and no others: index.ts/);
  match(on("fix", "--program", "infra", "--yes").stdout, /Wrote 1 file/);
});

test("a parser is loaded only for its own language, and none by a plain scan", () => {
  const lists = 'process.on("exit", () => console.error(Object.keys(require.cache).join()));';
  const { folder } = repository([JOBS], { "lists.cjs": lists });
  const loadedBy = (...flags) => {
    const args = ["--require", "./lists.cjs", CLI, "scan", "states", "--to", "aws@7", ...flags];
    const { stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
    return ["@babel", "@lezer", "yaml", "diff", "jsonc-parser"].filter((name) =>
      stderr.includes(`node_modules/${name}/`),
    );
  };
  deepEqual(loadedBy(), []);
  deepEqual(loadedBy("--program", "infra"), ["@babel", "yaml", "jsonc-parser"]);
});

test.run();
