import { deepStrictEqual, ok } from "node:assert/strict";
import { decode } from "@msgpack/msgpack";
import { test } from "uvu";
import { packPlain } from "../../dist/engine/pack-plain.js";
import { seeded } from "../support/random.mjs";

function arbitraryValue(random, depth) {
  const text = (lengths) => random.text(random.pick(lengths), random.chance(0.8) ? "abc" : "aé€\x7f");
  const kinds = [
    () => random.pick([null, true, false, -0.5, 7, 2 ** 53]),
    () => text(random.chance(0.002) ? [30_000, 70_000] : [0, 5, 31, 32, 64, 65, 300]),
    () => new Date(random.below(1e9)),
    () => random.list(0, 20, () => arbitraryValue(random, depth - 1)),
    () =>
      Object.fromEntries(
        random.list(0, 8, () => [text([0, 7, 15, 16, 31, 32, 65]), arbitraryValue(random, depth - 1)]),
      ),
  ];
  return kinds[depth > 0 ? 3 + random.below(2) : random.chance(0.001) ? 2 : random.below(2)]();
}

test("another decoder reads back what was packed, wherever the chunks end", () => {
  const random = seeded(1);
  let bytes = 0;
  for (let round = 0; round < 60; round++) {
    const value = arbitraryValue(random, random.below(5));
    const packed = packPlain(value);
    bytes += packed.length;
    deepStrictEqual(decode(packed), value);
  }
  ok(bytes > 2e6, `${bytes} bytes`);
});

test.run();
