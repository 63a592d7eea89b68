// The bundled schemas on reduced upgrade failures, and on recorded states.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bundledSchema, createEngine } from "destale";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { linesOf } from "../../support/hazards.mjs";
import { ROOT, SHARED_DATA, testWithSharedData } from "../../support/places.mjs";

const engine = createEngine(["aws@7", "azure@6", "gcp@9"].map(bundledSchema));
const fixture = (name) => readFileSync(join(ROOT, `test/fixtures/upgrades/${name}.json`));

/** Each failure's hazards, and something that their advice must say. */
const FAILURES = {
  "input-renamed": [["input-removed name"], "Use `dbName`"],
  "inputs-removed": [
    ["assumeRole", "vpc", "resolveConflicts", "computeEnvironmentName"].map(
      (path) => `input-removed ${path}`,
    ),
    "Use `assumeRoles`",
  ],
  "list-became-object": [["shape-changed? serviceDirectoryRegistrations"], "is an object"],
  "number-became-string": [["shape-changed? retentionPolicy.retentionPeriod"], "is a string"],
  "object-became-string": [["shape-changed? clusterMode"], "is a string"],
  "replaced-regardless": [
    ["replacement remoteRepositoryConfig.dockerRepository.publicRepository"],
    'to `"DOCKER_HUB"`',
  ],
  "type-renamed": [
    ["type-removed", "newer-state"],
    "azure:core/resourceGroupTemplateDeployment:ResourceGroupTemplateDeployment",
  ],
};

for (const [name, [lines, advice]] of Object.entries(FAILURES)) {
  test(`${name}.json gives its hazard, and still does after migrate`, () => {
    const result = engine.migrate(fixture(name), { hazards: true });
    assert.equal([linesOf(result), result.unjudged], [lines, []]);
    assert.match(result.hazards[0].advice, advice);
    assert.equal(engine.scan(result.bytes, { hazards: true }).hazards, result.hazards);
    if (name === "replaced-regardless")
      assert.not.match(result.bytes.toString(), /"__defaults":\s*\[\s*"publicRepository"/);
  });
}

function certainIn(folder) {
  const states = readdirSync(join(SHARED_DATA, folder)).map((name) =>
    readFileSync(join(SHARED_DATA, folder, name)),
  );
  const hazards = states.flatMap((state) => engine.scan(state, { hazards: true }).hazards);
  return hazards.filter(({ certain }) => certain);
}

const summary = (hazards) => hazards.map(({ kind, type, path }) => `${kind} ${type} ${path}`.trim()).sort();

testWithSharedData("the certain hazards in the recorded states are exactly the known removals", () => {
  assert.equal(
    summary(certainIn("states")),
    Array(3).fill("input-removed aws:apigateway/deployment:Deployment stageName"),
  );
  const more = certainIn("more-states");
  assert.equal(summary(more), [
    "input-removed azure:servicebus/queue:Queue enablePartitioning",
    "input-removed azure:servicebus/topic:Topic enablePartitioning",
    "type-removed azure:sql/database:Database",
    "type-removed azure:sql/firewallRule:FirewallRule",
    "type-removed azure:sql/sqlServer:SqlServer",
  ]);
  for (const { kind, advice } of more)
    assert.match(advice, kind === "type-removed" ? "`azure:mssql/" : "`partitioningEnabled`");
});

test.run();
