// Validators, enums, files and functions: in Check, in calls, and in the package schema.

import { deepEqual, equal, match, rejects, throws } from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import {
  assetOf,
  attr,
  block,
  createCheck,
  defineProvider,
  defineSchema,
  packageSchema,
  readAsset,
  stringDefault,
  UNKNOWN,
  validate,
} from "destale/provider";
import { test } from "uvu";
import { temporaryFolder } from "../support/places.mjs";
import { secret } from "../support/wire.mjs";
import { defaulted, output, start } from "./served.mjs";

async function failuresOf(attributes, news, rest) {
  const check = createCheck(
    defineSchema({ provider: "p", resources: { "p:index:T": { attributes, ...rest } } }),
  );
  const { failures, warnings } = await check("p:index:T", undefined, news);
  return [...failures, ...warnings].map(({ property, reason }) => `${property}: ${reason}`);
}

const by = (...validators) => ({ validators });
const strings = attr.string();
const label = validate.matches(/^[a-z]+$/g, "be a label");

for (const [attribute, good, bad, expected] of [
  [attr.int32(by(validate.range({ min: 0, max: 9 }))), 0, 10, "a: must be 0 to 9"],
  [attr.number(by(validate.range({ min: 1 }))), 1, 0, "a: must be at least 1"],
  [attr.string(by(validate.length({ max: 1 }))), "😀", "ab", "a: must have at most 1 character"],
  [attr.string(by(label)), "ab", secret("A"), "a: must be a label"],
  [attr.string(by(validate.noneOf("root"))), "ada", "root", 'a: must be none of "root"'],
  [attr.list(strings, by(validate.size({ min: 2 }))), ["a", "b"], [], "a: must have at least 2 elements"],
  [
    attr.list(attr.dynamic(), by(validate.unique())),
    [1, "1"],
    [
      { a: 1, b: 2 },
      { b: 2, a: 1 },
    ],
    "a: must not repeat an element",
  ],
  [attr.map(strings, by(validate.keys(label))), { a: "" }, { A: "" }, "a: each key must be a label"],
  [attr.map(attr.string(by(label))), { k: "a" }, secret({ k: "A" }), 'a["*"]: must be a label'],
  [attr.list(attr.string(by(label))), ["a", UNKNOWN], [UNKNOWN, "A"], "a[1]: must be a label"],
  [
    attr.list(attr.object({ x: strings }, by(validate.size({ min: 1 })))),
    [{ x: "" }],
    [{}],
    "a[0]: must have at least 1 element",
  ],
  [
    attr.string(by(validate.any(label, validate.oneOf("*")))),
    "*",
    "A",
    'a: must be a label, or must be one of "*"',
  ],
  [attr.enum(["A", "MX"]), "MX", "TXT", 'a: must be one of "A", "MX"'],
  [attr.enum({ Small: 1 }), 1, 2, "a: must be one of 1"],
  [attr.asset(), assetOf("x"), { text: "x" }, "a: expected an asset"],
  [attr.archive(), undefined, assetOf("x"), "a: expected an archive"],
]) {
  test(expected, async () => {
    for (const a of [good, good, UNKNOWN, null]) deepEqual(await failuresOf({ a: attribute }, { a }), []);
    deepEqual(await failuresOf({ a: attribute }, { a: bad }), [expected]);
  });
}

test("custom validators, rules that span attributes, and relations", async () => {
  const custom = (validate) => by({ description: "", validate });
  const attributes = {
    min: attr.int32({
      alsoRequires: ["max"],
      ...custom(async (n) => (n > 0 ? [] : [{ severity: "warning", summary: "low" }])),
    }),
    max: attr.int32({ atLeastOneOf: ["min"], ...custom((n) => (n === 13 ? false : undefined)) }),
  };
  const failures = (news) =>
    failuresOf(
      attributes,
      news,
      custom(({ min, max }) => (min > max ? "min is above max" : undefined)),
    );
  deepEqual(await failures({ min: 0, max: 1 }), ["min: low"]);
  deepEqual(await failures({ min: 2, max: 1 }), [": min is above max"]);
  deepEqual(await failures({ min: 2 }), ['min: also requires "max"']);
  deepEqual(await failures({}), ['max: one of "max", "min" is required']);
  match((await failures({ max: 13 }))[0], /^max: a validator failed: it must return nothing/);
});

