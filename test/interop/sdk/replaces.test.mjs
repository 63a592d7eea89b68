import { createEngine } from "destale";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { schemaOf, TYPE } from "../../support/values.mjs";
import { askSdk } from "./oracle.mjs";

const fields = { zone: { type: "string", forceNew: true }, port: { type: "int" } };
const attributes = {
  ...fields,
  engine: { type: "string", forceNew: true, optional: true, computed: true },
  listed: { type: "list", name: "listed", attributes: fields },
  hashed: { type: "set", name: "hashed", attributes: fields },
  forced: { type: "set", name: "forced", element: { type: "string" }, forceNew: true },
};
const [A1, A2, B1] = [
  { zone: "a", port: 1 },
  { zone: "a", port: 2 },
  { zone: "b", port: 1 },
];

const CHANGES = {
  "a forceNew attribute changes": [A1, B1],
  "its neighbour changes": [A1, A2],
  "a forceNew attribute goes": [A1, { port: 1 }],
  "a computed forceNew attribute is no longer set": [{ engine: "a" }, {}],
  "a forceNew attribute changes in a list": [{ listed: [A1] }, { listed: [B1] }],
  "its neighbour changes in a list": [{ listed: [A1] }, { listed: [A2] }],
  "a list gains an element with a forceNew value": [{ listed: [A1] }, { listed: [A1, B1] }],
  "a list gains an element without one": [{ listed: [A1] }, { listed: [A1, { port: 2 }] }],
  "its neighbour changes in a set": [{ hashed: [A1, B1] }, { hashed: [B1, A2] }],
  "a set element with no forceNew value changes": [{ hashed: [{ port: 1 }] }, { hashed: [{ port: 2 }] }],
  "a set loses an element with a forceNew value": [{ hashed: [A1, B1] }, { hashed: [A1] }],
  "a set is reordered": [{ hashed: [A1, B1] }, { hashed: [B1, A1] }],
  "a forceNew set gains an element": [{ forced: ["a"] }, { forced: ["a", "b"] }],
};

const answers = askSdk(
  "replaces",
  Object.values(CHANGES).map(([olds, news]) => ({ attributes, olds, news })),
);
const engine = createEngine(schemaOf(attributes));

Object.entries(CHANGES).forEach(([name, [olds, news]], index) => {
  test(`diff replaces as the SDK does when ${name}`, () => {
    assert.is(engine.diff(TYPE, olds, news).replaces.length > 0, answers[index]);
  });
});

test("a removed default replaces regardless exactly where the SDK replaces", () => {
  const values = [
    ["bool", false],
    ["bool", true],
    ["int", 0],
    ["int", 1],
    ["float", 0],
    ["string", ""],
    ["string", "a"],
  ];
  const cases = values.map(([type, a]) => ({
    attributes: { a: { type, forceNew: true }, b: fields.port },
    olds: { a, b: 1 },
    news: { b: 1 },
  }));
  const warned = cases.map(({ attributes, olds }) => {
    const { findings } = createEngine(schemaOf(attributes)).strip(TYPE, { ...olds, __defaults: ["a"] });
    return findings[0].replacesRegardless === true;
  });
  assert.equal(warned, askSdk("replaces", cases));
});

test.run();
