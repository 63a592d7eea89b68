// Probes conda-forge's binaries.

import { createHash } from "node:crypto";
import { availableParallelism } from "node:os";
import { findBinary } from "../../dist/plugins/binaries.js";
import { hasNamespaces } from "../../dist/plugins/sandbox/sandbox.js";
import { merge, settle, suspectsIn } from "../../dist/probe/merge.js";
import { examine, survey } from "../../dist/probe/probe.js";
import { condaPrefix } from "../../test/support/conda.mjs";
import { cached } from "./cache.mjs";

const OPTIONS = { jobs: Number(process.env.JOBS ?? availableParallelism()), timeoutMs: 300_000 };

function binaryOf({ terraform }, version) {
  if (!hasNamespaces()) throw new Error("real providers run only in a network namespace");
  return findBinary(condaPrefix(`terraform-provider-${terraform}=${version}`));
}

function surveyOf(provider, version) {
  const isTarget = provider.targets.some(({ binary }) => binary === version);
  return cached(`${provider.terraform}-${version}`, () =>
    survey(binaryOf(provider, version), isTarget, OPTIONS, () => {}),
  );
}

/** The resources of the last version, by Terraform name, as `destale schema probe` would give them. */
export async function probed(provider, versions) {
  const surveys = [];
  for (const version of versions) surveys.push(await surveyOf(provider, version));
  const resources = merge(surveys.slice(0, -1), surveys.at(-1));
  const suspects = suspectsIn(resources);
  const digest = createHash("sha256").update(JSON.stringify(suspects)).digest("hex").slice(0, 12);
  const examined = await cached(`${provider.terraform}-${versions.at(-1)}-examined-${digest}`, () =>
    examine(binaryOf(provider, versions.at(-1)), suspects, OPTIONS, () => {}),
  );
  settle(resources, examined);
  return resources;
}
