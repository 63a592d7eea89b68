import { deepEqual, equal, match } from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { CLI, SHARED_DATA, testWithSharedData } from "../support/places.mjs";
import { filesIn, Workspace } from "../support/stacks.mjs";

const STATES = join(SHARED_DATA, "states");

testWithSharedData(
  "the ElastiCache state loses two values and their entries, and no other byte",
  async () => {
    const before = readFileSync(join(STATES, "aws-elasticache-replication-group-6.78.0.json"), "utf8");
    const space = new Workspace({ "prod.json": before });
    const dropped = (former) => ({ type: "string", default: "none", formerDefaults: [former] });
    const attributes = { auth_token_update_strategy: dropped("ROTATE"), engine: dropped("redis") };
    const resources = { "aws:elasticache/replicationGroup:ReplicationGroup": { attributes } };
    writeFileSync(space.schema, JSON.stringify({ format: 1, provider: "aws", version: "7.0.0", resources }));

    // Inputs come before outputs, which have the same two values and keep them.
    const lines = [
      '"authTokenUpdateStrategy",',
      '"engine",',
      '"authTokenUpdateStrategy": "ROTATE",',
      '"engine": "redis",',
    ];
    const after = lines.reduce((text, line) => text.replace(new RegExp(`^ +${line}\n`, "m"), ""), before);
    for (const status of ["migrated", "clean"]) {
      deepEqual((await space.json(["migrate", "prod.json", "--yes"])).statuses, { "prod.json": status });
      equal(space.read("prod.json"), after);
    }
  },
);

testWithSharedData("all 55 states are read, and come back byte for byte when nothing is stale", async () => {
  const space = new Workspace();
  const nothing = ["--exclude", "*"];
  const scan = await space.json(["scan", STATES, ...nothing]);
  equal(scan.report.stacks.filter(({ status }) => status === "clean").length, 55);

  const { report } = await space.json(["migrate", STATES, "--out", "copies", ...nothing]);
  const [refused, ...others] = report.stacks.filter(({ error }) => error);
  match(refused.error, /unknown feature/);
  deepEqual(others, []);
  const expected = filesIn(STATES);
  delete expected["pulumi-checkpoint-v4-unsupported-feature.json"];
  deepEqual(filesIn(space.path("copies")), expected);
});

testWithSharedData("with no flags the newest bundled schema judges, and --to picks another", async () => {
  const state = join(STATES, "aws-elasticache-replication-group-6.78.0.json");
  const scan = async (...flags) =>
    await new Workspace().spawn(process.execPath, [CLI, "scan", state, ...flags]);
  match(
    (await scan()).stdout,
    /Schemas: aws 7[\d.]+ \(the newest bundled\). --to picks another version\n[^]*authTokenUpdateStrategy/,
  );
  match((await scan("--to", "aws@6")).stdout, /1 (clean|not stale)\nSchemas: aws 6[\d.]+ \(bundled\)\n/);
  match((await scan("--to", "aws@2")).stderr, /no schema is bundled for "aws@2"/);
});

test.run();
