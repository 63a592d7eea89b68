import { createEngine } from "destale";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { stripEverywhere, summary } from "../support/encodings.mjs";
import { inputsIn, schemaOf, sealed, secret, stateOf, TYPE, UNKNOWN } from "../support/values.mjs";

const listed = (value) => ({ __defaults: ["mode"], mode: value, size: 1 });
const string = (fields) => ({ type: "string", ...fields });
const NEW = { value: "new" };

/** The schema's attribute, whether the schema is complete, the stored value, and the verdict. */
const ROWS = {
  "row 1: not in a complete schema": [undefined, true, "old", "strip not-in-schema"],
  "row 2: not in an incomplete schema": [undefined, false, "old", "keep unknown"],
  "row 3: removed": [string({ removed: true }), false, "old", "strip removed"],
  "row 3 goes before a default": [
    string({ removed: true, default: { value: "old" } }),
    true,
    "old",
    "strip removed",
  ],
  "row 4: deprecated": [
    string({ deprecated: true, default: { value: "old" } }),
    false,
    "old",
    "strip deprecated",
  ],
  "row 4 spares a required attribute": [
    string({ deprecated: true, required: true, default: "func" }),
    true,
    "old",
    "keep live",
  ],
  "row 5: a bridge default": [
    string({ bridgeDefault: true, default: NEW }),
    true,
    "old",
    "keep bridge-default",
  ],
  "row 6: another default in a complete schema": [string({ default: NEW }), true, "old", "keep changed"],
  "row 6: a former default": [
    string({ default: NEW, formerDefaults: ["old"] }),
    false,
    "old",
    "keep changed",
  ],
  "row 6 sees through a secret": [string({ default: NEW }), true, secret("old"), "keep changed"],
  "row 7: the same default": [string({ default: NEW }), true, "new", "keep live"],
  "row 7: another default, not known as a former one": [string({ default: NEW }), false, "old", "keep live"],
  "row 7: a default function": [string({ default: "func" }), true, "old", "keep live"],
  "row 7: an unknown value is not a changed one": [string({ default: NEW }), true, UNKNOWN, "keep live"],
  "row 8: no default": [string({ default: "none" }), false, "old", "strip default-removed"],
  "row 8: an omitted default in a complete schema": [string(), true, "old", "strip default-removed"],
  "row 8: a former default": [string({ formerDefaults: ["a", "old"] }), true, "old", "strip default-removed"],
  "row 9: not a former default": [string({ formerDefaults: ["a"] }), true, "old", "keep unknown"],
  "row 9: no former defaults at all": [string({ formerDefaults: [] }), true, "old", "keep unknown"],
  "row 9: an unknown default": [string({ default: "unknown" }), true, "old", "keep unknown"],
  "row 9: an omitted default in an incomplete schema": [string(), false, "old", "keep unknown"],
  "false is a default like any other": [
    { type: "bool", default: { value: false } },
    true,
    false,
    "keep live",
  ],
  "0 is a default like any other": [{ type: "int", default: { value: 0 } }, true, 0, "keep live"],
  "the empty string is a default like any other": [string({ default: { value: "" } }), true, "", "keep live"],
  "false is a former default like any other": [
    { type: "bool", formerDefaults: [false] },
    true,
    false,
    "strip default-removed",
  ],
  "0 is not false": [{ type: "int", formerDefaults: [false, ""] }, true, 0, "keep unknown"],
  "null is not the empty string": [string({ default: { value: "" } }), true, null, "keep changed"],
  "formerDefaults guards row 3": [
    string({ removed: true, formerDefaults: ["a"] }),
    false,
    "old",
    "keep unknown",
  ],
  "formerDefaults guards row 4": [
    string({ deprecated: true, formerDefaults: ["a"] }),
    false,
    "old",
    "keep unknown",
  ],
  "the current default passes that guard": [
    string({ deprecated: true, formerDefaults: [], default: NEW }),
    false,
    "new",
    "strip deprecated",
  ],
  "a set default has no order": [
    { type: "set", name: "mode", default: { value: [1, 2] } },
    true,
    [2, 1],
    "keep live",
  ],
  "a list default has one": [
    { type: "list", name: "mode", default: { value: [1, 2] } },
    true,
    [2, 1],
    "keep changed",
  ],
  "a map default's own list is no member": [
    { type: "map", default: { value: { a: 1 } } },
    true,
    { __defaults: [], a: 1 },
    "keep live",
  ],
};

for (const [name, [mode, complete, value, verdict]] of Object.entries(ROWS)) {
  test(name, () => {
    const expected = verdict.startsWith("strip") ? { __defaults: [], size: 1 } : undefined;
    const findings = stripEverywhere({
      attributes: mode ? { mode } : {},
      complete,
      inputs: listed(value),
      expected,
    });
    assert.equal(summary(findings), [`mode ${verdict}`]);
  });
}

