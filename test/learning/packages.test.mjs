// Providers that are judged by their Pulumi package alone: by a plugin's GetSchema, a package schema or an npm SDK.

import { deepEqual, equal, match, throws } from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseSchema } from "destale";
import { test } from "uvu";
import { requireOf } from "../support/places.mjs";
import { answering, givingMapping, givingSchema, Home, pluginServing, stateOf } from "./plugins.mjs";

const [ZONE, OLD_ZONE] = ["cloud:dns:Zone", "cloud:network:Zone"];
const text = { type: "string" };

const PACKAGE = {
  name: "cloud",
  version: "3.0.0",
  provider: { inputProperties: { region: { ...text, defaultInfo: { environment: ["REGION"] } } } },
  resources: {
    [ZONE]: {
      aliases: [{ type: OLD_ZONE }],
      inputProperties: {
        name: text,
        tier: { $ref: "#/types/cloud:dns:Tier" },
        kind: { oneOf: [text, { $ref: "#/types/cloud:dns:Tier" }] },
        records: { type: "array", items: { $ref: "#/types/cloud:dns:Record" } },
        tags: { type: "object", additionalProperties: text },
      },
      requiredInputs: ["name"],
      properties: { serial: { type: "integer" } },
    },
  },
  types: {
    "cloud:dns:Tier": { ...text, enum: [{ value: "Free" }, { value: "Paid" }] },
    "cloud:dns:Record": {
      type: "object",
      properties: { host: text, ttl: { type: "number" } },
      required: ["host"],
    },
  },
};

/** The same package, in the form that Pulumi generates for npm. */
const SDK = {
  "package.json": '{ "name": "@acme/cloud", "version": "3.0.0" }',
  "provider.js": `Provider.__pulumiType = 'cloud';
    resourceInputs["region"] = (args?.region) ?? utilities.getEnv("REGION");`,
  "provider.d.ts": `export declare class Provider extends pulumi.ProviderResource {}
export interface ProviderArgs { region?: pulumi.Input<string> }`,
  "dns/zone.js": `require("fs").writeFileSync(__dirname + "/../ran", "");
    const aliasOpts = { aliases: [{ type: "${OLD_ZONE}" }] };
    Zone.__pulumiType = '${ZONE}';`,
  "dns/zone.d.ts": `export declare class Zone extends pulumi.CustomResource {
    static isInstance(obj: any): obj is Zone;
    readonly serial: pulumi.Output<number | undefined>;
}
export interface ZoneArgs {
    name: pulumi.Input<string>;
    tier?: pulumi.Input<enums.dns.Tier | undefined>;
    kind?: pulumi.Input<string | enums.dns.Tier>;
    records?: pulumi.Input<pulumi.Input<inputs.dns.RecordArgs>[]>;
    tags?: pulumi.Input<{
        [key: string]: pulumi.Input<string>;
    }>;
}`,
  "types/input.d.ts": `export declare namespace dns {
    interface RecordArgs { host: pulumi.Input<string>; ttl?: pulumi.Input<number> }
}`,
  "types/enums/dns/index.d.ts": `export declare const Tier: { readonly Free: "Free"; readonly Paid: "Paid" };
export type Tier = (typeof Tier)[keyof typeof Tier];`,
  "node_modules/other/thing.js": "Thing.__pulumiType = 'other:index:Thing';",
  "node_modules/other/thing.d.ts": "export declare class Thing {}",
};

function homeWithSdk(files = SDK) {
  const home = new Home();
  for (const [file, code] of Object.entries(files)) home.write(`node_modules/@acme/cloud/${file}`, code);
  return home;
}

const home = homeWithSdk();
const FITTING = { name: "a", tier: "Free", kind: "any", records: [{ host: "www" }], tags: { a: "b" } };
home.write("fitting.json", stateOf("cloud", "2.0.0", [ZONE, FITTING]));
home.write(
  "broken.json",
  stateOf(
    "cloud",
    "2.0.0",
    [OLD_ZONE, { name: "a" }],
    ["cloud:network:Gone", {}],
    [ZONE, { name: "a", records: [{ host: "www", weight: 1 }], tags: ["a"] }],
  ),
);
home.write("package.schema.json", JSON.stringify(PACKAGE));

const GetSchema = givingSchema(PACKAGE);
const installed = (handlers) => (
  home.install("cloud", "3.0.0", pluginServing(handlers)),
  ["--to", "cloud@3"]
);

async function probed(subject) {
  const { status, stderr } = await home.destale("schema", "probe", subject, "--out", "probed.json");
  equal(status, 0, stderr);
  return ["--schema", "probed.json"];
}

const SOURCES = {
  "a plugin with an empty mapping": () => installed({ GetSchema, GetMapping: answering({}) }),
  "a probe of a plugin without GetMapping": () => (installed({ GetSchema }), probed("cloud@3")),
  "a package schema": () => ["--schema", "package.schema.json"],
  "a probe of an SDK": () => probed("@acme/cloud"),
};

for (const [source, flagsFor] of Object.entries(SOURCES)) {
  test(`${source} shows removed types, aliases, inputs and shapes`, async () => {
    const flags = await flagsFor();
    const [fitting, broken] = [
      await home.scan("fitting.json", ...flags),
      await home.scan("broken.json", ...flags),
    ];
    equal(fitting.answer, "ready", fitting.output);
    deepEqual(broken.hazards.map(({ kind, path, type }) => `${kind} ${path || type}`).sort(), [
      "input-removed records[0].weight",
      "shape-changed tags",
      "type-removed cloud:network:Gone",
      `type-removed ${OLD_ZONE}`,
    ]);
    match(broken.hazards.find(({ type }) => type === OLD_ZONE).advice, /cloud:dns:Zone/);
  });
}

