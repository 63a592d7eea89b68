// An engine that has met errors against a new one.

import { deepStrictEqual } from "node:assert/strict";
import { createEngine } from "destale";
import { arbitraryAttributes, arbitraryObject, mutated } from "../../support/arbitrary.mjs";
import { packr, schemaOf, secret, stateOf, TYPE } from "../../support/values.mjs";

const nested = (value, levels) => (levels === 0 ? value : nested([value], levels - 1));

/** A strip in a set makes the core build the whole element, which is its deepest recursion. */
const DEEP = {
  deep: { name: "deep", type: "set", attributes: { old: { type: "string" }, doc: { type: "dynamic" } } },
};
const deepState = (doc) => stateOf({ deep: [{ __defaults: ["old"], old: "o", doc }] });

function errorOf(call) {
  try {
    call();
  } catch (error) {
    return error;
  }
}

/** Calls with more and more stack left, from none, and returns the first overflow inside WebAssembly. */
function overflowInCore(call) {
  let found;
  let skipped = 0;
  const descend = () => {
    try {
      descend();
    } catch {
      // The bottom of the stack.
    }
    if (found !== undefined || skipped++ % 16 !== 0) return;
    const error = errorOf(call);
    if (!error) found = false;
    else if (error.stack.includes("wasm")) found = error;
  };
  descend();
  return found;
}

export function recoversFromAnyError(random) {
  const attributes = { ...arbitraryAttributes(random, 2), ...DEEP };
  const schema = schemaOf(attributes);
  const engine = createEngine(schema);
  const inputs = () => arbitraryObject(random, attributes);
  const paths = () => random.list(0, 2, () => random.pick(["*", "a", "mode", "rules[*].port"]));
  const [sound, tooDeep] = [nested(1, 480), nested(secret(nested(1, 400)), 400)].map(deepState);
  const cycle = { __defaults: ["gone"] };
  cycle.gone = cycle;

  const mishaps = [
    () =>
      errorOf(() => engine.migrate(mutated(random, stateOf(inputs()), [...'{["\\']), { hazards: true }))
        ?.code,
    () =>
      errorOf(() => engine.stripMsgpack(TYPE, packr.pack(inputs()).subarray(0, -1), { ignoreChanges: ["*"] }))
        ?.code,
    () => errorOf(() => engine.diff(TYPE, inputs(), cycle, { oldsAreOutputs: true }))?.code,
    () => errorOf(() => engine.strip(TYPE, cycle))?.code,
    () => errorOf(() => engine.scan(tooDeep, { all: true }))?.code,
    () => overflowInCore(() => engine.scan(sound)) && "trap in the core",
  ];
  // Compiling a function takes much stack, so all that the overflow passes through is compiled first.
  engine.scan(sound);

  return random.shuffled(mishaps).flatMap((mishap) => {
    const met = mishap();
    const [olds, news, ignoreChanges, exclude] = [inputs(), inputs(), paths(), paths()];
    const questions = random.shuffled([
      (asked) => asked.migrate(stateOf(olds, { ignoreChanges, outputs: {} }), { exclude, hazards: true }),
      (asked) => asked.strip(TYPE, olds, { ignoreChanges }),
      (asked) => asked.stripMsgpack(TYPE, packr.pack(news), { all: true }),
      (asked) => asked.diff(TYPE, olds, news),
    ]);
    const fresh = createEngine(schema);
    for (const ask of questions) deepStrictEqual(ask(engine), ask(fresh), `after ${met}`);
    return met || [];
  });
}

export default [recoversFromAnyError];
