// The strip and Check are two sides of one rule: what one removes, the other would not supply again.

import { deepEqual, ok } from "node:assert/strict";
import { createEngine } from "destale";
import { createCheck } from "destale/provider";
import { test } from "uvu";
import { seeded } from "../support/random.mjs";
import { secret } from "../support/wire.mjs";

const TYPE = "p:index:Thing";
const VALUES = { string: ["", "a", "b"], int: [0, 1, 2], bool: [false, true] };

/** One object's attributes in the target version, and its inputs as written and as an older version stored them. */
function generate(random, depth) {
  const attributes = { key: { type: "int", required: true } };
  const writers = random.list(1, 5, (index) => {
    const name = `k${index}`;
    return depth < 2 && random.chance(0.3) ? block(name) : scalar(name);
  });

  function scalar(name) {
    const type = random.pick(Object.keys(VALUES));
    const value = () => random.pick(VALUES[type]);
    if (random.chance(0.85)) {
      attributes[name] = {
        type,
        ...random.pick([{}, { required: true }, { optional: true, computed: true }, { computed: true }]),
        default: random.pick([undefined, "none", "func", "unknown", { value: value() }, { value: value() }]),
        deprecated: random.chance(0.25),
        removed: random.chance(0.1),
        bridgeDefault: random.chance(0.2),
      };
    }
    return (news, olds, listed, path) => {
      if (random.chance(0.2)) return;
      olds[name] = random.chance(0.1) ? secret(value()) : value();
      if (random.chance(0.25)) return (news[name] = olds[name]);
      olds.__defaults.push(name);
      listed.push([...path, name]);
    };
  }

  function block(name) {
    const inner = generate(random, depth + 1);
    const shape = random.pick([
      { type: "object" },
      { type: "list" },
      { type: "set" },
      { type: "set", maxItems: 1 },
    ]);
    attributes[name] = { ...shape, name, attributes: inner.attributes };
    return (news, olds, listed, path) => {
      if (shape.type === "object" || shape.maxItems) {
        return ([news[name], olds[name]] = inner.write(0, listed, [...path, name]));
      }
      const pairs = random.list(0, 3, (index) => inner.write(index, listed, [...path, name, index]));
      [news[name], olds[name]] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
      if (shape.type === "set") news[name] = random.shuffled(news[name]);
    };
  }

  function write(key, listed, path) {
    const [news, olds] = [{ key }, { key, __defaults: [] }];
    for (const writer of writers) writer(news, olds, listed, path);
    return [news, olds];
  }
  return { attributes, write };
}

/** Elements go by their `key`, since the program may have reordered a set. */
function valueAt(inputs, path) {
  return path.reduce(
    (value, step) => (Array.isArray(value) ? value.find(({ key }) => key === step) : value[step]),
    inputs,
  );
}

test("a key is stripped exactly when Check, in the bridge's mode, would not supply it again", async () => {
  const reasons = new Map();
  for (let seed = 0; seed < 500; seed++) {
    const { attributes, write } = generate(seeded(seed), 0);
    const schema = {
      format: 1,
      provider: "p",
      complete: seed % 4 > 0,
      resources: { [TYPE]: { attributes } },
    };
    const listed = [];
    const [news, olds] = write(0, listed, []);
    const { inputs: stripped, findings } = createEngine(schema).strip(TYPE, olds, { all: true });
    const { inputs: checked } = await createCheck(schema, { recordSchemaDefaults: true })(TYPE, olds, news);
    for (const path of listed)
      deepEqual(valueAt(checked, path), valueAt(stripped, path), `seed ${seed}: ${path}`);
    for (const { reason } of findings) reasons.set(reason, (reasons.get(reason) ?? 0) + 1);
  }
  const rows = [
    "not-in-schema",
    "removed",
    "deprecated",
    "default-removed",
    "bridge-default",
    "changed",
    "live",
    "unknown",
  ];
  for (const reason of rows) ok(reasons.get(reason) >= 50, `${reason}: ${reasons.get(reason)}`);
});

test.run();
