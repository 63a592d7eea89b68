import { deepEqual, equal, match } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { parseSchema } from "destale";
import {
  attr,
  block,
  defineProvider,
  fromEnv,
  int32Default,
  packageSchema,
  referenceDocs,
  requiresReplace,
  schemaOf,
  stringDefault,
} from "destale/provider";
import { test } from "uvu";
import { ROOT } from "../support/places.mjs";

const filled = { optional: true, computed: true };
const nearest = stringDefault.custom({
  description: "Defaults to the nearest zone.",
  markdownDescription: "Defaults to the *nearest* zone.",
  resolve: () => ({ value: "a" }),
});
const create = () => ({ id: "1" });

const provider = defineProvider({
  name: "p",
  version: "1.0.0",
  config: { token: attr.string({ sensitive: true, bridgeDefault: fromEnv("P_TOKEN") }) },
  resources: {
    "net:Wall": {
      description: "A <fire> wall.",
      attributes: {
        zone: attr.string({ ...filled, default: nearest, planModifiers: [requiresReplace()] }),
        rule: block.set({
          port: attr.int32({ ...filled, default: int32Default.static(80), description: "In | out,\nany." }),
        }),
        key: attr.string({
          ...filled,
          sensitive: true,
          default: stringDefault.static("hunter2"),
          deprecated: "Use zone.",
        }),
        labels: attr.map(attr.dynamic(), { required: true, conflictsWith: ["key"] }),
        arn: attr.string({ computed: true }),
      },
      create,
    },
    "net:WallRule": { attributes: {}, create },
  },
});

test("reference docs in Markdown use the defaults' own descriptions", () => {
  deepEqual(referenceDocs(schemaOf(provider)).split("\n"), [
    "# `p 1.0.0`",
    "",
    "## `p:net:Wall`",
    "",
    "A \\<fire\\> wall.",
    "",
    "| Attribute | Type | Use | Description |",
    "| --- | --- | --- | --- |",
    "| `zone` | string | optional | Defaults to the *nearest* zone. Changing it replaces the resource. |",
    "| `rule` | set of object | optional |  |",
    "| `rule[*].port` | int32 | optional | In \\| out, any. Defaults to `80`. |",
    "| `key` | string | optional | It has a default. Conflicts with `labels`. Secret. Deprecated. Use zone. |",
    "| `labels` | map of dynamic | required | Conflicts with `key`. |",
    "| `arn` | string | output |  |",
    "",
    "## `p:net:WallRule`",
    "",
  ]);
});

test("reference docs in plain text, and from a schema file", () => {
  match(
    referenceDocs(schemaOf(provider), { format: "text" }),
    /^ {2}zone \(string, optional\)\n {6}Defaults to the nearest zone\./m,
  );
  const fromFile = referenceDocs(JSON.parse(JSON.stringify(schemaOf(provider))));
  match(fromFile, /`zone` .* The provider works out its default\. Changing it replaces the resource\./);
  match(fromFile, /Defaults to `80`\./);
});

test("the package schema has types, secrets and descriptions, and states no default", () => {
  const schema = packageSchema(provider);
  const wall = schema.resources["p:net:Wall"];
  deepEqual(Object.keys(wall.inputProperties), ["zone", "rule", "key", "labels"]);
  deepEqual([wall.requiredInputs, wall.required], [["labels"], ["zone", "key", "labels", "arn"]]);
  deepEqual(wall.properties.rule, { type: "array", items: { $ref: "#/types/p:net:WallRule2" } });
  deepEqual(wall.properties.labels.additionalProperties, { $ref: "pulumi.json#/Any" });
  deepEqual([wall.properties.key.secret, wall.properties.key.deprecationMessage], [true, "Use zone."]);
  deepEqual(schema.types, {
    "p:net:WallRule2": {
      type: "object",
      properties: { port: { type: "integer", description: "In | out,\nany. Defaults to `80`." } },
    },
  });
  equal(schema.config.variables.token.description, "Defaults to the environment variable `P_TOKEN`. Secret.");
  equal(/"default"|hunter2/.test(JSON.stringify(schema)), false);
});

test("a plugin prints its schema file, its package schema and its docs", () => {
  const print = (flag) =>
    execFileSync(process.execPath, [join(ROOT, "examples/provider/v2/pulumi-resource-files"), flag]);
  deepEqual(parseSchema(print("--schema")).resources["files:index:File"].attributes.mode.default, {
    value: "600",
  });
  equal(JSON.parse(print("--package-schema")).version, "2.0.0");
  match(print("--help").toString(), /--package-schema/);
  match(print("--docs").toString(), /Permissions, in octal\. Defaults to `"600"`\./);
});

test.run();
