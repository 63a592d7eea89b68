// What a hook calls for one resource. It starts from JavaScript values, so packing them is included.

import { deepStrictEqual, equal } from "node:assert/strict";
import { createEngine } from "destale";
import { packr } from "../../test/support/values.mjs";
import { faster, race, slower } from "../measure.mjs";
import { plainDiffer } from "../peers/plain-diff.mjs";
import { plainStrip } from "../peers/plain-strip.mjs";
import { rulesOf } from "../peers/rules.mjs";
import { inputMakers } from "../workloads/inputs.mjs";
import { SCHEMA, tokenOf } from "../workloads/schema.mjs";
import { editedGroup, GROUP, GROUP_ATTRIBUTES } from "../workloads/sets.mjs";

const engine = createEngine(SCHEMA);
const rules = rulesOf(SCHEMA);

function resourcesWith(staleShare) {
  const { makers, random } = inputMakers(1, staleShare);
  const resources = random.list(1000, 1000, (index) => {
    const kind = random.pick(["Rule", "Rule", "Subnet", "Role", "Group", "Template"]);
    return [tokenOf(kind), JSON.parse(JSON.stringify(makers[kind](`resource-${index}`)))];
  });
  const anyStale = resources.some(([type, inputs]) => plainStrip(inputs, rules[type]) !== inputs);
  equal(anyStale, staleShare > 0);
  return resources;
}

function stripRow(work, staleShare, goal, options) {
  const resources = resourcesWith(staleShare);
  const ours = () => resources.map(([type, inputs]) => engine.strip(type, inputs).inputs);
  const plain = () => resources.map(([type, inputs]) => plainStrip(inputs, rules[type]));
  deepStrictEqual(ours(), plain());
  const times = race({ ours, plain }, options);
  return slower(`\`engine.strip\`, 1,000 resources, ${work}`, "a plain strip", times.ours, times.plain, goal);
}

function msgpackRow(options) {
  const packed = resourcesWith(0.05).map(([type, inputs]) => [type, Buffer.from(packr.pack(inputs))]);
  const ours = () => packed.map(([type, bytes]) => engine.stripMsgpack(type, bytes).bytes);
  const plain = () => packed.map(([type, bytes]) => packr.pack(plainStrip(packr.unpack(bytes), rules[type])));
  deepStrictEqual(...[ours, plain].map((strip) => strip().map((bytes) => packr.unpack(bytes))));
  const times = race({ ours, plain }, options);
  const work = "`engine.stripMsgpack`, 1,000 resources, one object in 20 stale";
  return faster(work, "unpack, a plain strip, pack", times.ours, times.plain, 5);
}

function diffRow(options) {
  const { olds, news, path } = editedGroup(1000);
  const plainDiff = plainDiffer(GROUP_ATTRIBUTES, rules[GROUP]);
  const [ours, plain] = [() => engine.diff(GROUP, olds, news), () => plainDiff(olds, news)];
  deepStrictEqual(ours().detailedDiff, { [path]: { kind: "update", inputDiff: true } });
  deepStrictEqual(plain(), { [path]: "update" });
  const times = race({ ours, plain }, options);
  return faster(
    "`engine.diff`, a shuffled set of 1,000 with one edit",
    "plain JavaScript",
    times.ours,
    times.plain,
    3,
  );
}

export default function* (options) {
  yield stripRow("nothing stale", 0, 1.2, options);
  yield stripRow("one object in 20 stale", 0.05, undefined, options);
  yield msgpackRow(options);
  yield diffRow(options);
}
