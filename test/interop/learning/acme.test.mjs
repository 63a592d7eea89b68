// `--to acme@2.0.0`, for a provider that no bundle describes, on a stack that the real engine made.

import { deepStrictEqual, equal, match } from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { CLI } from "../../support/places.mjs";
import { REFRESH, STRATEGY, upgraded } from "../engine/steps.mjs";
import { ACME } from "../support/acme.mjs";
import { isolate } from "../support/sandbox.mjs";

isolate();

const TO = ["--to", "acme@2.0.0"];
const project = await upgraded({ db: { type: "Cache" }, data: { type: "Volume" } });
const backend = `file://${project.backend}`;
const cache = join(project.root, "destale/learnt");
project.env.DESTALE_HOME = join(project.root, "destale");
writeFileSync(join(project.folder, "export.json"), (await project.pulumi("stack", "export")).stdout);

const log = join(project.root, "starts");
const folderOf = (major) => join(project.home, `plugins/resource-acme-v${major}.0.0`);

/** Puts a script in front of the plugin, which notes each start. */
function install(major, remark = "") {
  const path = join(folderOf(major), "pulumi-resource-acme");
  rmSync(path);
  writeFileSync(path, `#!/bin/sh\n# ${remark}\necho ${major} >>${log}\nexec ${ACME[major]} "$@"\n`, {
    mode: 0o755,
  });
}
for (const major of [1, 2]) install(major);

/** The major versions that were started since the last time. */
function takeStarts() {
  const starts = existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : [];
  rmSync(log, { force: true });
  return [...new Set(starts)].sort();
}

function stripsIn({ stdout }) {
  const { findings } = JSON.parse(stdout).stacks[0];
  return findings.flatMap(({ verdict, path }) => (verdict === "strip" ? path : [])).sort();
}

const STALE = [STRATEGY, "zone"];
const scan = (...flags) => project.destale("scan", backend, ...TO, "--json", ...flags);

test("a scan needs no other step, even in two jobs at once, and its second run starts no plugin", async () => {
  const [first, beside] = await Promise.all([scan(), scan()]);
  deepStrictEqual([stripsIn(first), stripsIn(beside)], [STALE, STALE]);
  match(first.stderr + beside.stderr, /learning acme 1\.0\.0 from its plugin: \d+ of \d+ resources/);
  deepStrictEqual(takeStarts(), ["1", "2"]);
  const { schemas, stacks } = JSON.parse(first.stdout);
  deepStrictEqual(schemas, [{ provider: "acme", version: "2.0.0", source: "installed plugin" }]);
  deepStrictEqual(
    stacks[0].hazards.map(({ kind, path }) => `${kind} ${path}`),
    ["replacement zone"],
  );

  const second = await scan();
  deepStrictEqual([stripsIn(second), second.stderr, takeStarts()], [STALE, "", []]);
});

test("standard input and a pipe are read for their versions too", async () => {
  for (const line of ['"$@" - <export.json', '"$@" <(cat export.json)']) {
    const result = await project.run("bash", [
      "-c",
      line,
      "bash",
      process.execPath,
      CLI,
      "scan",
      ...TO,
      "--json",
    ]);
    deepStrictEqual([stripsIn(result), result.stderr], [STALE, ""]);
  }
  deepStrictEqual(takeStarts(), []);
});

test("a state that already names the target is compared with the plugin before it", async () => {
  const text = readFileSync(join(project.folder, "export.json"), "utf8");
  writeFileSync(join(project.folder, "halfway.json"), text.replaceAll('"1.0.0"', '"2.0.0"'));
  const result = await project.destale("scan", "halfway.json", ...TO, "--json");
  deepStrictEqual(
    [JSON.parse(result.stdout).stacks[0].providers[0].version, stripsIn(result)],
    ["2.0.0", STALE],
  );
});

test("a missing old plugin gets its command once, and nothing is stripped on a guess", async () => {
  writeFileSync(`${folderOf(1)}.partial`, "");
  cpSync(join(project.folder, "export.json"), join(project.folder, "twin.json"));
  const result = await project.destale("scan", "export.json", "twin.json", ...TO, "--json");
  rmSync(`${folderOf(1)}.partial`);
  match(result.stderr, /^destale: warning: [^\n]*pulumi plugin install resource acme 1\.0\.0\n$/);
  deepStrictEqual([stripsIn(result), JSON.parse(result.stdout).stacks[0].unknown, takeStarts()], [[], 2, []]);
});

test("a plugin is asked again if its content changed, or its cache is damaged", async () => {
  install(1);
  install(2, "rebuilt");
  deepStrictEqual([stripsIn(await scan()), takeStarts()], [STALE, ["2"]]);
  for (const name of readdirSync(cache)) {
    if (!name.startsWith("survey-acme-2"))
      writeFileSync(join(cache, name), readFileSync(join(cache, name)).subarray(0, 30));
  }
  deepStrictEqual([stripsIn(await scan()), takeStarts()], [STALE, ["1"]]);
});

test("a rehearsal and --verify go by what was learnt", async () => {
  const { stdout } = await project.tryDestale("rehearse", backend, ...TO, "--json");
  const { schemas, stacks } = JSON.parse(stdout);
  equal(schemas[0].source, "installed plugin");
  const { stored, migrated } = stacks[0].rehearsal.resources.find(({ urn }) => urn.endsWith("::db"));
  deepStrictEqual([stored, migrated], ["error", "same"]);
  const verified = await scan("--verify");
  deepStrictEqual([stripsIn(verified), takeStarts()], [STALE, ["2"]]);
});

test("a plan carries what was learnt to a machine with no plugins, and the engine accepts the result", async () => {
  await scan("--plan", "plan.json", "--only", STRATEGY);
  const env = {
    ...project.env,
    PULUMI_HOME: join(project.root, "none"),
    DESTALE_HOME: join(project.root, "other"),
  };
  const migration = await project.run(process.execPath, [CLI, "migrate", "--plan", "plan.json", "--yes"], {
    env,
  });
  equal(migration.status, 0, migration.output);
  await project.pulumi("preview", ...REFRESH);
  const copy = await project.destale("migrate", "export.json", ...TO, "--out", "copy.json", "--json");
  deepStrictEqual(stripsIn(copy), STALE);
});

test.run();
