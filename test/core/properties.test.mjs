// A few hundred seeds of each fuzzing check. test/fuzz/run.mjs runs them for as long as one likes.

import { test } from "uvu";
import * as assert from "uvu/assert";
import { acceptsAsJsonParse, readsNumbersAsJsonParse } from "../fuzz/targets/json.mjs";
import { acceptsAsAnotherDecoder } from "../fuzz/targets/msgpack.mjs";
import {
  differsAsTheReference,
  neverDiffersFromItself,
  stripsAsTheReference,
} from "../fuzz/targets/schema.mjs";
import { seeded } from "../support/random.mjs";

const REASONS = [
  "bridge-default",
  "changed",
  "default-removed",
  "deprecated",
  "generated",
  "live",
  "not-in-schema",
  "removed",
  "unknown",
];

const PROPERTIES = {
  "the core strips as the plain reference does, in both encodings": [stripsAsTheReference, 150, REASONS],
  "the JSON reader accepts what JSON.parse accepts": [acceptsAsJsonParse, 150, ["accepted", "refused"]],
  "numbers read as JSON.parse reads them": [readsNumbersAsJsonParse, 20, ["changed", "live"]],
  "the msgpack reader accepts what another decoder accepts": [
    acceptsAsAnotherDecoder,
    100,
    ["accepted", "refused"],
  ],
  "a value never differs from itself, reordered or stripped": [
    neverDiffersFromItself,
    100,
    ["as it was", "reordered"],
  ],
  "the diff is empty exactly when the normal forms are equal": [
    differsAsTheReference,
    200,
    ["differs", "same"],
  ],
};

for (const [name, [check, seeds, kinds]] of Object.entries(PROPERTIES)) {
  test(name, () => {
    const met = new Set();
    for (let seed = 0; seed < seeds; seed++) for (const word of check(seeded(seed)).flat()) met.add(word);
    assert.equal([...met].sort(), kinds);
  });
}

test.run();
