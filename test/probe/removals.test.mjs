// What seems to be removed, and is not, or is not the program's.

import { deepEqual, equal, match, doesNotMatch } from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { bundledSchema, createEngine, diffSchemas, parseSchema } from "destale";
import { test } from "uvu";
import { inherit } from "../../dist/probe/known.js";
import { pulumiPackage } from "../../dist/schema/package/release.js";
import { readPackageSchema } from "../../dist/schema/package/spec.js";
import { linesOf, providerAt, stateWith } from "../support/hazards.mjs";
import { CLI } from "../support/places.mjs";
import { bytesOf, documentOf } from "../support/values.mjs";
import { schemaCommand } from "./command.mjs";

const AZURE = { subscriptionId: "s" };

/** Scans one resource by the bundles. */
function scan(type, version, fields, settings) {
  const [provider, reference] = providerAt(version, settings, type.split(":")[0]);
  const state = bytesOf(documentOf([provider, { type, custom: true, provider: reference, ...fields }]));
  const { stdout } = spawnSync(process.execPath, [CLI, "scan", "-", "--json"], { input: state });
  return JSON.parse(stdout).stacks[0];
}

test("an input that the SDK lost to a clash of type names is not certain, and is to be kept", () => {
  const statement = { rateBasedStatement: { scopeDownStatement: { andStatement: { statements: [] } } } };
  const rules = [
    { statement },
    { statement: { andStatement: { statements: [{ notStatement: { statements: [] } }] } } },
  ];
  const queueProperties = { hourMetrics: { enabled: true } };
  const hazards = [
    ...scan("aws:wafv2/webAcl:WebAcl", "6.83.0", { inputs: { rules } }).hazards,
    ...scan("azure:storage/account:Account", "5.89.0", { inputs: { queueProperties } }, AZURE).hazards,
  ];
  deepEqual(
    hazards.map(({ certain, inInputs, advice }) => [certain, inInputs, advice.slice(0, 4)]),
    Array(2).fill([false, true, "Keep"]),
  );
  const gone = [{ statement: { managedRuleGroupStatement: { excludedRules: [] } } }];
  equal(scan("aws:wafv2/webAcl:WebAcl", "5.43.0", { inputs: { rules: gone } }).hazards[0].certain, true);
});

test("with no recorded version, only what an earlier bundle had is surely removed", () => {
  const inputs = { vpc: true, addedLater: 1 };
  const lines = (type, version, fields) => linesOf(scan(type, version, fields));
  deepEqual(lines("aws:ec2/eip:Eip", null, { inputs }), ["input-removed vpc", "input-removed? addedLater"]);
  deepEqual(lines("aws:ec2/eip:Eip", "6.0.0", { inputs }), ["input-removed vpc", "input-removed addedLater"]);
  deepEqual(lines("aws:opsworks/stack:Stack", null), ["type-removed"]);
  deepEqual(lines("aws:later/thing:Thing", null), ["type-removed?"]);
  match(scan("aws:later/thing:Thing", null).hazards[0].advice, /may be newer than the bundled schema/);
  const outputs = { __meta: '{"schema_version":"9"}' };
  deepEqual(lines("aws:ec2/eip:Eip", null, { outputs }), ["newer-state?"]);
});

test("a bundle that was saved to a file still knows what the major version before it required", () => {
  const saved = parseSchema(Buffer.from(schemaCommand(["show", "aws@7"]).stdout));
  const [provider, reference] = providerAt("6.0.0", {}, "aws");
  const inputs = { clusterIdentifier: "a" };
  const cluster = { type: "aws:rds/cluster:Cluster", custom: true, provider: reference, inputs };
  const lines = (schema) =>
    linesOf(createEngine(schema).scan(bytesOf(documentOf([provider, cluster])), { hazards: true }));
  deepEqual(lines(saved), []);
  match(lines({ ...saved, pulumi: { ...saved.pulumi, bundled: false } }).join(), /engine/);
});

test("a setting that azure's SDK filled in is no hazard", () => {
  deepEqual(
    scan("azure:core/resourceGroup:ResourceGroup", "4.42.0", {}, { metadataUrl: "", subscriptionId: "s" })
      .hazards,
    [],
  );
});

test("the advice does not name a former default that the target refuses", () => {
  const outputs = { analyticalStorageTtl: -2 };
  const [{ advice }] = scan(
    "azure:cosmosdb/cassandraTable:CassandraTable",
    "4.42.0",
    { outputs },
    AZURE,
  ).hazards;
  match(advice, /Leave analyticalStorageTtl unset/);
  doesNotMatch(advice, /-2/);
});

test("no hint names one of several successors, or an input that does another job", () => {
  const bundles = { "aws@7": bundledSchema("aws@7"), "azure@6": bundledSchema("azure@6") };
  const hint = (name, token, path) => bundles[name].pulumi.types[token].renamedInputs?.[path];
  equal(hint("aws@7", "aws:sagemaker/notebookInstance:NotebookInstance", "acceleratorTypes"), undefined);
  equal(hint("azure@6", "azure:attestation/provider:Provider", "policies"), undefined);
  equal(hint("azure@6", "azure:signalr/service:Service", "features"), undefined);
  const cluster = "azure:containerservice/kubernetesCluster:KubernetesCluster";
  equal(hint("azure@6", cluster, "apiServerAuthorizedIpRanges"), "apiServerAccessProfile.authorizedIpRanges");
});

const STRING = { type: "string" };
const schemaOf = (pulumi, version) => ({ format: 1, provider: "acme", version, resources: {}, pulumi });

test("a plugin's mapping shows the nested inputs that its published types lack", () => {
  const token = "acme:index:Wall";
  const releaseWith = (properties) =>
    readPackageSchema({
      name: "acme",
      resources: { [token]: { inputProperties: { rule: { $ref: "#/types/acme:index:WallRule" } } } },
      types: { "acme:index:WallRule": { properties } },
    });
  const attributes = { port: STRING, not_from: STRING, old: { ...STRING, removed: true } };
  const resources = { [token]: { attributes: { rule: { type: "list", maxItems: 1, attributes } } } };
  const old = pulumiPackage(releaseWith({ port: STRING, notFrom: STRING, old: STRING }), [], {});
  const next = pulumiPackage(releaseWith({ port: STRING }), [], resources);
  const { breaks } = diffSchemas(schemaOf(old, "1.0.0"), schemaOf(next, "2.0.0"));
  deepEqual(
    breaks.map(({ attribute, undeclared }) => [attribute, undeclared]),
    [
      ["rule.notFrom", true],
      ["rule.old", undefined],
    ],
  );
});

test("a removed setting that had a default is not certain, also by last release's file", () => {
  const variables = {
    retries: { ...STRING, default: "3" },
    host: { ...STRING, defaultInfo: {} },
    token: STRING,
  };
  const [old, next] = [{ variables }, {}].map((config) => readPackageSchema({ name: "acme", config }));
  const inherited = schemaOf(pulumiPackage(next, [], {}), "2.0.0");
  inherit(inherited, schemaOf(pulumiPackage(old, [], {}), "1.0.0"));
  const state = stateWith({ settings: { retries: "3", host: "h", token: "t" }, custom: false });
  for (const schema of [schemaOf(pulumiPackage(next, [old], {}), "2.0.0"), inherited]) {
    const lines = linesOf(createEngine(schema).scan(state, { hazards: true }));
    deepEqual(lines, ["input-removed? retries", "input-removed? host", "input-removed token"]);
  }
});

test.run();
