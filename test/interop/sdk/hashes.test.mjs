import { readFileSync, writeFileSync } from "node:fs";
import { createEngine } from "destale";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ELEMENTS_IN_A_CASE, setCase } from "../../support/set-cases.mjs";
import { schemaOf, TYPE } from "../../support/values.mjs";
import { askSdk } from "./oracle.mjs";

const FIXTURE = new URL("../../core/fixtures/sdk-codes.json", import.meta.url);
const KEPT_CASES = 40;

const cases = Array.from({ length: 10_000 / ELEMENTS_IN_A_CASE }, (_, seed) => setCase(seed));
const answers = askSdk(
  "hashes",
  cases.map(({ set, elements }) => ({ set, elements })),
);

test("setHashes agrees with terraform-plugin-sdk on 10,000 random elements", () => {
  assert.is(answers.flat().length, 10_000);
  cases.forEach(({ set, inputs }, seed) => {
    assert.equal(
      createEngine(schemaOf({ rule: set })).setHashes(TYPE, "rules", inputs),
      answers[seed],
      `seed ${seed}`,
    );
  });
});

test("the fixture holds the SDK's answers (UPDATE_FIXTURES=1 writes it)", () => {
  const text = `[\n${answers
    .slice(0, KEPT_CASES)
    .map((codes) => JSON.stringify(codes))
    .join(",\n")}\n]\n`;
  if (process.env.UPDATE_FIXTURES) writeFileSync(FIXTURE, text);
  assert.is(readFileSync(FIXTURE, "utf8"), text);
});

test.run();
