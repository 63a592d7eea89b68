// Which resources are judged, which providers are in use, and what is said to be unjudged.

import { createEngine, DestaleError } from "destale";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Migration } from "../../../dist/engine/migration.js";
import { Selection } from "../../../dist/engine/selection.js";
import { bundledSources } from "../../../dist/schema/bundled.js";
import { Catalog } from "../../../dist/schema/catalog.js";
import { Core } from "../../../dist/wasm/core.js";
import { linesOf, PROVIDER_TYPE, providerAt, scanOf, stateWith } from "../../support/hazards.mjs";
import { bytesOf, documentOf, schemaOf, sealed, TYPE } from "../../support/values.mjs";

const text = { type: "string" };
const ATTRIBUTES = {
  name: text,
  tags: { type: "map", element: text },
  limit: { type: "object", attributes: { port: { type: "int" } } },
};
const BROKEN = { inputs: { gone: 1 }, outputs: { name: 1 } };
const BOTH = ["input-removed gone", "shape-changed? name"];

test("without the option a result has none of the three fields", () => {
  const result = createEngine(schemaOf(ATTRIBUTES)).scan(stateWith(BROKEN));
  assert.equal(
    ["hazards", "providers", "unjudged"].filter((field) => field in result),
    [],
  );
});

test("a resource is judged unless its provider has reached the target, and one on a later major is unjudged", () => {
  const outcome = (version) => {
    const result = scanOf(ATTRIBUTES, { ...BROKEN, version }, { version: "2.10.0" });
    return [linesOf(result), result.unjudged];
  };
  for (const version of ["1.99.0", "v2.9.0", "2.10.0-alpha.1", "dev", null])
    assert.equal(outcome(version), [BOTH, []], version);
  for (const version of ["2.10.0", "2.11.0"]) assert.equal(outcome(version), [[], []], version);
  assert.equal(outcome("3.0.0"), [[], [TYPE]]);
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
    [scanOf(ATTRIBUTES, { version: "3.0.0" }), TYPE, "newer-provider"],
    [scanOf(ATTRIBUTES, { type: "other:index:T" }), "other", "no-schema"],
  ];
  for (const [{ hazards, unjudged, unjudgedCauses }, name, cause] of cases) {
    assert.equal([hazards, unjudged, unjudgedCauses], [[], [name], { [name]: [cause] }]);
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
    ...[onTen, onNine, onTen, undefined].map((provider) => ({ provider, inputs: {} })),
    { type: "other:index:T", provider: onOther },
    { type: "pulumi:pulumi:StackReference" },
    { type: "mine:index:Component", custom: false },
    ...[ten, nine, unused, other],
  ];
  const scan = (providers) =>
    createEngine(schemaOf(ATTRIBUTES)).scan(bytesOf(documentOf(resources)), { hazards: true, providers });
  const rows = [
    ["acme", "1.9.0", 1],
    ["acme", "1.10.0", 2],
    ["acme", null, 1],
    ["other", "4.0.0", 1],
  ].map(([name, version, resources]) => ({ name, version, resources }));
  assert.equal([scan().providers, scan().unjudged], [rows, ["other"]]);
  assert.equal([scan(["acme"]).providers, scan(["acme"]).unjudged], [rows.slice(0, 3), []]);
});

test("`only` and `exclude` pick strips, and hide no hazard", () => {
  const state = stateWith({ inputs: { __defaults: ["old"], old: 1, gone: 1 }, outputs: { limit: sealed() } });
  const result = createEngine(schemaOf(ATTRIBUTES)).scan(state, { hazards: true, exclude: ["*"] });
  assert.equal([linesOf(result), result.unjudged, result.excluded], [["input-removed gone"], [TYPE], 1]);
});

const sealedAs = (value) => sealed(btoa(JSON.stringify(value)));
const BASE64 = {
  open: (ciphertext) => Buffer.from(ciphertext, "base64"),
  seal: (plaintext) => Buffer.from(plaintext).toString("base64"),
};
const migrationOf = (schemas, state, cipherFor) =>
  new Migration(new Core(), new Catalog(schemas), state, { hazards: true, cipherFor }, new Selection());

test("an encrypted output is opened if it can be, and otherwise leaves its type unjudged and the scan whole", () => {
  const state = stateWith({ outputs: { limit: sealedAs({ port: sealed('"80"') }) } });
  const opened = migrationOf([schemaOf(ATTRIBUTES)], state, () => BASE64);
  assert.equal(
    [linesOf(opened.result), opened.result.unjudged, opened.hasSealedParts],
    [["shape-changed? limit.port"], [], false],
  );
  assert.equal(Buffer.concat([...opened.output()]), state);

  const wrongPassphrase = () => {
    throw new DestaleError("unreadable", "wrong passphrase");
  };
  for (const cipherFor of [undefined, wrongPassphrase]) {
    const { result, hasSealedParts } = migrationOf([schemaOf(ATTRIBUTES)], state, cipherFor);
    assert.equal(
      [result.hazards, result.unjudged, result.sealedBlocks, hasSealedParts],
      [[], [TYPE], 0, true],
    );
  }
});

test("an encrypted block of inputs leads on to an encrypted output, and is still stripped", () => {
  const attributes = { limit: { type: "object", attributes: { zone: { ...text, forceNew: true } } } };
  const outputs = { limit: { zone: sealedAs("a") } };
  const state = stateWith({ inputs: { limit: sealedAs({ __defaults: ["zone"], zone: "a" }) }, outputs });
  const migration = migrationOf([schemaOf(attributes)], state, () => BASE64);
  assert.equal([linesOf(migration.result), migration.result.unjudged], [["replacement limit.zone"], []]);
  assert.equal(
    Buffer.concat([...migration.output()]),
    stateWith({ inputs: { limit: sealedAs({ __defaults: [] }) }, outputs }),
  );
});

test("encrypted strings and maps of them ask for no passphrase", () => {
  const values = { name: sealed(), tags: sealed() };
  const { result } = migrationOf(
    [schemaOf(ATTRIBUTES)],
    stateWith({ inputs: values, outputs: values }),
    assert.unreachable,
  );
  assert.equal([result.hazards, result.unjudged], [[], []]);
});

test("a bundle stands for the later releases of its major version, unless it is asked for by its own", () => {
  const [provider, reference] = providerAt("7.999.0", {}, "aws");
  const outputs = { __meta: '{"schema_version":"99"}' };
  const state = bytesOf(documentOf([provider, { type: "aws:ec2/eip:Eip", provider: reference, outputs }]));
  const [{ version }] = bundledSources(["aws@7"]);
  const found = (name) => linesOf(migrationOf(bundledSources([name]), state).result);
  assert.equal([found("aws@7"), found(`aws@${version}`)], [[], ["newer-state"]]);
});

test.run();
