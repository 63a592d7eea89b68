// The fault and its cure, on the real AWS provider and a recorded state.

import { deepEqual, equal, match, ok } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { findBinary } from "../../../dist/plugins/binaries.js";
import { environment, startStub } from "../../../dist/plugins/sandbox/environment.js";
import { TerraformProvider } from "../../../dist/probe/terraform/provider.js";
import { build } from "../../../dist/probe/terraform/values.js";
import { pulumiName } from "../../../dist/schema/names.js";
import { condaPrefix } from "../../support/conda.mjs";
import { SHARED_DATA, temporaryFolder, testWithSharedData } from "../../support/places.mjs";
import { isolate } from "../support/sandbox.mjs";
import { destale } from "./programs.mjs";

const AWS = condaPrefix("terraform-provider-aws=6.46.0");
isolate();

const RECORDED = join(SHARED_DATA, "states/aws-elasticache-replication-group-6.78.0.json");
const groupIn = (path) => JSON.parse(readFileSync(path, "utf8")).deployment.resources.at(-1);

/** The group as Terraform has it, but for its one secret. */
function inTerraform({ top, attributes }, values) {
  const valueOf = ({ name, schema }) => {
    const value = values[pulumiName(name, schema, attributes)] ?? null;
    if (value === null || schema.sensitive) return null;
    return schema.type === "string" ? String(value) : value;
  };
  return build(top, { blocks: new Set(), valueOf });
}

testWithSharedData(
  "aws 6.46.0 refuses to plan the recorded inputs, and plans the migrated ones",
  async () => {
    const migrated = join(temporaryFolder(), "migrated.json");
    const { status, stderr } = await destale(["migrate", RECORDED, "--out", migrated]);
    equal(status, 0, stderr);

    const stub = await startStub();
    Object.assign(process.env, environment(temporaryFolder(), stub));
    const provider = await TerraformProvider.open(
      findBinary(AWS).path,
      { jobs: 1, timeoutMs: 100_000 },
      stub,
    );
    const [copy] = provider.copies();
    try {
      const group = provider.resource("aws_elasticache_replication_group", copy);
      const { id, outputs } = groupIn(RECORDED);
      // The provider's state upgrader takes the strategy out of the outputs. Nothing does so for the inputs.
      const prior = { ...inTerraform(group.tree, outputs), id, auth_token_update_strategy: null };
      const plan = (state) => group.dryRun(inTerraform(group.tree, groupIn(state).inputs), prior);

      equal(await plan(RECORDED), undefined);
      match(group.failure, /"auth_token_update_strategy": "auth_token" must be specified/);

      const cured = await plan(migrated);
      ok(cured, group.failure);
      deepEqual([...cured.replaced], []);
      const { engine, replication_group_id, auth_token_update_strategy } = cured.planned;
      deepEqual([engine, replication_group_id, auth_token_update_strategy], ["redis", id, null]);
    } finally {
      await copy.stop();
    }
  },
);

test.run();
