// `--to` with a bundled provider, whose plugin is played by a small Node program.

import { deepStrictEqual, equal, match } from "node:assert/strict";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bundledSchema } from "destale";
import { test } from "uvu";
import { run } from "../interop/support/sandbox.mjs";
import { CLI, ROOT, temporaryFolder } from "../support/places.mjs";

const CACHE = "aws:elasticache/replicationGroup:ReplicationGroup";
const BUNDLED = bundledSchema("aws@7").version;
const STRING = { type: 4, optional: true };
const dist = (path) => `require(${JSON.stringify(join(ROOT, "dist", path))})`;

/** Its Check supplies these defaults. With none given, it writes no list, as for a Plugin Framework resource. */
function aws(defaults, handlers = "") {
  const attributes = { auth_token_update_strategy: STRING, fresh: STRING };
  const mapping = {
    provider: { resources: { aws_elasticache_replication_group: attributes } },
    resources: { aws_elasticache_replication_group: { tok: CACHE } },
  };
  const inputs = defaults ? { ...defaults, __defaults: Object.keys(defaults) } : {};
  return `#!${process.execPath}
    const { handle, serve } = ${dist("plugins/grpc/server.js")};
    const { Check, GetMapping, GetSchema } = ${dist("pulumi/protocol/provider.js")};
    serve([
      handle(GetMapping, () => ({ data: Buffer.from(${JSON.stringify(JSON.stringify(mapping))}) })),
      handle(Check, () => ({ inputs: ${JSON.stringify(inputs)} })),
      ${handlers}
    ]).then(({ port }) => console.log(port));`;
}

/** Scans a state that `stored` wrote, with these plugins installed. */
async function scan(to, plugins, stored = "6.50.0", flags = []) {
  const home = temporaryFolder();
  for (const [version, script] of Object.entries(plugins)) {
    const folder = join(home, `plugins/resource-aws-v${version}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "pulumi-resource-aws"), script, { mode: 0o755 });
  }
  const urn = "urn:pulumi:dev::shop::pulumi:providers:aws::default";
  const inputs = {
    __defaults: ["authTokenUpdateStrategy", "fresh"],
    authTokenUpdateStrategy: "ROTATE",
    fresh: "a",
  };
  const resources = [
    { urn, id: "1", custom: true, type: "pulumi:providers:aws", inputs: { version: stored } },
    {
      urn: `urn:pulumi:dev::shop::${CACHE}::db`,
      id: "db",
      custom: true,
      type: CACHE,
      provider: `${urn}::1`,
      inputs,
    },
  ];
  for (const name of ["state.json", "twin.json"])
    writeFileSync(join(home, name), JSON.stringify({ version: 3, deployment: { resources } }));
  const env = { PATH: process.env.PATH, PULUMI_HOME: home, DESTALE_HOME: home };
  const result = await run(
    process.execPath,
    [CLI, "scan", "state.json", "twin.json", "--json", "--to", to, ...flags],
    {
      cwd: home,
      env,
    },
  );
  if (result.status !== 0) return result;
  const { schemas, stacks } = JSON.parse(result.stdout);
  const strips = stacks[0].findings.filter(({ verdict }) => verdict === "strip").map(({ path }) => path);
  return { ...result, home, strips, judge: `${schemas[0].version} ${schemas[0].source}` };
}

const BROKEN = "#!/bin/sh\nexit 3";

test("a major version, or the bundle's own release, needs no plugin", async () => {
  for (const to of ["aws@7", `aws@${BUNDLED}`]) {
    const { judge, stderr } = await scan(to, { [BUNDLED]: BROKEN });
    deepStrictEqual([judge, stderr], [`${BUNDLED} bundled`, ""]);
  }
});

test("another release is judged by the bundle if its plugin is missing or broken, and the run says so", async () => {
  const missing = await scan("aws@7.1.0", {});
  deepStrictEqual([missing.judge, missing.strips], [`${BUNDLED} bundled`, ["authTokenUpdateStrategy"]]);
  match(missing.stderr, /^[^\n]*bundled schema of 7\.[^\n]*pulumi plugin install resource aws 7\.1\.0\n$/);
  const broken = await scan("aws@7.1.0", { "7.1.0": BROKEN });
  equal(broken.judge, `${BUNDLED} bundled`);
  match(broken.stderr, /bundled schema of aws .* judges, since .* ended with status 3/);
});

test("a new major version joins the bundle with the plugin that wrote the state", async () => {
  const plugins = { "7.900.0": aws({ fresh: "a" }), "90.0.0": aws({}) };
  const { judge, strips } = await scan("aws@90", plugins, "7.900.0");
  deepStrictEqual([judge, strips], ["90.0.0 installed plugin", ["authTokenUpdateStrategy", "fresh"]]);
});

test("a default that a later release brought back is kept, whatever the bundle says", async () => {
  const { strips, stderr } = await scan("aws@7.900.0", {
    "7.900.0": aws({ authTokenUpdateStrategy: "ROTATE" }),
  });
  deepStrictEqual(strips, []);
  // The bundle knows the release that wrote the state, so nobody is told to install it.
  equal(stderr.includes("install"), false);
});

test("a Plugin Framework resource keeps what the bundle knows of it", async () => {
  const { judge, strips } = await scan("aws@7.1.0", { "7.1.0": aws() });
  deepStrictEqual([judge, strips], ["7.1.0 installed plugin", ["authTokenUpdateStrategy"]]);
});

test("what was learnt is not kept if the plugin crashed while it listed its types", async () => {
  const kept = async (plugin) => {
    const { home } = await scan("aws@7.900.0", { "7.900.0": plugin });
    return readdirSync(join(home, "learnt")).filter((name) => !name.startsWith("digest-")).length;
  };
  equal(await kept(aws({})), 2);
  equal(await kept(aws({}, "handle(GetSchema, () => process.exit(2)),")), 0);
});

test("with no bundle and no plugin, the error has the command that installs it", async () => {
  const { status, stderr } = await scan("aws@90.1.0", { "7.1.0": BROKEN });
  equal(status, 1);
  match(stderr, /not installed, only 7\.1\.0\. Get it with: pulumi plugin install resource aws 90\.1\.0\n$/);
  match((await scan("../aws", {})).stderr, /expected a provider and its version/);
});

test("--verify gives the command for a missing plugin once, however many stacks need it", async () => {
  const { status, stderr } = await scan("aws@7", {}, "6.50.0", ["--verify"]);
  equal(status, 1);
  match(
    stderr,
    /^[^\n]*pulumi plugin install[^\n]*\n[^\n]*twin\.json: the aws plugin [^\n]* is not installed\n$/,
  );
});

test("--verify of a release that is not installed gives the command once too", async () => {
  const { status, stderr } = await scan("aws@7.1.0", {}, "6.50.0", ["--verify"]);
  deepStrictEqual([status, stderr.match(/pulumi plugin install resource aws 7\.1\.0/g).length], [1, 1]);
});

test.run();
