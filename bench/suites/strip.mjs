// One resource's inputs, as a hook or a proxy gets them.

import { deepStrictEqual, ok } from "node:assert/strict";
import { createEngine } from "destale";
import { packr } from "../../test/support/values.mjs";
import { faster, race, slower } from "../measure.mjs";
import { plainStrip, rulesOf } from "../peers/plain-strip.mjs";
import { inputMakers } from "../workloads/inputs.mjs";
import { SCHEMA, tokenOf } from "../workloads/schema.mjs";
import { editedGroup, GROUP } from "../workloads/sets.mjs";

const engine = createEngine(SCHEMA);
const rules = rulesOf(SCHEMA);

function measure(resources, options) {
  const packed = resources.map(([type, inputs]) => [type, Buffer.from(packr.pack(inputs))]);
  const contenders = {
    objects: () => resources.map(([type, inputs]) => engine.strip(type, inputs).inputs),
    plainObjects: () => resources.map(([type, inputs]) => plainStrip(inputs, rules[type])),
    bytes: () => packed.map(([type, bytes]) => engine.stripMsgpack(type, bytes).bytes),
    plainBytes: () => packed.map(([type, bytes]) => packr.pack(plainStrip(packr.unpack(bytes), rules[type]))),
  };
  const expected = contenders.plainObjects();
  ok(expected.some((inputs, index) => inputs !== resources[index][1]));
  deepStrictEqual(contenders.objects(), expected);
  for (const name of ["bytes", "plainBytes"])
    deepStrictEqual(
      contenders[name]().map((bytes) => packr.unpack(bytes)),
      expected,
    );
  return race(contenders, options);
}

export default async function* (options) {
  const { makers, random } = inputMakers(1, 0.05);
  const mixed = random.list(1000, 1000, (index) => {
    const kind = random.pick(["Rule", "Rule", "Subnet", "Role", "Group", "Template"]);
    return [tokenOf(kind), JSON.parse(JSON.stringify(makers[kind](`resource-${index}`)))];
  });
  const times = {
    "1,000 usual resources": measure(mixed, options),
    "a set of 1,000": measure([[GROUP, editedGroup(1000).olds]], options),
  };
  for (const [work, { objects, plainObjects, bytes, plainBytes }] of Object.entries(times)) {
    yield faster(`stripMsgpack, ${work}`, "unpack, plain strip, pack", bytes, plainBytes, 5);
    yield slower(`strip on objects, ${work}`, "a plain strip", objects, plainObjects, 5);
  }
  const [small, large] = [times["a set of 1,000"], measure([[GROUP, editedGroup(10_000).olds]], options)];
  yield slower("stripMsgpack, a set of 10,000", "itself, a set of 1,000", large.bytes, small.bytes, 11);
  yield slower(
    "strip on objects, a set of 10,000",
    "itself, a set of 1,000",
    large.objects,
    small.objects,
    11,
  );
}
