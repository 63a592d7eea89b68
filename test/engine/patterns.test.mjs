// Globs and property paths, against plain versions. The large cases never finish if the work grows faster than its input.

import { createEngine } from "destale";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { compileGlob, compilePathGlob } from "../../dist/base/glob.js";
import { seeded } from "../support/random.mjs";
import { schemaOf, stateOf, TYPE } from "../support/values.mjs";

test("a glob matches as the regular expression that it stands for", () => {
  const random = seeded(1);
  const spell = (chars, most) => random.list(0, most, () => random.pick([...chars])).join("");
  const met = new Set();
  for (let round = 0; round < 3000; round++) {
    const [glob, text] = [spell("ab.[😀**?", 5), spell("aab.[😀\n", 6)];
    const source = glob.replace(/[.[]/g, "\\$&").replaceAll("?", ".").replaceAll("*", ".*");
    const expected = ["$", "($|[.[])"].map((end) => new RegExp(`^${source}${end}`, "su").test(text));
    assert.equal([compileGlob(glob)(text), compilePathGlob(glob)(text)], expected, `${glob} on ${text}`);
    met.add(String(expected));
  }
  assert.is(met.size, 3);
});

const rules = { rule: { type: "list", attributes: {} } };

test("a glob of many stars does not backtrack", () => {
  const state = stateOf({ __defaults: ["a"], a: 1 }, { urn: "u".repeat(5000) });
  assert.is(createEngine(schemaOf(rules)).scan(state, { only: ["*?*?*?*?*?*?x"] }).excluded, 1);
});

test("each of 150,000 strips is matched against as many ignoreChanges", () => {
  const elements = Array.from({ length: 150_000 }, () => ({ __defaults: ["a"] }));
  const ignoreChanges = elements.map((_, index) => `rules[${index * 2}].a`);
  const { findings } = createEngine(schemaOf(rules)).strip(TYPE, { rules: elements }, { ignoreChanges });
  assert.is(findings.length, elements.length);
  assert.ok(findings.every(({ ignored }, index) => ignored === (index % 2 === 0)));
});

test("property paths cover what a plain matcher says that they do", () => {
  const random = seeded(2);
  const engine = createEngine(schemaOf(rules));
  const KEYS = ["a", "b", 'q"t', "0"];
  const spell = (step) =>
    typeof step === "number"
      ? `[${step}]`
      : random.chance(0.5) && step !== 'q"t'
        ? `.${step}`
        : `["${step.replace('"', '\\"')}"]`;
  const inputs = { rules: [0, 1].map(() => ({ __defaults: KEYS })) };
  const met = new Set();
  for (let round = 0; round < 300; round++) {
    const choices = [["rules", "rules", "*", "a"], [0, 1, "0", "*"], [...KEYS, "*"], ["a"]];
    const patterns = random.list(1, 4, () =>
      choices.slice(0, 1 + random.below(4)).map((each) => random.pick(each)),
    );
    const spelt = patterns.map((steps) => steps.map(spell).join(""));
    const { findings } = engine.strip(TYPE, inputs, { ignoreChanges: spelt, replaceOnChanges: spelt });
    findings.forEach(({ ignored, replaceRisk }, index) => {
      const path = ["rules", index >> 2, KEYS[index % 4]];
      const reaching = patterns.filter((steps) =>
        steps.slice(0, 3).every((step, at) => step === "*" || step === path[at]),
      );
      assert.equal(
        [ignored, replaceRisk],
        [reaching.some(({ length }) => length <= 3), reaching.length > 0],
        spelt.join(" "),
      );
      met.add(`${ignored} ${replaceRisk}`);
    });
  }
  assert.is(met.size, 3);
});

test.run();
