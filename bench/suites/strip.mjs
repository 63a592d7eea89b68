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

function contendersFor(resources) {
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
  return contenders;
}

export default async function* (options) {
  const { makers, random } = inputMakers(1, 0.05);
  const mixed = random.list(1000, 1000, (index) => {
    const kind = random.pick(["Rule", "Rule", "Subnet", "Role", "Group", "Template"]);
    return [tokenOf(kind), JSON.parse(JSON.stringify(makers[kind](`resource-${index}`)))];
  });
  const [small, large] = [1000, 10_000].map((size) => contendersFor([[GROUP, editedGroup(size).olds]]));
  const works = { "1,000 usual resources": contendersFor(mixed), "a set of 1,000": small };
  for (const [work, contenders] of Object.entries(works)) {
    const { objects, plainObjects, bytes, plainBytes } = race(contenders, options);
    yield faster(`stripMsgpack, ${work}`, "unpack, plain strip, pack", bytes, plainBytes, 5);
    yield slower(`strip on objects, ${work}`, "a plain strip", objects, plainObjects, 5);
  }
  for (const [way, name] of Object.entries({ bytes: "stripMsgpack", objects: "strip on objects" })) {
    const times = race({ small: small[way], large: large[way] }, options);
    yield slower(`${name}, a set of 10,000`, "itself, a set of 1,000", times.large, times.small, 11);
  }
}