test("a package shows a required input that is missing, and a value that its enum lacks", async () => {
  home.write("state.json", stateOf("cloud", "2.0.0", [ZONE, { tier: "Gold", kind: "Gold" }]));
  const { hazards } = await home.scan("state.json", "--schema", "package.schema.json");
  deepEqual(hazards.map(({ kind, path }) => `${kind} ${path}`).sort(), [
    "input-required name",
    "value-refused tier",
  ]);
});

const parsed = (json) => parseSchema(Buffer.from(JSON.stringify(json)));

test("an SDK gives what its package schema gives, and none of its code runs", async () => {
  await probed("node_modules/@acme/cloud");
  const { sources, complete, ...schema } = JSON.parse(readFileSync(join(home.folder, "probed.json"), "utf8"));
  deepEqual([schema, sources, complete], [parsed(PACKAGE), ["the npm SDK of cloud 3.0.0"], false]);
  equal(existsSync(join(home.folder, "node_modules/@acme/cloud/ran")), false);
});

test("a bridged package hides its defaults, so nothing is stripped and its stacks are not ready", async () => {
  const bridged = structuredClone(PACKAGE);
  bridged.resources[ZONE].stateInputs = { properties: { name: text } };
  home.write("bridged.json", JSON.stringify(bridged));
  home.write("listed.json", stateOf("cloud", "2.0.0", [ZONE, { name: "a", gone: 1, __defaults: ["gone"] }]));
  equal((await home.scan("fitting.json", "--schema", "bridged.json")).answer, "unjudged");
  for (const schema of ["bridged.json", "package.schema.json"]) {
    const { strips, answer } = await home.scan("listed.json", "--schema", schema);
    deepEqual([strips, answer === "ready"], [[], false]);
  }
});

test("a Kubernetes custom resource, and the type that eks keeps to itself, are not called removed", async () => {
  for (const [name, type, answer] of [
    ["kubernetes", "kubernetes:cert-manager.io/v1:Certificate", "unjudged"],
    ["eks", "eks:index:RandomSuffix", "ready"],
  ]) {
    home.write("named.json", JSON.stringify({ name, resources: { [`${name}:index:Thing`]: {} } }));
    home.write("state.json", stateOf(name, "1.0.0", [type, { input: "a" }]));
    const result = await home.scan("state.json", "--schema", "named.json");
    deepEqual([result.hazards, result.answer], [[], answer]);
  }
});

test("a plugin whose GetMapping fails is not taken for one that is not bridged", async () => {
  const flags = installed({ GetSchema, GetMapping: '() => { throw new Error("out of memory") }' });
  const { status, stderr } = await home.scan("fitting.json", ...flags);
  equal(status, 1);
  match(stderr, /gave no Terraform mapping: .*out of memory/);
});

test("a bridged plugin's resource whose Check lists no defaults is marked as a Plugin Framework one", async () => {
  const GetMapping = givingMapping({ cloud_zone: [ZONE, "name"] });
  installed({ GetSchema, GetMapping, Check: answering({ inputs: {} }) });
  await probed("cloud@3");
  equal(parseSchema(readFileSync(join(home.folder, "probed.json"))).pulumi.types[ZONE].builtOn, "framework");
});

test("a provider that is built with the kit gives its own schema, so its upgrade steps count", async () => {
  const Zone = `{ attributes: { host: attr.string() }, upgrades: [rename("name", "host")], create() {} }`;
  const script = `#!${process.execPath}
    const { attr, defineProvider, rename, serve } = ${requireOf("destale/provider")};
    serve(defineProvider({ name: "cloud", version: "3.0.0", resources: { "dns:Zone": ${Zone} } }));`;
  home.install("cloud", "3.0.0", script);
  home.write("state.json", stateOf("cloud", "2.0.0", [ZONE, { name: "a" }]));
  const { answer, output } = await home.scan("state.json", "--to", "cloud@3");
  equal(answer, "ready", output);
});

test("a wrong package schema is refused by its place", () => {
  const wrong = { ...PACKAGE, resources: { [ZONE]: { inputProperties: { name: "string" } } } };
  throws(() => parsed(wrong), /at resources\["cloud:dns:Zone"]\.inputProperties\.name: expected object/);
  throws(() => parsed({ ...PACKAGE, types: { T: { type: "Object" } } }), /at types\.T\.type: expected/);
  const bridged = { [ZONE]: { stateInputs: { properties: { name: text } } } };
  for (const wrong of [{ name: "" }, { name: "Cloud" }, { name: "Cloud", resources: bridged }])
    throws(() => parsed({ ...PACKAGE, ...wrong }), /at name: "\w*" is not the first part of its types/);
  throws(() => parsed({ name: "my-program", version: "1.0.0" }), /no `format`.* no `resources`/);
});

test("an SDK that is missing, damaged or written by hand is refused by its name", async () => {
  for (const [files, message] of [
    [{}, /@acme\/cloud is not installed here/],
    [{ "package.json": "{}" }, /cloud: it declares no provider and resources/],
    [{ ...SDK, "types/input.d.ts": "interface {" }, /types\/input\.d\.ts: .*\(1:\d+\)/],
  ]) {
    const { status, stderr } = await homeWithSdk(files).destale("schema", "probe", "@acme/cloud");
    equal(status, 1);
    match(stderr, message);
  }
});

test.run();