test("a value that the user set is never a candidate", () => {
  const inputs = { __defaults: [], mode: "old", gone: 1 };
  assert.equal(stripEverywhere({ attributes: { mode: string({ removed: true }) }, inputs }), []);
});

test("reserved keys are never stripped", () => {
  const inputs = { __defaults: ["__defaults", "__meta", "__pulumi_raw_state_delta"], __meta: "{}" };
  assert.equal(
    stripEverywhere({ attributes: {}, inputs }).map(({ verdict }) => verdict),
    ["keep", "keep", "keep"],
  );
});

test("without `all`, only strips and changed and generated entries are findings", () => {
  const attributes = {
    a: string(),
    b: string({ default: NEW }),
    c: string({ default: NEW }),
    d: string(),
    e: string({ default: "unknown" }),
  };
  const inputs = { __defaults: ["a", "b", "c", "d", "e"], a: "x", b: "x", c: "new", d: "x-0a1b2c3", e: "x" };
  const { findings, unknown } = createEngine(schemaOf(attributes)).scan(stateOf(inputs));
  assert.equal(summary(findings), ["a strip default-removed", "b keep changed", "d keep generated"]);
  assert.is(unknown, 1);
});

test("a finding quotes the schema's defaults and no stored value", () => {
  const attributes = { mode: string({ default: NEW, formerDefaults: ["older"] }) };
  const [finding] = stripEverywhere({ attributes, inputs: listed("hunter2") });
  assert.equal([finding.default, finding.formerDefaults], ["new", ["older"]]);
  assert.not.match(JSON.stringify(finding), "hunter2");
});

function migrated(mode, value, options, more) {
  const result = createEngine(schemaOf(mode ? { mode } : {}, more)).migrate(stateOf(listed(value)), options);
  return { ...result, verdicts: summary(result.findings), kept: "mode" in inputsIn(result.bytes) };
}

const GENERATED = {
  "a name with seven hex digits at its end": [string(), "orders-4f2a9c1"],
  "such a name in upper case": [string(), "ORDERS4F2A9C1"],
  "such a name in a secret": [string(), secret("orders-4f2a9c1")],
  "such a name whose attribute is gone": [undefined, "orders-4f2a9c1"],
  "the resource's name in any case": [string(), "OrDeRs"],
  "a deprecated bridge default": [string({ deprecated: true, bridgeDefault: true }), "anything"],
};

for (const [name, [mode, value]] of Object.entries(GENERATED)) {
  test(`stored state keeps ${name}, and live inputs do not`, () => {
    const { verdicts, kept } = migrated(mode, value);
    assert.equal([verdicts, kept], [["mode keep generated"], true]);
    assert.not.ok("mode" in createEngine(schemaOf(mode ? { mode } : {})).strip(TYPE, listed(value)).inputs);
  });
}

test("six hex digits, or a part of the resource's name, is no generated name", () => {
  for (const value of ["orders-4f2a9c", "rders", ""]) assert.not.ok(migrated(string(), value).kept, value);
});

test("formerDefaults overrules the guard on generated names", () => {
  assert.not.ok(migrated(string({ formerDefaults: ["decaffeeed"] }), "decaffeeed").kept);
});

test("an encrypted value on which the verdict hangs stays, and makes the scan partial", () => {
  for (const mode of [string(), string({ formerDefaults: ["old"] })]) {
    const { kept, sealedBlocks, unknown } = migrated(mode, sealed());
    assert.equal([kept, sealedBlocks, unknown], [true, 1, 1]);
  }
  assert.is(migrated(string({ default: "func" }), sealed()).sealedBlocks, 0);
});

test("a changed default is stripped only on request", () => {
  const mode = string({ default: NEW });
  assert.ok(migrated(mode, "old").kept);
  assert.ok(migrated(mode, "old", { allowReplace: true }).kept);
  const { verdicts, kept } = migrated(mode, "old", { adoptChanged: true });
  assert.equal([verdicts, kept], [["mode strip changed"], false]);
});

test("a changed default that risks a replacement needs allowReplace too", () => {
  const mode = string({ default: NEW, forceNew: true });
  assert.ok(migrated(mode, "old", { adoptChanged: true }).kept);
  assert.not.ok(migrated(mode, "old", { adoptChanged: true, allowReplace: true }).kept);
});

test("so does one whose forceNew an incomplete schema omits", () => {
  const mode = string({ default: NEW, formerDefaults: ["old"] });
  const more = { complete: false };
  assert.ok(migrated(mode, "old", { adoptChanged: true }, more).kept);
  assert.not.ok(migrated(mode, "old", { adoptChanged: true, allowReplace: true }, more).kept);
  assert.not.ok(migrated({ ...mode, forceNew: false }, "old", { adoptChanged: true }, more).kept);
});

test("adopting never takes a generated name", () => {
  const options = { adoptChanged: true, allowReplace: true };
  assert.equal(migrated(string({ default: NEW }), "orders-4f2a9c1", options).verdicts, [
    "mode keep generated",
  ]);
});

test.run();
