// Migration's side of encrypted blocks. The cipher here is base64; the real one has its own tests.

import { test } from "uvu";
import * as assert from "uvu/assert";
import { Core } from "../../dist/wasm/core.js";
import { Migration } from "../../dist/engine/migration.js";
import { Selection } from "../../dist/engine/selection.js";
import { Catalog } from "../../dist/schema/catalog.js";
import {
  bytesOf,
  documentOf,
  inputsIn,
  schemaOf,
  sealed,
  secret,
  thrownBy,
  UNKNOWN,
} from "../support/values.mjs";

const fields = { mode: { type: "string" } };
const catalog = new Catalog([schemaOf({ ...fields, step: { type: "list", attributes: fields } })]);
const STALE = { __defaults: ["mode"], mode: "old" };
const CLEAN = { __defaults: [] };

const sealedAs = (value, prefix = "old") => sealed(`${prefix}:${btoa(JSON.stringify(value))}`);
const cipher = {
  open: (ciphertext) => Buffer.from(ciphertext.split(":")[1], "base64"),
  seal: (plaintext) => `new:${Buffer.from(plaintext).toString("base64")}`,
};

function migrationOf(inputs, cipherFor = () => cipher) {
  const state = bytesOf(documentOf([{ inputs }], { secrets_providers: { type: "test" } }));
  return new Migration(new Core(), catalog, state, { cipherFor }, new Selection());
}
const outputOf = (migration) => inputsIn(Buffer.concat([...migration.output()]));

test("opened blocks are stripped, and sealed again only if they changed", () => {
  const migration = migrationOf({
    ...STALE,
    steps: [sealedAs(STALE), STALE, sealedAs(CLEAN), sealedAs(STALE), STALE],
  });
  assert.is(migration.result.sealedBlocks, 0);
  const resealed = sealedAs(CLEAN, "new");
  assert.equal(outputOf(migration), { ...CLEAN, steps: [resealed, CLEAN, sealedAs(CLEAN), resealed, CLEAN] });
});

test("an encrypted value is opened to be judged, and goes whole", () => {
  const inputs = (value) => ({ __defaults: ["mode"], mode: sealedAs(value), steps: sealedAs([STALE]) });
  assert.equal(outputOf(migrationOf(inputs("old"))), { ...CLEAN, steps: sealedAs([CLEAN], "new") });
  assert.equal(outputOf(migrationOf(inputs("db-0a1b2c3"))).mode, sealedAs("db-0a1b2c3"));
});

test("the cipher is asked for only when a block is sealed", () => {
  const asked = [];
  migrationOf({ ...STALE, other: sealedAs("a") }, (provider) => void asked.push(provider));
  assert.equal(asked, []);
  assert.is(
    migrationOf({ steps: sealedAs([]) }, (provider) => void asked.push(provider)).result.sealedBlocks,
    1,
  );
  assert.equal(asked, [{ type: "test" }]);
});

test("a plaintext that is no JSON is an error at its ciphertext", () => {
  const error = thrownBy(() => migrationOf({ steps: sealed(`old:${btoa("hunter2")}`) }));
  assert.match(error.message, /^line 1, column \d+: .*plaintext is not/);
});

test("strips can be called off after a look at the resource", () => {
  const migration = migrationOf({ ...STALE, steps: sealedAs([STALE]) });
  const [{ inputs, strips }] = migration.strippedResources();
  assert.equal(inputs, { ...STALE, steps: secret([STALE]) });
  migration.keep([strips[1]]);
  assert.equal(outputOf(migration), { ...CLEAN, steps: sealedAs([STALE]) });
  assert.equal(
    migration.result.findings.map(({ verdict }) => verdict),
    ["strip", "keep"],
  );
});

test("in that look, a secret that cannot be opened is an unknown", () => {
  const [{ inputs }] = migrationOf({ ...STALE, other: sealed() }, () => undefined).strippedResources();
  assert.is(inputs.other, UNKNOWN);
});

test.run();
