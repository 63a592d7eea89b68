// Which resources are judged, which providers are in use, and what is said to be unjudged.

import { bundledSchema, createEngine } from "destale";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { linesOf, PROVIDER_TYPE, providerAt, scanOf, stateWith, unjudgedOf } from "../../support/hazards.mjs";
import { opened, PASSPHRASE, sealedAs, SECRETS_PROVIDER } from "../../support/passphrase.mjs";
import { Workspace } from "../../support/stacks.mjs";
import { bytesOf, documentOf, schemaOf, sealed, TYPE } from "../../support/values.mjs";

const text = { type: "string" };
const ATTRIBUTES = {
  name: text,
  tags: { type: "map", element: text },
  limit: { type: "object", attributes: { port: { type: "int" } } },
};
const BROKEN = { inputs: { gone: 1 }, outputs: { name: 1 } };
const BOTH = ["input-removed gone", "shape-changed? name"];

test("without the option a result says that hazards were not sought", () => {
  const { hazards, unjudged } = createEngine(schemaOf(ATTRIBUTES)).scan(stateWith(BROKEN));
  assert.equal([hazards, unjudged.map(({ code }) => code)], [[], ["hazards-not-sought"]]);
});

test("on the target only what is surely left behind counts, and a later major version is not judged", () => {
  const found = (version) => linesOf(scanOf(ATTRIBUTES, { ...BROKEN, version }, { version: "2.10.0" }));
  for (const version of ["1.99.0", "v2.9.0", "2.10.0-alpha.1", "dev", null])
    assert.equal(found(version), BOTH, version);
  assert.equal(found("2.10.0"), ["input-removed gone"]);
  assert.equal(found("3.0.0"), []);
});

test("components and resources due for deletion are passed over, and one that is only read has no inputs", () => {
  assert.equal(linesOf(scanOf(ATTRIBUTES, { ...BROKEN, custom: false })), []);
  assert.equal(linesOf(scanOf(ATTRIBUTES, { ...BROKEN, delete: true })), []);
  assert.equal(linesOf(scanOf(ATTRIBUTES, { ...BROKEN, external: true })), ["shape-changed? name"]);
});

test("missing knowledge is named with its cause, and makes no hazard", () => {
  const withoutDefaults = { resources: {}, pulumi: { types: { [TYPE]: { inputs: {}, outputs: {} } } } };
  const outputs = { __meta: '{"schema_version":"1"}' };
  const cases = [
    [scanOf(ATTRIBUTES, BROKEN, { complete: false }), TYPE, "not-described"],
    [scanOf({}, {}, withoutDefaults), TYPE, "not-described"],
    [scanOf(ATTRIBUTES, { settings: { region: "a" } }), PROVIDER_TYPE, "not-described"],
    [scanOf(ATTRIBUTES, { version: null, outputs }), TYPE, "schema-version-unknown"],
    [scanOf(ATTRIBUTES, { type: "other:index:T" }), "other", "no-schema"],
  ];
  for (const [result, name, cause] of cases) {
    assert.equal([result.hazards, unjudgedOf(result)], [[], [`${cause} ${name}`]]);
  }
});

test("each version in use has a row, and `providers` limits rows, hazards and unjudged alike", () => {
  const [[ten, onTen], [nine, onNine], [unused], [other, onOther]] = [
    providerAt("1.10.0"),
    providerAt("1.9.0"),
    providerAt("1.0.0"),
    providerAt("4.0.0", {}, "other"),
  ];
  const resources = [
    ...[ten, nine, unused, other],
    ...[onTen, onNine, onTen, undefined].map((provider) => ({ provider, inputs: {} })),
    { type: "other:index:T", provider: onOther },
    { type: "pulumi:pulumi:StackReference" },
    { type: "mine:index:Component", custom: false },
  ];
  const scan = (providers) =>
    createEngine(schemaOf(ATTRIBUTES)).scan(bytesOf(documentOf(resources)), { hazards: true, providers });
  const rows = [
    ["acme", "1.9.0", 1],
    ["acme", "1.10.0", 2],
    ["acme", null, 1],
    ["other", "4.0.0", 1],
  ].map(([name, version, resources]) => ({ name, version, resources }));
  assert.equal([scan().providers, unjudgedOf(scan())], [rows, ["no-schema other"]]);
  assert.equal([scan(["acme"]).providers, scan(["acme"]).unjudged], [rows.slice(0, 3), []]);
});

