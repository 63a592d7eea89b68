import { gzipSync } from "node:zlib";
import { createEngine, parseSchema } from "destale";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { schemaOf, thrownBy, TYPE } from "../support/values.mjs";

const AT = `invalid schema at resources["${TYPE}"].attributes`;
const withMode = (mode) => schemaOf({ mode });
const cyclic = { type: "list" };
cyclic.element = cyclic;

const AT_TYPE = `invalid schema at pulumi.types["${TYPE}"]`;
const withInputs = (inputs) => ({ ...schemaOf({}), pulumi: { types: { [TYPE]: { inputs, outputs: {} } } } });

const INVALID = {
  "an unknown property type": [
    withInputs({ a: { list: "int" } }),
    `${AT_TYPE}.inputs.a.list: expected "string"`,
  ],
  "an object that is not there": [
    withInputs({ a: { map: { object: "constructor" } } }),
    `${AT_TYPE}.inputs.a.map.object: names no entry of "objects"`,
  ],
  "a rename to nothing": [
    { ...schemaOf({}), resources: { [TYPE]: { attributes: {}, upgrades: [{ rename: "a" }] } } },
    "upgrades[0].to: missing",
  ],
  "a misspelt field": [
    withMode({ type: "string", force_new: true }),
    `${AT}.mode.force_new: unknown field (did you mean "forceNew"?)`,
  ],
  "a misspelt field at depth": [
    withMode({ type: "list", attributes: { a: { type: "int", defualt: "none" } } }),
    `${AT}.mode.attributes.a.defualt: unknown field (did you mean "default"?)`,
  ],
  "a missing type": [withMode({}), `${AT}.mode.type: missing`],
  "an unknown type": [withMode({ type: "number" }), `${AT}.mode.type: expected one of string, bool`],
  "a bare default": [withMode({ type: "int", default: 80 }), `${AT}.mode.default: expected { "value": … }`],
  "a default that is no JSON": [
    withMode({ type: "float", default: { value: NaN } }),
    `${AT}.mode.default.value: expected a JSON value`,
  ],
  "a flag as a string": [
    withMode({ type: "int", removed: "false" }),
    `${AT}.mode.removed: expected true or false`,
  ],
  "attributes on a scalar": [
    withMode({ type: "int", attributes: {} }),
    `${AT}.mode.attributes: not allowed on the type "int"`,
  ],
  "a schema that holds itself": [withMode(cyclic), "nested deeper than the limit of 64 levels"],
  "a later format": [{ format: 2, future: true }, "invalid schema at format: expected 1"],
  "a state": [{ version: 3, deployment: {} }, "invalid schema: this is a Pulumi state"],
  "no object": [null, "invalid schema: expected an object"],
  "two schemas for one provider": [[schemaOf({}), schemaOf({})], 'a second schema for "acme"'],
};

for (const [name, [schema, message]] of Object.entries(INVALID)) {
  test(`${name} is an error that names its place`, () => {
    const error = thrownBy(() => createEngine(schema));
    assert.is(error.code, "invalid-schema");
    assert.match(error.message, message);
  });
}

test("a schema file may be gzipped, UTF-16 or marked", () => {
  const schema = withMode({ type: "string", default: { value: "é" } });
  const text = JSON.stringify(schema, null, 2);
  for (const saved of [
    gzipSync(text),
    Buffer.from(`\ufeff${text}`),
    Buffer.from(`\ufeff${text}`, "utf16le"),
  ]) {
    assert.equal(parseSchema(saved), schema);
  }
});

test("an attribute that a file has twice is an error, with its line", () => {
  const text = JSON.stringify(schemaOf({ a: { type: "int" }, b: { type: "int" } }), null, 2).replace(
    '"b"',
    '"a"',
  );
  assert.match(
    thrownBy(() => parseSchema(Buffer.from(text))).message,
    "line 12, column 9: invalid JSON: duplicate key",
  );
});

/** Terraform's name, the attribute, Pulumi's name, and the other attributes. */
const NAMES = [
  ["auth_token_update_strategy", { type: "string" }, "authTokenUpdateStrategy"],
  ["__private_key_", { type: "string" }, "__privateKey_"],
  ["target_ip", { type: "set" }, "targetIps"],
  ["inline_policy", { type: "list" }, "inlinePolicies"],
  ["cidr_blocks", { type: "list" }, "cidrBlocks"],
  ["ingress", { type: "set" }, "ingresses"],
  ["tag", { type: "map" }, "tag"],
  ["vpc_config", { type: "list", maxItems: 1 }, "vpcConfig"],
  ["vpc_config", { type: "list", maxItems: 1, maxItemsOne: false }, "vpcConfigs"],
  ["tag", { type: "set" }, "tag", { tags: { type: "map" } }],
  ["function_name", { type: "string", name: "name" }, "name"],
];

for (const [terraformName, attribute, name, others] of NAMES) {
  test(`${terraformName}, a ${attribute.type}, is ${name} in Pulumi`, () => {
    const engine = createEngine(schemaOf({ [terraformName]: { ...attribute, default: "func" }, ...others }));
    assert.is(engine.strip(TYPE, { __defaults: [name] }, { all: true }).findings[0].reason, "live");
  });
}

test("a resource type is compiled when it is first used, and only then", () => {
  const clashing = { attributes: { a_b: { type: "int" }, aB: { type: "int" } } };
  const engine = createEngine({
    ...schemaOf({}),
    resources: { [TYPE]: { attributes: {} }, "acme:index:Other": clashing },
  });
  assert.ok(engine.covers(TYPE));
  assert.match(thrownBy(() => engine.covers("acme:index:Other")).message, 'has the same Pulumi name, "aB"');
});

test.run();