test("a wrong definition is refused by its place", async () => {
  for (const [a, message] of [
    [attr.enum([]), /attributes\.a: an enum needs values/],
    [
      attr.enum(["a"], { computed: true, default: stringDefault.static("b") }),
      /a\.default: is none of the enum's values/,
    ],
    [attr.string({ validators: [() => {}] }), /attributes\.a: expected validators/],
    [attr.string({ compareBy: true }), /attributes\.a: expected compareBy/],
    [attr.string({ secretFrom: ["pasword"] }), /a\.secretFrom\[0]: no such attribute/],
  ]) {
    await rejects(failuresOf({ a }, {}), message);
  }
  throws(() => validate.range({}), /expected bounds/);
  const functions = { get: { attributes: {} } };
  throws(
    () => defineProvider({ name: "p", version: "1.0.0", resources: {}, functions }),
    /invoke: expected a function/,
  );
});

const getZone = {
  description: "Finds a zone.",
  attributes: {
    name: attr.string({ required: true, ...by(label) }),
    tier: defaulted("basic"),
    key: output({ sensitive: true }),
  },
  invoke: ({ name, tier }, { client }) => ({ key: `${client.region}/${name}/${tier}`, more: 1 }),
};

test("a function gets checked and defaulted arguments, and never runs on unknown ones", async () => {
  const { call } = await start({}, {}, { functions: { getZone }, config: { region: attr.string() } });
  await call("Configure", { args: { region: "eu" } });
  const invoke = (args, token = "p:index:getZone") => call("Invoke", { token, args });
  deepEqual((await invoke({ name: "a" })).result, { name: "a", tier: "basic", key: secret("eu/a/basic") });
  deepEqual((await invoke({ name: "A" })).failures, [{ property: "name", reason: "must be a label" }]);
  deepEqual((await invoke({ name: UNKNOWN })).result.key, secret(UNKNOWN));
  await rejects(invoke({}, "p:index:other"), /p 1\.0\.0 has no function "p:index:other"/);
});

test("an enum value that the service has added since does not fail a refresh", async () => {
  const { call } = await start(
    { status: attr.enum(["up"], { computed: true }) },
    { read: () => ({ status: "paused" }) },
  );
  deepEqual((await call("Read", { inputs: {} })).state, { status: "paused" });
});

test("the package schema has functions, enums, files and validators, and no nested output as an input", () => {
  const attributes = {
    kind: attr.enum(["A", "MX"]),
    size: attr.enum([1, -2]),
    body: attr.asset(),
    ports: attr.list(attr.int32(by(validate.range({ max: 9 }))), by(validate.unique())),
    net: block.single({
      rules: block.set({ port: attr.int32(), id: output() }),
      key: attr.string({ writeOnly: true }),
    }),
  };
  const resources = { T: { attributes, create: () => ({ id: "1" }) } };
  const {
    types,
    functions,
    resources: described,
  } = packageSchema(defineProvider({ name: "p", version: "1.0.0", resources, functions: { getZone } }));
  const { inputProperties, properties } = described["p:index:T"];
  const typeOf = ({ $ref, items }) => types[($ref ?? items.$ref).replace("#/types/", "")];
  const keysOf = (type) => Object.keys(type.properties).join();
  deepEqual(typeOf(properties.kind), { type: "string", enum: [{ value: "A" }, { value: "MX" }] });
  deepEqual(typeOf(properties.size), {
    type: "integer",
    enum: [
      { name: "Value1", value: 1 },
      { name: "ValueMinus2", value: -2 },
    ],
  });
  equal(properties.body.$ref, "pulumi.json#/Asset");
  equal(
    properties.ports.description,
    "It must not repeat an element. For each element: It must be at most 9.",
  );
  const [given, got] = [typeOf(inputProperties.net), typeOf(properties.net)];
  deepEqual([given, typeOf(given.properties.rules), got, typeOf(got.properties.rules)].map(keysOf), [
    "rules,key",
    "port",
    "rules",
    "port,id",
  ]);
  const { description, inputs, outputs } = functions["p:index:getZone"];
  deepEqual(
    [description, keysOf(inputs), inputs.required, outputs.required],
    ["Finds a zone.", "name,tier", ["name"], ["name", "tier", "key"]],
  );
});

test("readAsset reads text, a file and a URL", async () => {
  const path = join(temporaryFolder(), "a.txt");
  writeFileSync(path, "x");
  const server = createServer((request, response) =>
    response.writeHead(request.url === "/a" ? 200 : 404).end("x"),
  );
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  for (const asset of [{ text: "x" }, { path }, { uri: pathToFileURL(path).href }, { uri: `${url}/a` }]) {
    equal(String(await readAsset(asset)), "x");
  }
  await rejects(readAsset({ uri: `${url}/b` }), /answered 404/);
  server.close();
});

test.run();
