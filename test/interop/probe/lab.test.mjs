// Providers of our own on the real SDK and the real Framework. go/bridge/cmd/lab holds the truth.

import { deepEqual, doesNotMatch, equal, match } from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseSchema } from "destale";
import { test } from "uvu";
import { temporaryFolder } from "../../support/places.mjs";
import { attributesOf, defaultsOf } from "../../support/schemas.mjs";
import { schemaFile } from "../support/acme.mjs";
import { goProgram } from "../support/go.mjs";
import { isolate } from "../support/sandbox.mjs";
import { destale, named, probe } from "./programs.mjs";

const LAB = goProgram("lab");
isolate();

const versionsOf = (name) => [1, 2].map((major) => named(LAB, `terraform-provider-${name}_v${major}.0.0`));
const SDK = versionsOf("sdk");

/** Every attribute that holds a value, with its type, its defaults and its flags. */
function summaryOf(schema, resource) {
  const lines = [...attributesOf(schema)]
    .filter(([name, { attributes }]) => name.startsWith(`${resource}.`) && !attributes)
    .map(([name, attribute]) => {
      const flags = ["forceNew", "deprecated", "sensitive", "writeOnly"].filter((flag) => attribute[flag]);
      return [name.slice(resource.length + 1), [attribute.type, defaultsOf(attribute), ...flags].join(" ")];
    });
  return Object.fromEntries(lines);
}

function settings(values) {
  const path = join(temporaryFolder(), "settings.json");
  writeFileSync(path, JSON.stringify(values));
  return ["--config", path];
}

const sdk = await probe(SDK);

test("protocol 5: defaults, their history, and what replaces", () => {
  const { resources, ...heading } = sdk.schema;
  const sources = ["terraform-provider-sdk 1.0.0", "terraform-provider-sdk 2.0.0"];
  deepEqual(heading, { format: 1, provider: "sdk", version: "2.0.0", complete: false, sources });
  equal(resources["sdk:index/plain:Plain"].terraformName, "sdk_plain");
  deepEqual(summaryOf(sdk.schema, "sdk_plain"), {
    arn: "string -",
    "backend.timeout": "int 30 -> none",
    comment: 'string ""',
    enabled: "bool true",
    force: "bool false",
    mode: 'string "classic" -> removed',
    name: "string - forceNew",
    note: "string -",
    prefix: 'string "" -> none',
    ratio: "float 0.1",
    retries: "int 0",
    "rule.port": "int -",
    // Its default is now "", which in a set looks just like none.
    "rule.protocol": 'string "tcp" -> unknown',
    "rule.self": "bool false -> none",
    // Only its StateFunc changed.
    scheme: 'string "HTTP"',
    tier: 'string "basic" -> "standard"',
    zone: 'string "a" -> none forceNew',
  });
});

test("a default behind a suppressed diff is unknown, in a set too", () => {
  deepEqual(summaryOf(sdk.schema, "sdk_suppressed"), {
    cross_zone: "bool false -> unknown",
    kind: "string -",
    "target.port": "int 80",
    "target.weight": "int 1 -> unknown",
  });
});

test("plan logic is taken neither for a default nor for the lack of one", () => {
  deepEqual(summaryOf(sdk.schema, "sdk_logic"), {
    "limits.base": "int unknown",
    "limits.label": "string unknown",
    "limits.step": "int 5",
    policy: 'string "DELETE" -> unknown',
  });
});

test("it works around an error and a panic, and says what it missed", () => {
  deepEqual(summaryOf(sdk.schema, "sdk_fussy"), { handler: "string unknown", size: "int 3" });
  deepEqual(summaryOf(sdk.schema, "sdk_fragile"), { "bad.size": "int unknown", "good.size": "int 3" });
  deepEqual(summaryOf(sdk.schema, "sdk_needy"), { size: "int unknown" });
  match(
    sdk.stderr,
    /sdk_fragile in terraform-provider-sdk 2\.0\.0: no plan showed 1 of 2 .*: the provider crashed/,
  );
  match(sdk.stderr, /sdk_needy .*: no account/);
  match(sdk.stderr, /terraform-provider-sdk 1\.0\.0: 6 of 6 resources/);
});

