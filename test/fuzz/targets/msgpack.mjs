// The msgpack reader against another implementation, on damaged inputs.

import { deepStrictEqual, equal, ok } from "node:assert/strict";
import { decode, encode, ExtensionCodec } from "@msgpack/msgpack";
import { createEngine, DestaleError } from "destale";
import { arbitraryAttributes, arbitraryObject, mutated } from "../../support/arbitrary.mjs";
import { schemaOf, TYPE } from "../../support/values.mjs";

const TOKENS = [
  ...Array.from({ length: 32 }, (_, index) => [0xc0 + index]),
  ...[[0x80], [0x81], [0x90], [0x92], [0xa0], [0xd4, 0, 0], [0xdc, 0, 1], [0xde, 0, 1], [0xc7, 1, 5, 0]],
  [0xdf, 0xff, 0xff, 0xff, 0xff],
  [0xdb, 0xff, 0xff, 0xff, 0xff],
];

// The grammar alone: any extension may hold anything, and any value may be a key.
const extensionCodec = new ExtensionCodec();
extensionCodec.register({ type: -1, encode: () => null, decode: () => null });

function isMsgpack(bytes) {
  try {
    decode(bytes, { extensionCodec, mapKeyConverter: () => "", maxArrayLength: bytes.length });
    return true;
  } catch {
    return false;
  }
}

export function acceptsAsAnotherDecoder(random) {
  const attributes = arbitraryAttributes(random, 2);
  const engine = createEngine(schemaOf(attributes));
  const sound = Buffer.from(
    encode(arbitraryObject(random, attributes), { forceFloat32: random.chance(0.3) }),
  );
  const before = engine.stripMsgpack(TYPE, sound);
  const met = random.list(60, 60, () => {
    const bytes = mutated(random, sound, TOKENS);
    let stripped;
    try {
      stripped = engine.stripMsgpack(TYPE, bytes).bytes;
    } catch (error) {
      ok(error instanceof DestaleError, error);
      equal(/duplicate key/.test(error.message), isMsgpack(bytes), bytes.toString("hex"));
      return "refused";
    }
    ok(isMsgpack(bytes) && isMsgpack(stripped), bytes.toString("hex"));
    return "accepted";
  });
  deepStrictEqual(engine.stripMsgpack(TYPE, sound), before, "the engine is as good as new");
  return met;
}

export default [acceptsAsAnotherDecoder];
