// What `schema diff` says of types, inputs and shapes.

import { deepEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { diffSchemas } from "destale";
import { test } from "uvu";
import { temporaryFolder } from "../support/places.mjs";
import { schemaCommand } from "./command.mjs";

const TYPE = "demo:index/thing:Thing";
const text = { type: "string" };
const heading = { format: 1, provider: "demo" };
const declared = (attributes, more, complete = true) => ({
  ...heading,
  complete,
  resources: { [TYPE]: { attributes, ...more } },
});
const published = (types, more) => ({
  ...heading,
  resources: {},
  pulumi: { exhaustive: true, types, ...more },
});
const typed = (inputs, more) => published({ [TYPE]: { inputs, outputs: inputs, ...more } });

function breaks(old, next) {
  return diffSchemas(old, next).breaks.map(({ change, attribute, from, to, successor, output }) =>
    [change, attribute, to && `${from} -> ${to}`, successor, output && "output"].filter(Boolean).join(" "),
  );
}

function file(schema) {
  const path = join(temporaryFolder(), "schema.json");
  writeFileSync(path, JSON.stringify(schema));
  return path;
}

const rule = { object: "Rule" };
const OLD = published({
  [TYPE]: {
    inputs: {
      name: "string",
      size: "number",
      zones: { list: "string" },
      rules: { list: rule },
      extra: "any",
    },
    outputs: { size: "number", status: { list: "string" }, gone: "string" },
    objects: { Rule: { port: "number", legacy: "boolean" } },
  },
  "demo:index/old:Old": { inputs: {}, outputs: {} },
});
const NEW = published(
  {
    [TYPE]: {
      inputs: {
        dbName: "string",
        size: "string",
        zones: { list: "string", maxItems: 2 },
        rules: rule,
        extra: "string",
      },
      outputs: { size: "string", status: "string" },
      objects: { Rule: { port: "number" } },
      renamedInputs: { name: "dbName" },
    },
  },
  { aliases: { "demo:index/old:Old": TYPE } },
);

test("removed types and inputs, changed shapes and lowered limits", () => {
  deepEqual(breaks(OLD, NEW), [
    `type-removed ${TYPE}`,
    "input-removed name dbName",
    "shape-changed size number -> string",
    "max-items-lowered zones null -> 2",
    "shape-changed rules list of object -> object",
    "input-removed rules.legacy",
    "shape-changed status list of string -> string output",
  ]);
  deepEqual(breaks(NEW, NEW), []);
});

test("a raised limit breaks nothing", () => {
  const limited = (maxItems) => typed({ zones: { list: "string", maxItems } });
  deepEqual([breaks(limited(2), limited(3)), breaks(limited(2), limited())], [[], []]);
  deepEqual(breaks(limited(3), limited(2)), ["max-items-lowered zones 3 -> 2"]);
});

test("a recursive object is followed a few times, shortest path first", () => {
  const recursive = (more) => typed({ rule }, { objects: { Rule: { and: rule, or: rule, ...more } } });
  const found = breaks(recursive({ legacy: "string" }), recursive({}));
  deepEqual([found.length, found[0]], [10, "input-removed rule.legacy"]);
});

test("without Pulumi's types, the attributes are compared", () => {
  const block = (maxItems) => ({ type: "list", maxItems, name: "limit", attributes: { cpu: text } });
  const old = declared({
    gone: text,
    arn: text,
    size: { type: "int" },
    ratio: { type: "int" },
    limit: block(3),
  });
  const next = declared({
    arn: { ...text, computed: true },
    size: text,
    ratio: { type: "float" },
    limit: block(1),
  });
  deepEqual(breaks(old, next), [
    "input-removed gone",
    "input-removed arn",
    "shape-changed size number -> string",
    "shape-changed limit list of object -> object",
  ]);
});

test("what a schema does not promise to list is unjudged, not removed", () => {
  const old = declared({ a: text, b: text });
  const partial = declared({ a: { ...text, removed: true } }, {}, false);
  deepEqual([breaks(old, partial), diffSchemas(old, partial).unjudged], [["input-removed a"], [TYPE]]);
  const { breaks: none, unjudged } = diffSchemas(old, { ...old, resources: {} });
  deepEqual([none, unjudged], [[], [TYPE]]);
  equal(schemaCommand(["diff", file(old), file(partial), "--fail-on", "unjudged"]).status, 2);
});

test("what the provider renames or converts is the same attribute", () => {
  const value = (seen) => ({ ...text, default: { value: seen } });
  const rules = (attributes) => ({ type: "list", attributes });
  const earlier = { rename: "title", to: "name" };
  const old = declared(
    { name: text, title: text, rule: rules({ proto: value("tcp") }), size: value("1") },
    { upgrades: [earlier] },
  );
  const upgrades = [
    earlier,
    { rename: "rules.proto", to: "protocol" },
    { rename: "rules", to: "filters" },
    { convert: ["size"] },
  ];
  const next = declared(
    { name: text, title: text, filter: rules({ protocol: value("udp") }), size: { type: "map" } },
    { upgrades },
  );
  deepEqual(breaks(old, next), ["renamed rules filters", "converted size", "renamed rules.proto protocol"]);
  deepEqual(
    diffSchemas(old, next).changes.map(({ change, attribute }) => `${change} ${attribute}`),
    ["changed filters.protocol", "uncertain size"],
  );
  equal(schemaCommand(["diff", file(old), file(next), "--fail-on", "breaking,stale"]).status, 0);
});

test("the pages list them, and --fail-on exits with 2", () => {
  const args = ["diff", file(OLD), file(NEW)];
  const { status, stdout, stderr } = schemaCommand([...args, "--fail-on", "stale,input-removed"]);
  deepEqual([status, stderr.trim().replace(/^destale: /, "")], [2, "--fail-on input-removed: 2 found"]);
  match(stdout, /Types removed \(1\)\n.*\n\n {2}demo:index\/old:Old: use demo:index\/thing:Thing\n/);
  match(stdout, /\n {4}zones: no limit -> 2\n/);
  match(schemaCommand([...args, "--markdown"]).stdout, /\| `name` \| use `dbName` \|/);
  equal(schemaCommand([...args, "--fail-on", "stale,replacement"]).status, 0);
  match(schemaCommand([...args, "--fail-on", "broken"]).stderr, /"broken" is not one of breaking, /);
});

test("--fail-on replacement holds for a new default that replaces, unless it is a zero", () => {
  const added = (value) => file(declared({ kind: { ...text, forceNew: true, default: { value } } }));
  const status = (value) =>
    schemaCommand(["diff", file(declared({})), added(value), "--fail-on", "replacement"]).status;
  deepEqual([status("ssd"), status("")], [2, 0]);
});

test("no form lets a name act on the terminal", () => {
  const name = "a\u009b2J\u202e\u001b";
  const args = ["diff", file(typed({ [name]: "string" })), file(typed({}))];
  for (const form of [[], ["--markdown"], ["--json"]]) {
    const { stdout } = schemaCommand([...args, ...form]);
    ok(stdout.includes("u009b"));
    doesNotMatch(stdout.replaceAll("\n", ""), /[\p{Cc}\u202e]/u);
  }
  equal(JSON.parse(schemaCommand([...args, "--json"]).stdout).breaks[0].attribute, name);
});

test.run();
