// engine.diff and engine.setHashes on a large set, from JavaScript values: marshalling is included.

import { deepStrictEqual, ok } from "node:assert/strict";
import { createEngine } from "destale";
import { faster, race, slower } from "../measure.mjs";
import { plainDiffer } from "../peers/plain-diff.mjs";
import { rulesOf } from "../peers/plain-strip.mjs";
import { goPeers, ifAvailable } from "../peers/programs.mjs";
import { SCHEMA } from "../workloads/schema.mjs";
import { editedGroup, GROUP, GROUP_ATTRIBUTES } from "../workloads/sets.mjs";

const BRIDGE = "the bridge's Diff, which also runs the provider's plan";
const SDK = "the Go SDK's hashing alone";
const engine = createEngine(SCHEMA);
const plainDiff = plainDiffer(GROUP_ATTRIBUTES, rulesOf(SCHEMA)[GROUP]);

const setOf = (size) => `a set of ${size.toLocaleString("en")}`;
const snakeCase = (key) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const toTerraform = (rule) =>
  Object.fromEntries(
    Object.entries(rule)
      .filter(([key]) => key !== "__defaults")
      .map(([key, value]) => [snakeCase(key), value]),
  );

function* againstSdk(go, size, diffTime, options) {
  const { olds } = editedGroup(size);
  const work = `setHashes, ${setOf(size)}`;
  if (!go) return yield { work, peer: SDK, skipped: "needs Go" };
  const { ms, result } = go("time-hashes", {
    set: GROUP_ATTRIBUTES.ingress,
    elements: olds.ingresses.map(toTerraform),
  });
  const ours = () => engine.setHashes(GROUP, "ingresses", olds.ingresses);
  deepStrictEqual(new Set(ours()), new Set(result));
  yield faster(work, SDK, race({ ours }, options).ours, ms);
  // A diff has two sides to hash.
  yield faster(`diff, ${setOf(size)}`, `${SDK}, of both sides`, diffTime, 2 * ms);
}

function againstBridge(go, size, goal, options) {
  const { olds, news, path } = editedGroup(size, 0);
  const work = `diff, ${setOf(size)}`;
  if (!go) return { work, peer: BRIDGE, skipped: "needs Go" };
  const { ms, result } = go("time-diff", { attributes: GROUP_ATTRIBUTES, olds, news });
  // The bridge gives the edit as an add at our index and a delete at its old one.
  ok(result.length <= 2 && result.some((found) => path.startsWith(found)), `the bridge found ${result}`);
  return faster(work, BRIDGE, race({ ours: () => engine.diff(GROUP, olds, news) }, options).ours, ms, goal);
}

export default async function* (options) {
  const go = await ifAvailable(goPeers);
  const diffs = {};
  for (const size of [10, 1000, 10_000]) {
    const { olds, news, path } = editedGroup(size);
    deepStrictEqual(engine.diff(GROUP, olds, news).detailedDiff, {
      [path]: { kind: "update", inputDiff: true },
    });
    deepStrictEqual(plainDiff(olds, news), { [path]: "update" });
    diffs[size] = () => engine.diff(GROUP, olds, news);
    const { ours, plain } = race({ ours: diffs[size], plain: () => plainDiff(olds, news) }, options);
    yield faster(`diff, ${setOf(size)}`, "plain JavaScript", ours, plain, size >= 1000 ? 3 : undefined);
    yield* againstSdk(go, size, ours, options);
  }
  const { small, large } = race({ small: diffs[1000], large: diffs[10_000] }, options);
  yield slower(`diff, ${setOf(10_000)}`, `itself, ${setOf(1000)}`, large, small, 11);
  yield againstBridge(go, 10, 100, options);
  yield againstBridge(go, 300, 1000, options);
}
