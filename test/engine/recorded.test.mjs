import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createEngine } from "destale";
import { wrapProvider } from "destale/hooks";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { SHARED_DATA, testWithSharedData } from "../support/places.mjs";
import { isObject, thrownBy } from "../support/values.mjs";

const filesIn = (folder) =>
  readdirSync(join(SHARED_DATA, folder)).map((name) => readFileSync(join(SHARED_DATA, folder, name)));

/** A complete schema that has every block of these inputs, and gives every attribute `fields`. */
function schemaFitting(resources, fields) {
  const learn = (attributes, value) => {
    if (Array.isArray(value)) value.forEach((element) => learn(attributes, element));
    for (const [name, member] of isObject(value) ? Object.entries(value) : []) {
      if (name === "") continue;
      attributes[name] ??= { name, type: "list", attributes: Object.create(null), ...fields };
      learn(attributes[name].attributes, member);
    }
  };
  const types = {};
  for (const { type, inputs } of resources)
    learn((types[type] ??= { attributes: Object.create(null) }).attributes, inputs);
  return { format: 1, provider: "any", complete: true, resources: types };
}

function resourcesIn(state) {
  const document = JSON.parse(state);
  return (document.deployment ?? document.checkpoint?.latest ?? document.latest).resources ?? [];
}

testWithSharedData("the ElastiCache state loses two keys and their entries, and no other byte", () => {
  const state = readFileSync(join(SHARED_DATA, "states/aws-elasticache-replication-group-6.78.0.json"));
  const attributes = {
    auth_token_update_strategy: { type: "string", default: "none", formerDefaults: ["ROTATE"] },
    engine: { type: "string", default: "none", formerDefaults: ["redis"] },
    replication_group_id: { type: "string", forceNew: true, bridgeDefault: true },
  };
  const resources = { "aws:elasticache/replicationGroup:ReplicationGroup": { attributes } };
  const engine = createEngine({ format: 1, provider: "aws", version: "7.0.0", resources });
  const lines = state.toString().split("\n");
  const outputsAt = lines.findLastIndex((line) => line.includes('"outputs"'));
  const kept = lines.filter(
    (line, index) => index > outputsAt || !/^ *"(authTokenUpdateStrategy|engine)"/.test(line),
  );
  assert.is(lines.length - kept.length, 4);

  const { bytes } = engine.migrate(state);
  assert.is(bytes.toString(), kept.join("\n"));
  assert.is(engine.migrate(bytes).bytes, bytes);
});

testWithSharedData("all 55 states are read, and come back as they were when nothing is stale", () => {
  const states = filesIn("states");
  const engine = createEngine(schemaFitting(states.flatMap(resourcesIn), { default: "func" }));
  const refused = [];
  let entries = 0;
  for (const state of states) {
    const { resources, findings, warnings } = engine.scan(state, { all: true });
    assert.is(resources, resourcesIn(state).length);
    entries += findings.length;
    if (warnings.length > 0) refused.push(thrownBy(() => engine.migrate(state)).code);
    else assert.is(engine.migrate(state).bytes, state);
  }
  assert.equal([states.length, refused], [55, ["unknown-feature"]]);
  assert.ok(entries > 1500);
});

testWithSharedData("with every default removed, the guard keeps 336 generated names", () => {
  const states = filesIn("states");
  const engine = createEngine(schemaFitting(states.flatMap(resourcesIn), {}));
  const generated = states
    .flatMap((state) => engine.scan(state).findings)
    .filter(({ reason }) => reason === "generated");
  assert.is(generated.length, 336);
});

testWithSharedData("the news of all 286 recorded Diff calls pass through the hook unchanged", async () => {
  const calls = filesIn("grpc")
    .flatMap((file) =>
      file
        .toString()
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    )
    .filter(({ method }) => method === "/pulumirpc.ResourceProvider/Diff")
    .map(({ request }) => ({
      ...request,
      type: request.urn.split("::")[2].split("$").at(-1),
      inputs: request.news,
    }));
  const echo = { diff: async (_id, _urn, _olds, news) => news };
  const live = wrapProvider(echo, schemaFitting(calls, { default: "func" }));
  const removed = wrapProvider(echo, schemaFitting(calls, {}));
  let strippable = 0;
  for (const { id, urn, olds, news } of calls) {
    const before = JSON.stringify(news);
    assert.is(await live.diff(id, urn, olds, news), news);
    if ((await removed.diff(id, urn, olds, news)) !== news) strippable++;
    assert.is(JSON.stringify(news), before);
  }
  assert.is(calls.length, 286);
  assert.ok(strippable > 50, "a schema without those defaults does strip them");
});

test.run();
