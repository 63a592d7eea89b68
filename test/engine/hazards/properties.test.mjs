// A few seeds of the fuzzing checks of hazards. test/fuzz/run.mjs runs them for as long as one likes.

import { test } from "uvu";
import * as assert from "uvu/assert";
import { findsShapesAsTheReference, hazardsStandApartFromStrips } from "../../fuzz/targets/hazards.mjs";
import { seeded } from "../../support/random.mjs";

const SHAPES = ["input-removed", "input-removed?", "shape-changed?"];

const PROPERTIES = {
  "removed inputs and changed shapes are those of the plain reference": [findsShapesAsTheReference, SHAPES],
  "hazards change no strip, see through secrets, and outlive migrate": [
    hazardsStandApartFromStrips,
    ["ignored-default?", ...SHAPES, "replacement", "replacement?"],
  ],
};

for (const [name, [check, kinds]] of Object.entries(PROPERTIES)) {
  test(name, () => {
    const met = new Set();
    for (let seed = 0; seed < 100; seed++) for (const word of check(seeded(seed))) met.add(word);
    assert.equal([...met].sort(), kinds.toSorted());
  });
}

test.run();
