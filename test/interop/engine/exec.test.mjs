// `destale exec` around the real engine: versions, wrong schemas, errors, and every way to end.

import { deepStrictEqual, equal, match, notEqual, ok } from "node:assert/strict";
import { randomBytes } from "node:crypto";
import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { CLI } from "../../support/places.mjs";
import { processesWith, until } from "../../support/processes.mjs";
import { ACME, acmeSchema, schemaFile } from "../support/acme.mjs";
import { Project } from "../support/project.mjs";
import { isolate } from "../support/sandbox.mjs";
import { changesIn, nameOf, REFRESH, refused, STRATEGY, upgraded } from "./steps.mjs";

isolate();

const db = { type: "Cache" };
const original = await upgraded({ db });
const exec = (project, flags, ...args) => project.destale("exec", ...flags, "--", "pulumi", ...args);

/** It says that a cache has no attributes at all, so that even its auto-name looks stale. */
function wrongSchema() {
  const schema = acmeSchema(2);
  schema.resources["acme:index/cache:Cache"].attributes = {};
  return schemaFile(schema);
}

test("both versions at once: each reaches its binary, and version 2's schema does not judge version 1", async () => {
  const project = await upgraded({ db, old: db });
  project.write(2, { db, old: { ...db, options: { version: "1.0.0" } } }).takeCalls();
  const { stderr } = await exec(project, ["--schema", schemaFile(acmeSchema(2))], "up", ...REFRESH);
  match(stderr, /stripped 1 stale default from 1 resource/);
  const diffs = project.takeCalls().filter(({ method }) => method === "Diff");
  const seen = new Set(diffs.map(({ urn, version, news }) => `${nameOf(urn)} ${version} ${news[STRATEGY]}`));
  deepStrictEqual([...seen].sort(), ["db 2.0.0 undefined", "old 1.0.0 ROTATE"]);
});

test("a wrong schema cannot take a live default out of an Update", async () => {
  const project = original.copy().write(2, { db: { ...db, properties: { nodes: 3 } } });
  const { stderr } = await exec(project, ["--schema", wrongSchema()], "up", "--skip-preview", ...REFRESH);
  // The schema was in force: it did take them out of the refresh's Diff, which changes nothing.
  match(stderr, /stripped 4 stale defaults/);
  const { name } = original.resources().db.inputs;
  const live = {
    __defaults: ["description", "name", "port"],
    description: "Managed by Pulumi",
    name,
    port: 6379,
  };
  const [diff, update] = project.takeCalls().slice(-2);
  deepStrictEqual([diff.method, update.method], ["Diff", "Update"]);
  deepStrictEqual(
    [diff.news, update.news],
    [
      { ...live, nodes: 3 },
      { ...live, nodes: 3 },
    ],
  );
  equal(project.resources().db.id, name);
});

test("nor can it get a resource deleted along with one that it depends on", async () => {
  const resourcesIn = (zone) => ({
    disk: { type: "Disk", properties: { zone }, options: { deleteBeforeReplace: true } },
    db: { ...db, properties: { tags: { disk: "${disk.id}" } } },
  });
  const project = await Project.create();
  await project.write(2, resourcesIn("a")).pulumi("up", "--skip-preview");
  // Before it deletes the disk, the engine shows the provider the dependent's stored inputs.
  const preview = await exec(
    project.write(2, resourcesIn("b")),
    ["--schema", wrongSchema()],
    "preview",
    "--json",
  );
  deepStrictEqual(changesIn(preview), { disk: "replace", db: "update" });
});

test("a schema for another major version is not used, and the provider is asked instead", async () => {
  const { stderr } = await exec(
    original.copy(),
    ["--schema", schemaFile(acmeSchema(1))],
    "preview",
    ...REFRESH,
  );
  match(stderr, /schema\.json was not used: .* acme 2\.0\.0\n.*stripped 1 stale default/);
});

test("a schema of a later release does not judge, so the default that is running stays", async () => {
  const project = original.copy().write(1, { db });
  const later = schemaFile({ ...acmeSchema(2), version: "1.14.0" });
  const { stderr } = await exec(project, ["--schema", later], "refresh", "--run-program", "--skip-preview");
  match(stderr, /schema\.json was not used: .* acme 1\.0\.0\n.*stripped 0 stale defaults/);
});

test("a replacement that the schema foresees is told before the summary, unless the program prevents it", async () => {
  const data = { type: "Volume" };
  const project = await upgraded({ data, saved: data });
  project.write(2, { data, saved: { ...data, properties: { zone: "a" } } });
  const schema = ["--schema", schemaFile(acmeSchema(2))];
  for (const more of [[], REFRESH]) {
    const preview = await exec(project, schema, "preview", "--json", ...more);
    deepStrictEqual(changesIn(preview), { data: "replace" });
    const warned = [...preview.stderr.matchAll(/::(\w+) will be replaced by this upgrade\. Set `zone` /g)];
    deepStrictEqual(
      warned.map(([, name]) => name),
      ["data", "data"],
    );
    ok(preview.output.indexOf("will be replaced") < preview.output.indexOf('"changeSummary"'));
  }
});

test("a provider on PATH is cured too", async () => {
  const project = original.copy();
  project.env.PATH = `${join(project.home, "plugins/resource-acme-v2.0.0")}:${project.env.PATH}`;
  match((await exec(project, [], "preview", ...REFRESH)).output, /using pulumi-resource-acme from \$PATH/);
});

