// What Pulumi's integrity check refuses, against a plain version of it. The interop test of this name asks the real CLI.

import { createEngine } from "destale";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { seeded } from "../../support/random.mjs";
import { bytesOf, documentOf, schemaOf, URN } from "../../support/values.mjs";

const engine = createEngine(schemaOf({}));

function countRefused(resources) {
  return resources.filter((resource, index) => {
    const { urn, id, custom, parent, deletedWith, dependencies, replaceWith, propertyDependencies } =
      resource;
    const before = resources.slice(0, index);
    const named = [parent, deletedWith, dependencies, replaceWith, Object.values(propertyDependencies ?? {})];
    const isMissing = (name) => name && !before.some((other) => other.urn === name);
    const isSecond = !resource.delete && before.some((other) => other.urn === urn && !other.delete);
    return named.flat(2).some(isMissing) || isSecond || (!custom && id);
  }).length;
}

test("just the resources that Pulumi refuses are named, however the state is laid out", () => {
  const random = seeded(1);
  const urns = ["a", "b", "c", "é", 'q"[t', "d", "e", "f"].map((name) => URN + name);
  const met = new Set();
  for (let round = 0; round < 600; round++) {
    const resources = random.list(1, 4, (index) => {
      const named = () => (index > 0 && random.chance(0.9) ? urns[random.below(index)] : random.pick(urns));
      const list = () => (random.chance(0.2) ? null : random.list(0, index > 0 ? 2 : 0, named));
      const sometimes = (make) => (random.chance(0.25) ? make() : undefined);
      const keys = random.list(0, 4, () => random.pick(["name", "rules[0]", '"]', "}", urns[7]]));
      return {
        urn: urns[random.chance(0.9) ? index : 0],
        custom: random.chance(0.9),
        id: random.pick(["", "i"]),
        propertyDependencies: Object.fromEntries(keys.map((key) => [key, list()])),
        delete: sometimes(() => true),
        parent: sometimes(named),
        deletedWith: sometimes(named),
        dependencies: sometimes(list),
        replaceWith: sometimes(list),
      };
    });
    const state = bytesOf(documentOf(resources), random.pick([0, 4]));
    const { unjudged } = engine.scan(state, { hazards: true });
    const count = unjudged.find(({ code }) => code === "broken-reference")?.count ?? 0;
    assert.is(count, countRefused(resources), state.toString());
    met.add(count);
  }
  assert.ok(met.has(0) && met.has(1) && met.has(2));
});

test.run();
