// engine.plan against Terraform's proposal and the real Plugin Framework's plan.

import { deepEqual, equal, ok } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { isDeepStrictEqual } from "node:util";
import { createEngine } from "destale";
import { defineSchema, UNKNOWN } from "destale/provider";
import { test } from "uvu";
import { formatPath } from "../../../dist/pulumi/property-paths.js";
import { build, Cases, mapValues, membersOf } from "../../support/plan-cases.mjs";
import { goProgram } from "../support/go.mjs";
import { sandboxed } from "../support/sandbox.mjs";

const ORACLE = goProgram("plan-oracle");
const SEED = Number(process.env.SEED ?? 7);
const CASES = 2600;

/** Each case with both plans. */
async function planBoth(batches) {
  const [command, args, options] = sandboxed(ORACLE, []);
  const input = batches.map((batch) => JSON.stringify(batch)).join("\n");
  const lines = execFileSync(command, args, {
    env: { ...options.env, GOGC: "800" },
    input,
    maxBuffer: 2 ** 28,
  })
    .toString()
    .split("\n");
  const results = [];
  for (const [index, { attributes }] of batches.entries()) {
    const root = { kind: "object", attributes };
    const engine = createEngine(
      defineSchema({ provider: "p", resources: { t: { attributes: build(attributes) } } }),
    );
    for (const { config, prior, planned, requiresReplace, errors } of JSON.parse(lines[index])) {
      const ours = await engine.plan("t", config ?? undefined, prior ?? undefined);
      deepEqual(ours.diagnostics, []);
      results.push({
        root,
        errors,
        config: canonical(root, config),
        prior: canonical(root, prior),
        theirs: { planned: canonical(root, planned), replace: requiresReplace.map(formatPath).sort() },
        ours: { planned: canonical(root, ours.planned), replace: ours.requiresReplace },
      });
    }
  }
  return results;
}

/** Every attribute present, sets sorted, and no blocks as null. */
function canonical(spec, value) {
  if (value == null || (spec.block && value.length === 0)) return null;
  if (value === UNKNOWN) return value;
  if (spec.attributes) return mapValues(spec.attributes, (member, name) => canonical(member, value[name]));
  if (!spec.element) return value;
  if (spec.kind === "map") {
    return Object.fromEntries(
      Object.entries(mapValues(value, (each) => canonical(spec.element, each))).sort(),
    );
  }
  const elements = value.map((each) => canonical(spec.element, each));
  return spec.kind === "set"
    ? elements
        .map(JSON.stringify)
        .sort()
        .map((text) => JSON.parse(text))
    : elements;
}

/**
 * Whether a plan does what the Framework documents: it keeps all that the config sets and, if anything
 * changes, leaves no computed attribute of a set element null. It looks at one plan only.
 */
function isSound({ root, config, prior }, planned, mayMerge = false) {
  const changes = !isDeepStrictEqual(planned, prior);
  function holds(spec, given, value, inSet) {
    if (spec.writeOnly || (given === UNKNOWN && value === "custom")) return true;
    if (given == null && spec.default !== undefined) return isFilled(spec, value, inSet);
    if (given == null) return !(inSet && changes && spec.computed && value == null);
    if ([given, value].includes(UNKNOWN) || value == null || !membersOf(spec))
      return isDeepStrictEqual(given, value);
    if (Object.keys(value).length > Object.keys(given).length) return false;
    const child = (key) => spec.attributes?.[key] ?? spec.element;
    if (spec.kind !== "set") {
      return Object.keys(given).every((key) => holds(child(key), given[key], value[key], inSet));
    }
    const fits = (each, other) => holds(spec.element, each, other, true);
    const assign = ([first, ...rest], free) =>
      first === undefined ||
      free.some((other, at) => fits(first, other) && assign(rest, mayMerge ? free : free.toSpliced(at, 1)));
    return assign(given, value);
  }
  function isFilled(spec, value, inSet) {
    if (!inSet || !changes || !membersOf(spec) || value == null || value === UNKNOWN) return true;
    return Object.entries(value).every(([key, each]) => {
      const child = spec.attributes?.[key] ?? spec.element;
      return each == null ? !child.computed || child.default !== undefined : isFilled(child, each, true);
    });
  }
  return config == null || holds(root, config, planned, false);
}

