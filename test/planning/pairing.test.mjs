// Large sets are paired through an index. It must give the pairs that a plain search gives, with little work.

import { deepEqual, ok } from "node:assert/strict";
import { attr, block, defineSchema, stringDefault, UNKNOWN } from "destale/provider";
import { test } from "uvu";
import { grewFrom, grewInto, pairElements } from "../../dist/planning/pairing.js";
import { resourceSpec } from "../../dist/planning/spec.js";
import { seeded } from "../support/random.mjs";

const defaulted = attr.string({ optional: true, computed: true, default: stringDefault.static("d") });
const inner = { plain: attr.string(), defaulted, id: attr.string({ computed: true }) };
const rules = block.set({
  ...inner,
  one: block.single(inner),
  list: block.list(inner),
  set: block.set(inner),
});
const { resources } = defineSchema({ provider: "p", resources: { "p:index:T": { attributes: { rules } } } });
const { element } = resourceSpec(resources["p:index:T"], true).members.get("rules");

test("the index pairs as a plain search does", () => {
  const random = seeded(1);
  const leaves = () =>
    Object.fromEntries(
      Object.keys(inner).map((name) => [name, random.pick([undefined, undefined, "a", "a", "a", UNKNOWN])]),
    );
  const make = () => ({
    ...leaves(),
    ...random.pick([
      {},
      { one: leaves() },
      { list: random.list(0, 2, leaves) },
      { set: random.list(0, 2, leaves) },
    ]),
  });
  let paired = 0;
  for (let round = 0; round < 100; round++) {
    const [wanted, candidates] = [random.list(1, 20, make), random.list(1, 20, make)];
    const matches = random.pick([grewInto, grewFrom]);
    const free = new Set(candidates.keys());
    const expected = wanted.map((each) => {
      const found = [...free].find((index) => matches(element, each, candidates[index]));
      return free.delete(found) ? found : undefined;
    });
    deepEqual(pairElements(element, [wanted], candidates, matches), expected, `round ${round}`);
    paired += candidates.length - free.size;
  }
  ok(paired > 100, `${paired}`);
});

for (const [where, make] of Object.entries({
  "a block": (text) => ({ one: { plain: text } }),
  "a list of blocks": (text) => ({ list: [{ plain: "same" }, { plain: text }] }),
  "a set of blocks": (text) => ({ set: [{ defaulted: text }, { defaulted: "x" }] }),
  "an attribute that one of them leaves to its default": (text) => ({
    one: { defaulted: text === "0" ? undefined : text },
  }),
})) {
  test(`elements that differ only in ${where} are not compared pair by pair`, () => {
    const wanted = Array.from({ length: 500 }, (_, index) => make(String(index)));
    let comparisons = 0;
    const counted = (...args) => (comparisons++, grewInto(...args));
    const pairs = pairElements(element, [wanted.toReversed()], wanted, counted);
    deepEqual(pairs, [...wanted.keys()].reverse());
    ok(comparisons <= 2 * wanted.length, `${comparisons}`);
  });
}

test.run();
