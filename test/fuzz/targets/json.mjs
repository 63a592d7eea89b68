// The JSON reader against JSON.parse, on damaged states.

import { deepStrictEqual, equal, ok } from "node:assert/strict";
import { isUtf8 } from "node:buffer";
import { createEngine, DestaleError } from "destale";
import { arbitraryAttributes, arbitraryObject, mutated } from "../../support/arbitrary.mjs";
import { bytesOf, documentOf, schemaOf, toStored } from "../../support/values.mjs";

const TOKENS = [
  ...'{}[],:"\\-+.eE0 \t\r\n\0\x1f\x7f/u',
  ...[
    "true",
    "false",
    "null",
    "1e999",
    "-0",
    "01",
    "1.",
    "\\u00e9",
    "\\ud83d",
    "\\u12",
    '"":',
    "[[[",
    "é",
    "😀",
    "\ufeff",
  ],
  ...[
    [0xc0, 0x80],
    [0xed, 0xa0, 0x80],
    [0xf4, 0x90, 0x80, 0x80],
    [0xe2, 0x82],
    [0xe0, 0x9f, 0xbf],
  ],
];

function parsed(bytes) {
  try {
    return isUtf8(bytes) ? { value: JSON.parse(bytes.toString().replace(/^\ufeff/, "")) } : undefined;
  } catch {
    return undefined;
  }
}

function outcomeOf(engine, bytes) {
  try {
    return { migrated: engine.migrate(bytes, { hazards: true }) };
  } catch (error) {
    ok(error instanceof DestaleError, error);
    // Valid JSON can still be refused: for a repeated key, for a secret's text, or as no state.
    const isGrammar =
      /^(invalid-json|unreadable)$/.test(error.code) && !/duplicate key|plaintext/.test(error.message);
    return { refused: isGrammar, unjudged: /duplicate key/.test(error.message) };
  }
}

export function acceptsAsJsonParse(random) {
  const attributes = arbitraryAttributes(random, 2);
  const engine = createEngine(schemaOf(attributes));
  const resources = random.list(1, 2, () => ({
    inputs: toStored(arbitraryObject(random, attributes)),
    outputs: arbitraryObject(random, attributes),
  }));
  const sound = bytesOf(documentOf(resources), random.pick([0, 1, 4, "\t"]));
  const before = engine.migrate(sound);
  const met = random.list(60, 60, () => {
    const bytes = mutated(random, sound, TOKENS);
    const isUtf16 = bytes[0] === 0 || bytes[1] === 0 || bytes[0] >= 0xfe;
    const { migrated, refused = false, unjudged } = outcomeOf(engine, bytes);
    // A repeated key may be met before a fault of grammar.
    if (unjudged || isUtf16) return [];
    equal(refused, !parsed(bytes), bytes.toString("base64"));
    if (migrated) ok(parsed(migrated.bytes));
    return refused ? "refused" : "accepted";
  });
  deepStrictEqual(engine.migrate(sound), before, "the engine is as good as new");
  return met;
}

export function readsNumbersAsJsonParse(random) {
  const digits = (most) => random.text(1 + random.below(most), "01234567890099");
  const spellings = random.list(20, 20, () => {
    const fraction = random.chance(0.7) ? `.${digits(random.pick([3, 20, 60, 900]))}` : "";
    const exponent = random.chance(0.6)
      ? `${random.pick(["e", "E+", "e-"])}${random.below(random.pick([5, 330]))}`
      : "";
    return `${random.pick(["", "-"])}${BigInt(digits(20))}${fraction}${exponent}`;
  });
  const finite = spellings.filter((spelling) => Number.isFinite(Number(spelling)));
  const nextUp = (value) =>
    new Float64Array(new BigUint64Array(Float64Array.of(value).buffer).map((bits) => bits + 1n).buffer)[0];
  return finite.map((spelling) => {
    const isSame = random.chance(0.5);
    const value = isSame ? Number(spelling) : nextUp(Number(spelling));
    const engine = createEngine(schemaOf({ n: { type: "float", default: { value } } }));
    const state = bytesOf(documentOf([{ inputs: { __defaults: ["n"], n: "N" } }]))
      .toString()
      .replace('"N"', spelling);
    const [{ reason }] = engine.scan(Buffer.from(state), { all: true }).findings;
    equal(reason, isSame ? "live" : "changed", spelling);
    return reason;
  });
}

export default [acceptsAsJsonParse, readsNumbersAsJsonParse];