function holdsSet(spec, value, depth) {
  if (depth === 0) return true;
  if (value == null || value === UNKNOWN || !membersOf(spec)) return false;
  const left = depth - Number(spec.kind === "set");
  return Object.entries(value).some(([key, each]) =>
    holdsSet(spec.attributes?.[key] ?? spec.element, each, left),
  );
}

test("plans as the Framework does, on at least 2,000 random cases", async () => {
  const cases = new Cases(SEED);
  const batches = [];
  for (let count = 0; count < CASES; count += batches.at(-1).cases.length) {
    const attributes = cases.attributes();
    const all = Array.from({ length: 10 }, () => cases.case(attributes));
    // The Framework's time grows steeply with the size of nested sets.
    batches.push({ attributes, cases: all.filter((each) => JSON.stringify(each).length < 750) });
  }
  const results = await planBoth(batches);
  // Which cases count is settled by the Framework's answer alone.
  const sound = results.filter((each) => each.errors.length === 0 && isSound(each, each.theirs.planned));
  const differing = sound.filter(({ ours, theirs }) => !isDeepStrictEqual(ours, theirs));
  const [smallest] = differing.map((each) => JSON.stringify(each)).sort((a, b) => a.length - b.length);
  equal(differing.length, 0, `${differing.length} plans differ, such as ${smallest}`);

  const count = (holds) => sound.filter(holds).length;
  const counts = {
    "sets of objects": count(({ root, config }) => holdsSet(root, config, 1)),
    "sets in sets": count(({ root, config }) => holdsSet(root, config, 2)),
    "unknowns in the config": count(({ config }) => JSON.stringify(config).includes(UNKNOWN)),
    replacements: count(({ theirs }) => theirs.replace.length > 0),
    "no change": count(({ theirs, prior }) => isDeepStrictEqual(theirs.planned, prior)),
  };
  console.log(`note: ${sound.length} equal plans: ${JSON.stringify(counts)}`);
  console.log(
    `note: the Framework lost or merged a set element in the other ${results.length - sound.length}`,
  );
  ok(sound.length >= 2000);
  for (const [what, found] of Object.entries(counts)) ok(found >= 80, what);

  // Ours must be sound in all the cases, though defaults may make two elements one.
  for (const each of results) {
    deepEqual(
      each.errors.filter((error) => error !== "Duplicate Set Element"),
      [],
    );
    ok(isSound(each, each.ours.planned, true), JSON.stringify(each));
  }
});

const protocol = { kind: "string", optional: true, computed: true, default: "tcp" };
const port = { kind: "int64", required: true };

async function planRules(id, config, prior) {
  const rules = {
    kind: "set",
    optional: true,
    element: { kind: "object", attributes: { id, port, protocol } },
  };
  const cases = [{ config: { rules: config }, prior: prior && { rules: prior } }];
  const [{ ours, theirs }] = await planBoth([{ attributes: { rules }, cases }]);
  return { ours: ours.planned.rules, theirs: theirs.planned.rules };
}

test("the Framework puts a default over a configured value in a set element, and we do not", async () => {
  const rule = { port: 53, protocol: "udp" };
  const { ours, theirs } = await planRules(
    { kind: "string", computed: true },
    [rule],
    [{ id: "r1", ...rule }],
  );
  equal(theirs[0].protocol, "tcp");
  deepEqual(ours, [{ id: "r1", ...rule }]);
});

test("the Framework leaves a computed attribute null beside a default in a set element, and we do not", async () => {
  const { ours, theirs } = await planRules({ kind: "string", computed: true }, [{ port: 80 }]);
  equal(theirs[0].id, null);
  deepEqual(ours, [{ id: UNKNOWN, port: 80, protocol: "tcp" }]);
});

test("the Framework gives a new set element another element's state, and we do not", async () => {
  const id = { kind: "string", computed: true, modifiers: ["useNonNullStateForUnknown"] };
  const rule = { port: 443, protocol: "tcp" };
  const { ours, theirs } = await planRules(id, [rule], [{ id: "r80", port: 80, protocol: "tcp" }]);
  equal(theirs[0].id, "r80");
  deepEqual(ours, [{ id: UNKNOWN, ...rule }]);
});

test.run();