test("`only` and `exclude` pick strips, and hide no hazard", () => {
  const state = stateWith({ inputs: { __defaults: ["old"], old: 1, gone: 1 }, outputs: { limit: sealed() } });
  const result = createEngine(schemaOf(ATTRIBUTES)).scan(state, { hazards: true, exclude: ["*"] });
  assert.equal(
    [linesOf(result), result.unjudged.map(({ code }) => code), result.excluded],
    [["input-removed gone"], ["sealed", "left-out"], 1],
  );
});

/** The command, since the library opens no secret. Gives the stack's report, and the resource as it is migrated. */
async function migrated(schema, resource, env) {
  const state = JSON.parse(stateWith(resource));
  state.deployment.secrets_providers = SECRETS_PROVIDER;
  const space = new Workspace({ "a.json": JSON.stringify(state), "acme.json": JSON.stringify(schema) });
  const args = ["migrate", "a.json", "--schema", "acme.json", "--out", "b.json"];
  const { report } = await space.json(args, { bundled: true, env });
  return [report.stacks[0], JSON.parse(space.read("b.json")).deployment.resources[1]];
}

test("an encrypted output is opened if it can be, and otherwise leaves its type unjudged and the scan whole", async () => {
  const outputs = { limit: sealedAs({ port: sealed('"80"') }) };
  const [withKey, resource] = await migrated(schemaOf(ATTRIBUTES), { outputs }, PASSPHRASE);
  assert.equal(
    [linesOf(withKey), unjudgedOf(withKey)],
    [["shape-changed? limit.port"], [`output-reshaped ${TYPE}`]],
  );
  assert.equal(resource.outputs, outputs);

  const [without] = await migrated(schemaOf(ATTRIBUTES), { outputs });
  assert.equal([without.hazards, unjudgedOf(without), without.sealedBlocks], [[], [`sealed ${TYPE}`], 0]);
});

test("an encrypted block of inputs leads on to an encrypted output, and is still stripped", async () => {
  const attributes = { limit: { type: "object", attributes: { zone: { ...text, forceNew: true } } } };
  const inputs = { limit: sealedAs({ __defaults: ["zone"], zone: "a" }) };
  const outputs = { limit: { zone: sealedAs("a") } };
  const [stack, resource] = await migrated(schemaOf(attributes), { inputs, outputs }, PASSPHRASE);
  assert.equal([linesOf(stack), stack.unjudged], [["replacement limit.zone"], []]);
  assert.equal([opened(resource.inputs.limit), resource.outputs], [{ __defaults: ["zone"] }, outputs]);
});

test("encrypted strings and maps of them ask for no passphrase", async () => {
  const values = { name: sealed(), tags: sealed() };
  const wrong = { PULUMI_CONFIG_PASSPHRASE: "wrong" };
  const [stack] = await migrated(schemaOf(ATTRIBUTES), { inputs: values, outputs: values }, wrong);
  assert.equal([stack.hazards, stack.unjudged, stack.warnings], [[], [], []]);
});

test("an encrypted value is opened where a string once had another shape", async () => {
  const types = { [TYPE]: { inputs: { name: "string" }, outputs: { name: "string" }, reshaped: ["name"] } };
  const [schema, resource] = [schemaOf(ATTRIBUTES, { pulumi: { types } }), { inputs: { name: sealedAs(1) } }];
  assert.equal(linesOf((await migrated(schema, resource, PASSPHRASE))[0]), ["shape-changed? name"]);
  assert.equal(unjudgedOf((await migrated(schema, resource))[0]), [`sealed ${TYPE}`]);
});

test("a bundle stands for the later releases of its major version, unless it is asked for by its own", async () => {
  const [provider, reference] = providerAt("7.999.0", {}, "aws");
  const outputs = { __meta: '{"schema_version":"99"}' };
  const state = bytesOf(documentOf([provider, { type: "aws:ec2/eip:Eip", provider: reference, outputs }]));
  const space = new Workspace({ "a.json": state });
  const found = async (to) =>
    linesOf((await space.json(["scan", "a.json", "--to", to], { bundled: true })).report.stacks[0]);
  assert.equal(
    [await found("aws@7"), await found(`aws@${bundledSchema("aws@7").version}`)],
    [[], ["newer-state"]],
  );
});

test.run();
