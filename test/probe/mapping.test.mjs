import { deepEqual, equal } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createEngine } from "destale";
import { test } from "uvu";
import { resourcesOf } from "../../dist/probe/pulumi/mapping.js";
import { SHARED_DATA, testWithSharedData } from "../support/places.mjs";

test("an overlay is read under a list's element and under an object's fields", () => {
  const inner = { resource: { label: { type: 4, optional: true } } };
  const fields = { label: { default: { value: "x" }, name: "title" } };
  const shims = { rule: { type: 5, element: inner }, owner: { type: 6, element: inner } };
  const overlays = { rule: { element: { fields } }, owner: { fields }, extra: { default: {} } };
  const mapping = {
    provider: { resources: { a_b: shims } },
    resources: { a_b: { tok: "a:b:C", fields: overlays } },
  };
  const attributes = { label: { type: "string", bridgeDefault: true, forceNew: false, name: "title" } };
  deepEqual(resourcesOf(mapping).a_b.attributes, {
    rule: { type: "list", attributes, forceNew: false },
    owner: { type: "object", attributes, forceNew: false },
    extra: { type: "dynamic", bridgeDefault: true },
  });
});

testWithSharedData("a recorded mapping gives a valid schema, with tokens, names and auto-names", () => {
  const mapping = JSON.parse(
    readFileSync(join(SHARED_DATA, "providers/tfe-0.70.0-getmapping-data.json"), "utf8"),
  );
  const found = resourcesOf(mapping);
  deepEqual(Object.keys(found), Object.keys(mapping.resources));
  const { token, attributes } = found.tfe_agent_pool;
  equal(token, "tfe:index/agentPool:AgentPool");
  equal(attributes.id.name, "agentPoolId");

  const entries = Object.values(found).map((each) => [each.token, { attributes: each.attributes }]);
  const engine = createEngine({ format: 1, provider: "tfe", resources: Object.fromEntries(entries) });
  const inputs = { __defaults: ["name"], name: "pool-1a2b3c4" };
  for (const [type] of entries) equal(engine.strip(type, inputs).inputs, inputs);
  equal(engine.strip(token, inputs, { all: true }).findings[0].reason, "bridge-default");
});

test.run();
