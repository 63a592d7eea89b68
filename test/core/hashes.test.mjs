import { readFileSync } from "node:fs";
import { createEngine } from "destale";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { setCase } from "../support/set-cases.mjs";
import { schemaOf, secret, thrownBy, TYPE, UNKNOWN } from "../support/values.mjs";

const FIELDS = {
  port: { type: "int" },
  protocol: { type: "string", default: { value: "tcp" }, deprecated: true },
  mode: { type: "string" },
};
const engineFor = (set, more) =>
  createEngine(schemaOf({ rule: { type: "set", attributes: FIELDS, ...set } }, more));
const codesOf = (elements, set, more) => engineFor(set, more).setHashes(TYPE, "rules", elements);

test("the codes are those that terraform-plugin-sdk gave for 400 random elements", () => {
  const answers = JSON.parse(readFileSync(new URL("fixtures/sdk-codes.json", import.meta.url)));
  assert.is(answers.flat().length, 400);
  answers.forEach((codes, seed) => {
    const { set, inputs } = setCase(seed);
    assert.equal(
      createEngine(schemaOf({ rule: set })).setHashes(TYPE, "rules", inputs),
      codes,
      `seed ${seed}`,
    );
  });
});

test("stripping a value that still has that default leaves the code, and any other changes it", () => {
  const rules = [
    { __defaults: ["protocol"], port: 1, protocol: "tcp" },
    { __defaults: ["mode"], port: 1, mode: "old" },
  ];
  const [before, after] = [rules, engineFor().strip(TYPE, { rules }).inputs.rules].map((each) =>
    codesOf(each),
  );
  assert.equal(after, [before[0], before[0]]);
  assert.is.not(before[1], before[0]);
});

test("a set may come as a secret, or flattened", () => {
  const codes = codesOf([{ port: 1 }]);
  assert.equal([codesOf(secret([{ port: 1 }])), codesOf({ port: 1 })], [codes, codes]);
  assert.equal([codesOf([]), codesOf(undefined)], [[], []]);
});

test("a code that cannot be told is null", () => {
  const known = { port: 1 };
  assert.equal(codesOf([known], { customHash: true }), [null]);
  assert.equal(codesOf(UNKNOWN), [null]);
  for (const element of [UNKNOWN, { port: UNKNOWN }, { port: "80" }, { port: 0.5 }]) {
    assert.equal(codesOf([element, known]), [null, codesOf([known])[0]]);
  }
  assert.equal(codesOf([{ port: 1, other: 2 }], {}, { complete: false }), [null]);
  assert.equal(codesOf([{}], { attributes: { region: { type: "string", default: "func" } } }), [null]);
});

test("a nested set is found by its path, with or without indexes", () => {
  const engine = createEngine(
    schemaOf({ listener: { type: "list", attributes: { rule: { type: "set", attributes: FIELDS } } } }),
  );
  for (const path of ["listeners.rules", "listeners[0].rules", "listeners[*].rules"]) {
    assert.equal(engine.setHashes(TYPE, path, [{ port: 1 }]), codesOf([{ port: 1 }]));
  }
  assert.is(
    thrownBy(() => engine.setHashes(TYPE, "listeners", [])).message,
    'the schema has no set at "listeners"',
  );
  assert.match(thrownBy(() => engine.setHashes("a:b:C", "rules", [])).message, "no schema covers");
});

test.run();
