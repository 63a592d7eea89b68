// The bundled schemas on reduced upgrade failures, and on recorded states.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bundledSchema, createEngine } from "destale";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { providerAt } from "../../support/hazards.mjs";
import { ROOT, SHARED_DATA, testWithSharedData } from "../../support/places.mjs";
import { Workspace } from "../../support/stacks.mjs";
import { bytesOf, documentOf } from "../../support/values.mjs";

const TARGETS = ["aws@7", "azure@6", "azuread@6", "cloudflare@6", "gcp@9", "random@4", "tls@5"];
const engine = createEngine(TARGETS.map(bundledSchema));
const scan = (state) => engine.scan(state, { hazards: true });
const fixture = (name) => readFileSync(join(ROOT, `test/fixtures/upgrades/${name}.json`));
const linesOf = ({ hazards }) =>
  hazards.map(({ code, path, cure }) =>
    [code, path, cure?.edit, cure?.to ?? cure?.value].filter(Boolean).join(" "),
  );

const AWS_RENAMES = [
  "input-removed vpc rename domain",
  "input-removed resolveConflicts rename resolveConflictsOnUpdate",
  "input-removed computeEnvironmentName rename name",
];

/** Each state's hazards with their cures. Those with none are mended by the plugin, an upgrader or the bridge. */
const HAZARDS = {
  "cloudflare-5": ["input-removed value rename content", "input-required ttl set 1"],
  "filled-by-plugin": [],
  "half-upgraded": AWS_RENAMES,
  "input-renamed": ["input-removed name rename dbName"],
  "inputs-removed": ["input-removed assumeRole rename assumeRoles", ...AWS_RENAMES],
  "list-became-object": [],
  "missed-removed-default-1": ["setting-required subscriptionId", "default-relied-on capacity set 20"],
  "missed-removed-default-2": [],
  "newer-than-bundle": [],
  "number-became-string": ["input-reshaped retentionPolicy.retentionPeriod reshape string"],
  "object-became-string": [],
  "rename-would-replace": ["input-removed applicationId", "edit-replaces clientId"],
  "replaced-regardless": [
    "replacement remoteRepositoryConfig.dockerRepository.publicRepository set DOCKER_HUB",
  ],
  "setting-required": ["setting-required subscriptionId"],
  "type-renamed": [
    "setting-required subscriptionId",
    "type-removed retype azure:core/resourceGroupTemplateDeployment:ResourceGroupTemplateDeployment",
  ],
};

function beforeAndAfterMigrate(name) {
  const { bytes } = engine.migrate(fixture(name));
  return [scan(fixture(name)), scan(bytes), bytes];
}

for (const [name, lines] of Object.entries(HAZARDS)) {
  test(`${name}.json gives its hazards, and still does after migrate`, () => {
    const [before, after] = beforeAndAfterMigrate(name);
    assert.equal([linesOf(before), linesOf(after)], [lines, lines]);
  });
}

test("a list of defaults inside a Framework resource's map is stripped", () => {
  const [before, after, migrated] = beforeAndAfterMigrate("defaults-in-a-map");
  assert.equal(
    before.findings.map(({ verdict, reason, path }) => [verdict, reason, path]),
    [["strip", "list-in-map", "keepers.__defaults"]],
  );
  assert.equal([before.answer, after.findings], ["needs-migrate", []]);
  const { inputs } = JSON.parse(migrated).deployment.resources.find(({ inputs }) => inputs?.keepers);
  assert.not("__defaults" in inputs.keepers);
});

test("a stack that only needs what its guide prescribes is not called ready", () => {
  const { answer, hazards } = scan(fixture("needs-refresh"));
  assert.equal([answer, hazards], ["needs-change", []]);
});

/** One resource, or only its provider, as the bundles judge it. */
function judged(name, version, resource) {
  const [provider, reference] = providerAt(version, {}, name);
  const urn = `urn:pulumi:dev::shop::${resource?.type}::it`;
  const resources = resource ? [{ urn, custom: true, id: "i", provider: reference, ...resource }] : [];
  return scan(bytesOf(documentOf([provider, ...resources])));
}

const codesOf = ({ hazards }) => hazards.map(({ code, path }) => `${code} ${path}`);

test("a state upgrader that renames spares the resource only if the bridge can give it the raw state", () => {
  for (const [name, version, type, former, now, others] of [
    ["aws", "6.83.0", "aws:batch/computeEnvironment:ComputeEnvironment", "computeEnvironmentName", "name"],
    [
      "gcp",
      "8.41.0",
      "gcp:bigtable/tableIamMember:TableIamMember",
      "instance",
      "instanceName",
      { table: "t" },
    ],
  ]) {
    const inputs = { __defaults: [], [former]: "orders", ...others };
    const withOutputs = (more) =>
      codesOf(judged(name, version, { type, inputs, outputs: { ...inputs, ...more } }));
    assert.equal(withOutputs({ __pulumi_raw_state_delta: { obj: {} } }), [`input-removed ${former}`]);
    assert.equal(withOutputs({}), [`input-removed ${former}`, `edit-replaces ${now}`]);
  }
});

test("what a state upgrader fills in replaces nothing, in a state that it has yet to upgrade", () => {
  const { pulumi } = bundledSchema("azure@6");
  const fills = Object.entries(pulumi.types).flatMap(([type, { mends = [] }]) =>
    mends
      .filter(
        ({ does, path, value, belowSchemaVersion }) =>
          does === "fill" && belowSchemaVersion && value && !path.includes("."),
      )
      .map((mend) => ({ type, ...mend })),
  );
  assert.ok(fills.length > 0);
  for (const { type, path, belowSchemaVersion } of fills) {
    const replaces = (version) => {
      const outputs = { __meta: JSON.stringify({ schema_version: String(version) }) };
      return codesOf(judged("azure", "5.89.0", { type, inputs: {}, outputs })).includes(
        `possible-replacement ${path}`,
      );
    };
    assert.equal([replaces(belowSchemaVersion - 1), replaces(belowSchemaVersion)], [false, true], type);
  }
});