test("--config reaches the provider, and a refusal is survived", async () => {
  const open = await probe([SDK[1], ...settings({ account: "open" })]);
  deepEqual(summaryOf(open.schema, "sdk_needy"), { size: "int 3" });
  doesNotMatch(open.stderr, /sdk_needy/);

  const closed = await probe([SDK[1], ...settings({ account: "closed" })]);
  match(closed.stderr, /probed unconfigured .*the account is closed/);
  equal(summaryOf(closed.schema, "sdk_plain").ratio, "float 0.1");

  const misspelt = await destale(["schema", "probe", SDK[1], ...settings({ acount: "open" })]);
  match(misspelt.stderr, /has no setting "acount" \(did you mean "account"\?\)/);
  equal(misspelt.status, 1);
});

test("a provider that hangs is restarted, and the next resource is probed", async () => {
  const { schema, stderr } = await probe([
    SDK[1],
    "--jobs",
    "1",
    "--timeout",
    "4",
    ...settings({ account: "slow" }),
  ]);
  match(stderr, /sdk_needy .*: the provider hung/);
  equal(summaryOf(schema, "sdk_plain").ratio, "float 0.1");
});

test("protocol 6: a Framework provider, with each kind of nesting", async () => {
  const out = join(temporaryFolder(), "schema.json.gz");
  const naming = ["--provider", "web", "--provider-version", "3.0.0", "--out", out];
  const { status, stdout, stderr } = await destale([
    "schema",
    "probe",
    ...versionsOf("framework"),
    ...naming,
  ]);
  deepEqual([status, stdout], [0, ""], stderr);
  const schema = parseSchema(readFileSync(out));
  deepEqual([schema.version, Object.keys(schema.resources)], ["3.0.0", ["web:index/webServer:WebServer"]]);
  const nested = ["admin", "hosts", "listeners", "rules", "upstream"].flatMap((block) => [
    [`${block}.mode`, 'string "fast" -> none'],
    [`${block}.port`, "int -"],
    [`${block}.protocol`, 'string "tcp"'],
  ]);
  deepEqual(summaryOf(schema, "framework_web_server"), {
    ...Object.fromEntries(nested),
    comment: 'string ""',
    engine: 'string "nginx" -> none',
    extra: "dynamic -",
    legacy: "string - deprecated",
    methods: 'list ["GET"]',
    name: "string - forceNew",
    password: "string - sensitive writeOnly",
    ratio: "float 0.1",
    tier: 'string "basic" -> "standard"',
    tls: "bool false",
    workers: "int 4",
    zone: 'string "a" forceNew',
  });
});

test("a default that comes from the probe's surroundings is not recorded", async () => {
  const { schema } = await probe([named(LAB, "terraform-provider-echo")]);
  const echoes = ["home", "temporary", "working", "proxy"].map((name) => [name, "string unknown"]);
  deepEqual(summaryOf(schema, "echo_cache"), { ...Object.fromEntries(echoes), fixed: 'string "/var/cache"' });
});

test("no replacement is promised where the provider suppresses the loss of the default", async () => {
  const { schema } = await probe(versionsOf("spare"));
  deepEqual(summaryOf(schema, "spare_disk"), {
    replaced: 'string "a" -> none forceNew',
    spared: 'string "a" -> none',
  });
});

test("a provider with no resources, or none in common with the last, is an error", async () => {
  const [empty, echo] = ["empty", "echo"].map((name) => named(LAB, `terraform-provider-${name}`));
  const stranger = schemaFile({
    format: 1,
    provider: "echo",
    resources: { "echo:index/other:Other": { attributes: {} } },
  });
  for (const [args, message] of [
    [[empty], /terraform-provider-empty has no resources to probe/],
    [[stranger, echo], /a schema of echo has no resource in common with terraform-provider-echo/],
  ]) {
    const { status, stdout, stderr } = await destale(["schema", "probe", ...args]);
    deepEqual([status, stdout], [1, ""]);
    match(stderr, message);
  }
});

test("last release's schema file serves as well as its binary", async () => {
  const first = schemaFile((await probe([SDK[0]])).schema);
  deepEqual((await probe([first, SDK[1]])).schema, sdk.schema);
});

test.run();
