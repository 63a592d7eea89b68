import { deepEqual, equal } from "node:assert/strict";
import { createEngine } from "destale";
import { test } from "uvu";
import { merge, settle, suspectsIn } from "../../dist/probe/merge.js";
import { pulumiName } from "../../dist/schema/names.js";
import { defaultsOf } from "../support/schemas.mjs";

const text = (seen, more) => ({ type: "string", default: seen, ...more });
const value = (seen, more) => text({ value: seen }, more);
const survey = (attributes, complete = false) => ({ resources: { thing: { attributes } }, complete });

function merged(...versions) {
  return merge(
    versions.slice(0, -1).map((each) => survey(each)),
    survey(versions.at(-1)),
  );
}

const HISTORIES = [
  ["none was ever seen", [text("none"), text("none")], "-"],
  ["one version alone", [text("none")], "-"],
  ["a default goes", [value("a"), text("none")], '"a" -> none'],
  ["a default comes and goes", [text("none"), value("a"), value("b"), text("none")], '"a" -> "b" -> none'],
  ["a default comes back", [value("a"), text("none"), value("a")], '"a"'],
  ["a default changes", [value("a"), value("b")], '"a" -> "b"'],
  ["a number becomes its string", [value(1), value("1")], '"1"'],
  ["doubt now", [value("a"), text("unknown")], '"a" -> unknown'],
  ["doubt then", [text("unknown"), text("none")], "-"],
  ["a function then", [text("func"), text("none")], "-"],
  ["never probed", [value("a"), text(undefined)], '"a" -> unknown'],
  ["now required", [value("a"), text(undefined, { required: true })], '"a" -> none'],
  ["now read-only", [value(0), text(undefined, { computed: true })], "0 -> none"],
  ["the attribute goes", [value(false), undefined], "false -> removed"],
];

for (const [name, versions, expected] of HISTORIES) {
  test(name, () => {
    const { attributes } = merged(...versions.map((each) => (each ? { field: each } : {}))).thing;
    equal(defaultsOf(attributes.field), expected);
  });
}

test("a complete schema spells out that no default was seen", () => {
  equal(merge([], survey({ field: text("none") }, true)).thing.attributes.field.default, "unknown");
});

test("nothing is called removed inside a block that was left closed", () => {
  const { attributes } = merged(
    { rule: { type: "list", attributes: { a: value(1) } } },
    { rule: { type: "list" } },
  ).thing;
  equal(attributes.rule.attributes, undefined);
});

test("the defaults inside a removed block are stripped, under its old name", () => {
  const block = { type: "list", maxItems: 1, attributes: { row_count: value(1), label: text("none") } };
  const engine = createEngine({ format: 1, provider: "p", resources: merged({ setting: block }, {}) });
  const stored = { setting: { __defaults: ["label", "rowCount"], label: "x", rowCount: 1 } };
  deepEqual(engine.strip("thing", stored).inputs, { setting: { __defaults: ["label"], label: "x" } });
});

test("a removed attribute does not take a live one's Pulumi name", () => {
  const list = { type: "list", element: { type: "string" } };
  const { attributes } = merged(
    { rules: value("x"), zones: { ...value("y"), name: "areas" } },
    { rule: list, zone: list },
  ).thing;
  const names = Object.entries(attributes).map(([key, each]) => [key, pulumiName(key, each, attributes)]);
  deepEqual(Object.fromEntries(names), { rule: "rules", zone: "zones", zones: "areas" });
});

test("each claim is examined, and one that is not borne out is withdrawn", () => {
  const old = { a: value(1), b: value(1), c: value("x"), d: value(1), e: value(1) };
  const resources = merged(old, {
    a: text("none"),
    b: text("none"),
    c: value("X"),
    d: value(1),
    e: text("unknown"),
  });
  const suspects = suspectsIn(resources);
  deepEqual(
    suspects.map(({ path }) => path.join()),
    ["a", "b", "c"],
  );
  const outcomes = [{ outcome: "confirmed", replaces: true }, { outcome: "doubtful" }, { outcome: "same" }];
  settle(
    resources,
    suspects.map((suspect, index) => ({ ...suspect, ...outcomes[index] })),
  );
  const { a, b, c } = resources.thing.attributes;
  deepEqual([a, b, c].map(defaultsOf), ["1 -> none", "1 -> unknown", '"X"']);
  equal(a.forceNew, true);
});

test.run();
