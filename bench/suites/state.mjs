// engine.migrate and engine.scan on one thread, bytes to bytes.

import { deepStrictEqual, equal, ok } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createEngine } from "destale";
import { SHARED_DATA, temporaryFolder } from "../../test/support/places.mjs";
import { faster, race, slower } from "../measure.mjs";
import { plainMigrate, rulesOf } from "../peers/plain-strip.mjs";
import { goPeers, ifAvailable, simdjson } from "../peers/programs.mjs";
import { takingTurns } from "../processes.mjs";
import { generateState, SCHEMA } from "../workloads/state.mjs";

const PLAIN = "JSON.parse, walk, JSON.stringify";
const GO = "Go, with Pulumi's own types";
const SIMDJSON = "simdjson's DOM parse, native";
const engine = createEngine(SCHEMA);
const rules = rulesOf(SCHEMA);

const inputsIn = (bytes) => JSON.parse(bytes).deployment.resources.map(({ inputs }) => inputs);

function checkSame(state, indent) {
  const { bytes, findings } = engine.migrate(state);
  ok(bytes.equals(plainMigrate(state, rules, indent)));
  return findings.length;
}

function* largeState(form, indent, { go, native }, options) {
  const state = generateState({ bytes: 50e6, indent });
  const into = Buffer.alloc(state.length);
  ok(checkSame(state, indent) > 0);
  ok(engine.migrate(state, { into }).bytes.equals(engine.migrate(state).bytes));
  const times = race(
    {
      migrate: () => engine.migrate(state),
      reusing: () => engine.migrate(state, { into }),
      plain: () => plainMigrate(state, rules, indent),
    },
    options,
  );
  const work = `50 MB ${form}`;
  yield faster(`migrate, ${work}`, PLAIN, times.migrate, times.plain, 15);
  yield faster(`migrate into a used buffer, ${work}`, PLAIN, times.reusing, times.plain);

  const [from, to] = ["from.json", "to.json"].map((name) => join(temporaryFolder(), name));
  writeFileSync(from, state);
  if (go) {
    const { ms } = go("time-migrate", { from, to, rules, indent: " ".repeat(indent) });
    deepStrictEqual(inputsIn(readFileSync(to)), inputsIn(engine.migrate(state).bytes));
    yield faster(`migrate, ${work}`, GO, times.migrate, ms, 30);
  } else yield { work: `migrate, ${work}`, peer: GO, skipped: "needs Go" };
  if (native) {
    const parse = () => JSON.parse(execFileSync(native, [from]));
    equal(parse().resources, engine.scan(state).resources);
    const ours = () => race({ scan: () => engine.scan(state) }, { short: true }).scan;
    const best = takingTurns({ ours, theirs: () => parse().ms }, options.short ? 1 : 3);
    yield faster(`scan, ${work}`, SIMDJSON, best.ours, best.theirs, 0.7);
  } else yield { work: `scan, ${work}`, peer: SIMDJSON, skipped: "needs g++ and micromamba" };
}

function againstPlain(work, states, indent, options) {
  const ours = () => states.forEach((state) => engine.migrate(state));
  const plain = () => states.forEach((state) => plainMigrate(state, rules, indent));
  const times = race({ ours, plain }, options);
  return faster(`migrate, ${work}`, PLAIN, times.ours, times.plain);
}

/** The recorded states, with a schema that drops the default of every plain top-level entry. */
function recordedStates(options) {
  const work = "migrate, the recorded exports";
  const folder = join(SHARED_DATA, "states");
  if (!existsSync(folder)) return { work, peer: PLAIN, skipped: "no ../shared/data" };
  const states = readdirSync(folder)
    .map((name) => readFileSync(join(folder, name)))
    .filter((bytes) => JSON.parse(bytes).deployment);
  const resources = {};
  for (const { type, inputs } of states.flatMap((bytes) => JSON.parse(bytes).deployment.resources)) {
    const { attributes } = (resources[type] ??= { attributes: {} });
    for (const name of inputs?.__defaults ?? []) {
      if (typeof inputs[name] === "boolean")
        attributes[name] = { type: "bool", default: "none", formerDefaults: [true, false] };
    }
  }
  const schema = { format: 1, provider: "any", resources };
  const [real, realRules] = [createEngine(schema), rulesOf(schema)];
  const ours = () => states.map((state) => real.migrate(state).bytes);
  const plain = () => states.map((state) => plainMigrate(state, realRules, 4));
  deepStrictEqual(ours().map(inputsIn), plain().map(inputsIn));
  const times = race({ ours, plain }, options);
  return faster(work, PLAIN, times.ours, times.plain);
}

export default async function* (options) {
  const peers = { go: await ifAvailable(goPeers), native: await ifAvailable(simdjson) };
  yield* largeState("indented", 4, peers, options);
  yield* largeState("minified", 0, peers, options);
  yield recordedStates(options);

  const shapes = {
    "200 states of 50 kB": Array.from({ length: 200 }, (_, seed) => generateState({ seed, bytes: 50e3 })),
    "10 MB, nothing stale": [generateState({ bytes: 10e6, staleShare: 0 })],
    "10 MB, every object stale": [generateState({ bytes: 10e6, staleShare: 1 })],
    "10 MB, blocks 25 deep": [generateState({ bytes: 10e6, types: ["Policy"] })],
  };
  for (const [work, states] of Object.entries(shapes)) {
    for (const state of states) checkSame(state, 4);
    yield againstPlain(work, states, 4, options);
  }

  // Both sizes are past the processor's caches, and past what malloc keeps for reuse.
  const [small, large] = [40e6, 400e6].map((bytes) => repeated(generateState({ bytes: 4e6 }), bytes));
  for (const method of ["scan", "migrate"]) {
    const times = race({ small: () => engine[method](small), large: () => engine[method](large) }, options);
    yield slower(`${method}, 400 MB`, "itself, 40 MB", times.large, times.small, 11);
  }
}

function repeated(state, bytes) {
  const start = state.indexOf("[", state.indexOf('"resources"')) + 1;
  const end = state.lastIndexOf("]");
  const more = Array(Math.round(bytes / state.length) - 1).fill([
    Buffer.from(","),
    state.subarray(start, end),
  ]);
  return Buffer.concat([state.subarray(0, end), ...more.flat(), state.subarray(end)]);
}