test("a failed Create keeps its message and its partial state, however large", async () => {
  const [failure, payload] = [100_000, 500_000].map((bytes) => randomBytes(bytes).toString("base64url"));
  const project = original.copy().write(2, { db, job: { type: "Job", properties: { failure, payload } } });
  const { status, output } = await project.tryDestale("exec", "--", "pulumi", "up", "--skip-preview");
  notEqual(status, 0);
  ok(output.includes(failure));
  const { outputs, initErrors } = project.resources().job;
  ok(outputs.payload === payload && initErrors[0].includes(failure));
});

test("the login and the selected stack go on working, and the plugin cache is not changed", async () => {
  const project = original.copy();
  const plugins = () => readdirSync(join(project.home, "plugins"), { recursive: true }).sort();
  const before = plugins();
  Object.assign(project.env, { PULUMI_BACKEND_URL: undefined, PULUMI_STACK: undefined });
  await exec(project, [], "login", `file://${project.backend}`);
  await exec(project, [], "stack", "select", "dev");
  await exec(project, [], "preview", ...REFRESH);
  deepStrictEqual(plugins(), before);
  equal(readlinkSync(join(project.home, "plugins/resource-acme-v2.0.0/pulumi-resource-acme")), ACME[2]);
  equal((await project.pulumi("stack", "--show-name")).stdout, "dev\n");
});

test("the engine goes on using a cached schema, but not one that is older than its plugin", async () => {
  const project = original.copy();
  await project.pulumi("preview");
  const cached = join(project.home, "schemas/acme-2.0.0.json");
  // White space tells our copy from one that the engine fetched again.
  const survives = async () => {
    await exec(project, [], "preview");
    return readFileSync(cached, "utf8").endsWith("\t");
  };
  appendFileSync(cached, "\t");
  equal(await survives(), true);
  utimesSync(cached, 1, 1);
  equal(await survives(), false);
});

test("a plugin installed during the run is kept and named, and is behind the proxy next time", async () => {
  const project = original.copy();
  rmSync(join(project.home, "plugins/resource-acme-v2.0.0"), { recursive: true });
  const script = `pulumi plugin install resource acme 2.0.0 --file "$0" && pulumi preview ${REFRESH.join(" ")}`;
  const output = refused(await project.tryDestale("exec", "--", "sh", "-c", script, ACME[2]));
  match(output, /warning: acme 2\.0\.0 was installed during the run, so it was not behind the proxy/);
  await exec(project, [], "preview", ...REFRESH);
});

/** Starts an `up` under exec, and waits until the provider hangs in a Create. */
async function hanging(start) {
  const project = await Project.create();
  const startedFile = join(project.root, "started");
  project.write(2, { job: { type: "Job", properties: { startedFile } } });
  const running = start(project, [CLI, "exec", "--", "pulumi", "up", "--skip-preview"]);
  let printed = "";
  running.child.stdout.on("data", (text) => (printed += text));
  await until(() => existsSync(startedFile));
  const processes = () => processesWith(`ACME_CALL_LOG=${project.env.ACME_CALL_LOG}`);
  return {
    running,
    processes,
    find: (pattern) => processes().find(({ command }) => pattern.test(command)),
    sees: (text) => until(() => printed.includes(text)),
    async expectNothingLeft() {
      await until(() => processes().length === 0);
      deepStrictEqual(
        readdirSync(project.home).filter((name) => name.includes("destale")),
        [],
      );
    },
  };
}

const withoutTerminal = (project, args) => project.run(process.execPath, args, { detached: true });

test("in a terminal, one Ctrl-C is one Ctrl-C, and a second leaves nothing running", async () => {
  const { running, sees, find, expectNothingLeft } = await hanging((project, args) => {
    const line = `exec '${[process.execPath, ...args, "--non-interactive"].join("' '")}'`;
    return project.run("script", ["--quiet", "--return", "--command", line, "/dev/null"], { stdio: "pipe" });
  });
  running.child.stdin.write("\x03");
  await sees("received; cancelling");
  ok(find(/^pulumi up/));
  running.child.stdin.write("\x03");
  const { status, output } = await running;
  notEqual(status, 0);
  match(output, /received; terminating[^]*destale: stripped 0/);
  await expectNothingLeft();
});

test("a provider that crashes fails the deployment as it would without the proxy", async () => {
  const { running, processes, expectNothingLeft } = await hanging(withoutTerminal);
  const providers = processes().filter(({ command }) => /^\S+\/pulumi-resource-acme /.test(command));
  for (const { pid } of providers) process.kill(pid, "SIGKILL");
  const { status, output } = await running;
  notEqual(status, 0);
  match(output, /error reading from server|exited prematurely/);
  await expectNothingLeft();
});

test("an engine that crashes leaves nothing running", async () => {
  const { running, find, expectNothingLeft } = await hanging(withoutTerminal);
  process.kill(find(/^pulumi up/).pid, "SIGKILL");
  equal((await running).status, 137);
  await expectNothingLeft();
});

test("a destale that crashes leaves nothing running", async () => {
  const { running, expectNothingLeft } = await hanging(withoutTerminal);
  running.child.kill("SIGKILL");
  await expectNothingLeft();
});

test.run();