test("a provider that stores only its version lacks a required setting too", () => {
  assert.equal(codesOf(judged("azure", "5.89.0")), ["setting-required subscriptionId"]);
  assert.equal(codesOf(judged("aws", "6.83.0")), []);
});

test("a list of allowed values is not held against the other attributes of its set's element", () => {
  const codesWith = (comparison) => {
    const inputs = { action: "NONE", filterCriterias: [{ titles: [{ comparison, value: "CVE" }] }] };
    return codesOf(judged("aws", "6.83.0", { type: "aws:inspector2/filter:Filter", inputs }));
  };
  assert.equal(codesWith("PREFIX"), []);
  assert.equal(codesWith("LIKE"), ["value-refused filterCriterias[0].titles[0].comparison"]);
});

test("an auto-name that is not called `name` leaves no doubt", () => {
  assert.equal(scan(fixture("input-renamed")).unjudged, []);
});

const recorded = (path) => scan(readFileSync(join(SHARED_DATA, `${path}.json`)));

testWithSharedData(
  "what the plugin or the bridge converts in a recorded state's outputs is no hazard",
  () => {
    // These hold `managedZoneId` as a number, and `ports` and `serviceDirectoryRegistrations` as lists.
    for (const path of [
      "states/gcp-dns-recordset",
      "more-states/gcp-cloudrunv2-service-4",
      "more-states/gcp-compute-forwardingrule",
    ])
      assert.equal(recorded(`${path}-6.67.0`).answer, "ready", path);
    assert.equal(codesOf(recorded("states/gcp-cloudrunv2-service-7-6.67.0")), [
      "input-reshaped template.containers[0].ports",
    ]);
  },
);

testWithSharedData("a value that only needs another case replaces nothing", () => {
  for (const name of ["loadbalancer", "network", "containerservice_k8scluster"])
    assert.equal(recorded(`more-states/azure-${name}-5.89.0`).answer, "needs-change", name);
});

testWithSharedData("a guide's advice reaches a stack that has nothing to strip", () => {
  const noticesOf = (result) => result.notices.map(({ detail }) => detail).join("\n");
  assert.match(noticesOf(recorded("states/azuread-ad-app-5.53.5")), "an `id` is a path");
  assert.match(noticesOf(recorded("upgrades/needs-refresh")), /refresh/);
});

testWithSharedData(
  "the library and the command agree on each recorded state, and know each default",
  async () => {
    const folders = ["states", "more-states"].map((folder) => join(SHARED_DATA, folder));
    const flags = TARGETS.flatMap((target) => ["--to", target]);
    const { report } = await new Workspace().json(["scan", ...folders, ...flags], { bundled: true });
    const providers = TARGETS.map((target) => target.split("@")[0]);
    const sorted = (hazards) => hazards.map((hazard) => JSON.stringify(hazard)).sort();
    assert.is(report.stacks.length, folders.flatMap((folder) => readdirSync(folder)).length);
    for (const { source, ...printed } of report.stacks) {
      const { answer, hazards, unjudged } = engine.scan(readFileSync(source), { hazards: true, providers });
      assert.equal([answer, sorted(hazards)], [printed.answer, sorted(printed.hazards)], source);
      assert.not(
        unjudged.some(({ code, name }) => code === "unknown-entry" && name.startsWith("aws:")),
        source,
      );
    }
  },
);

function certainIn(folder) {
  const states = readdirSync(join(SHARED_DATA, folder)).map((name) =>
    readFileSync(join(SHARED_DATA, folder, name)),
  );
  return states
    .flatMap((state) => scan(state).hazards)
    .filter(({ certain }) => certain)
    .map(({ kind, type, path }) => `${kind} ${type} ${path}`.trim())
    .sort();
}

testWithSharedData("the certain hazards in the recorded states are exactly the known ones", () => {
  assert.equal(certainIn("states"), [
    ...Array(3).fill("input-removed aws:apigateway/deployment:Deployment stageName"),
    "input-removed cloudflare:index/accessPolicy:AccessPolicy includes[0].serviceTokens",
    "input-removed cloudflare:index/zone:Zone accountId",
    "input-removed cloudflare:index/zone:Zone zone",
  ]);
  assert.equal(certainIn("more-states"), [
    "input-removed azure:servicebus/queue:Queue enablePartitioning",
    "input-removed azure:servicebus/topic:Topic enablePartitioning",
    "input-removed azure:sql/database:Database location",
    "input-removed azure:sql/database:Database resourceGroupName",
    "input-removed azure:sql/database:Database serverName",
    "input-removed azure:sql/firewallRule:FirewallRule resourceGroupName",
    "input-removed azure:sql/firewallRule:FirewallRule serverName",
    "type-removed azure:sql/database:Database",
    "type-removed azure:sql/firewallRule:FirewallRule",
    "type-removed azure:sql/sqlServer:SqlServer",
    "value-refused azure:containerservice/kubernetesCluster:KubernetesCluster networkProfile.loadBalancerSku",
    "value-refused azure:lb/loadBalancer:LoadBalancer sku",
    "value-refused azure:network/publicIp:PublicIp ipVersion",
    "value-refused azure:network/publicIp:PublicIp sku",
  ]);
});

test.run();
