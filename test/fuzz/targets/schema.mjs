// The compiled schema, and all that reads it: random schemas and values against the plain reference.

import { deepStrictEqual, equal, ok } from "node:assert/strict";
import { createEngine } from "destale";
import { arbitraryAttributes, arbitraryObject, edited, reordered } from "../../support/arbitrary.mjs";
import { normalForm } from "../../support/reference/normal-form.mjs";
import { referenceStrip } from "../../support/reference/strip.mjs";
import { packr, schemaOf, stateOf, TYPE } from "../../support/values.mjs";

const lines = (findings) =>
  findings.map((f) => `${f.path} ${f.verdict} ${f.reason}${f.inSet ? " inSet" : ""}`);

/** A block that is itself listed is judged by its value. A strip inside it changes that, and so maybe the next verdict. */
function stripsInListedBlock(findings) {
  const isInside = (inner, { path }) =>
    inner.path.startsWith(`${path}.`) || inner.path.startsWith(`${path}[`);
  return findings.some(
    (inner) => inner.verdict === "strip" && findings.some((outer) => isInside(inner, outer)),
  );
}

function arbitraryCase(random) {
  const attributes = arbitraryAttributes(random);
  const complete = random.chance(0.6);
  return { attributes, complete, engine: createEngine(schemaOf(attributes, { complete })) };
}

/** Each check returns a word for what it met, so that a test can see that both kinds came up. */
export function stripsAsTheReference(random) {
  const { attributes, complete, engine } = arbitraryCase(random);
  return random.list(8, 8, () => {
    const inputs = arbitraryObject(random, attributes);
    const live = referenceStrip(attributes, inputs, { complete });
    const fromObjects = engine.strip(TYPE, inputs, { all: true });
    equal(JSON.stringify(fromObjects.inputs), JSON.stringify(live.inputs));
    deepStrictEqual(lines(fromObjects.findings), live.findings);
    // Without `all`, the core is shown only a part of the inputs.
    const fromPart = engine.strip(TYPE, inputs);
    equal(JSON.stringify(fromPart.inputs), JSON.stringify(live.inputs));
    deepStrictEqual(fromPart.findings, engine.stripMsgpack(TYPE, packr.pack(inputs)).findings);
    deepStrictEqual(packr.unpack(engine.stripMsgpack(TYPE, packr.pack(inputs)).bytes), live.inputs);

    const stored = referenceStrip(attributes, inputs, { complete, resourceName: "orders" });
    const { bytes, findings } = engine.migrate(stateOf(inputs), { all: true, allowReplace: true });
    equal(bytes.toString(), stateOf(stored.inputs).toString());
    deepStrictEqual(lines(findings), stored.findings);
    if (!stripsInListedBlock(findings)) equal(engine.migrate(bytes).bytes, bytes);
    return findings.map(({ reason }) => reason);
  });
}

export function neverDiffersFromItself(random) {
  const { attributes, engine } = arbitraryCase(random);
  return random.list(8, 8, () => {
    const inputs = arbitraryObject(random, attributes);
    const shuffled = reordered(random, { type: "object", attributes }, inputs);
    deepStrictEqual(engine.diff(TYPE, inputs, inputs).detailedDiff, {});
    deepStrictEqual(engine.diff(TYPE, inputs, shuffled).detailedDiff, {});
    const stripped = engine.strip(TYPE, shuffled, { all: true });
    if (!stripsInListedBlock(stripped.findings))
      deepStrictEqual(engine.diff(TYPE, inputs, stripped.inputs).detailedDiff, {});
    return JSON.stringify(inputs) === JSON.stringify(shuffled) ? "as it was" : "reordered";
  });
}

export function differsAsTheReference(random) {
  const { attributes, complete, engine } = arbitraryCase(random);
  return random.list(8, 8, () => {
    const olds = arbitraryObject(random, attributes);
    const changed = random.chance(0.8) ? edited(random, olds) : arbitraryObject(random, attributes);
    if (typeof changed !== "object") return [];
    const news = random.chance(0.5) ? changed : reordered(random, { type: "object", attributes }, changed);
    const differs = normalForm(attributes, olds, complete) !== normalForm(attributes, news, complete);
    const { changes, detailedDiff, replaces } = engine.diff(TYPE, olds, news);
    equal(changes, differs);
    equal(Object.keys(detailedDiff).length > 0, differs);
    equal(
      replaces.length > 0,
      Object.values(detailedDiff).some(({ kind }) => kind.endsWith("-replace")),
    );
    // Ignoring and outputs only ever take entries away.
    ok(!engine.diff(TYPE, olds, news, { ignoreChanges: ["*"] }).changes);
    ok(differs || !engine.diff(TYPE, olds, news, { oldsAreOutputs: true }).changes);
    for (const { name, type } of Object.values(attributes))
      if (type === "set") engine.setHashes(TYPE, name, news[name]);
    return differs ? "differs" : "same";
  });
}

export default [stripsAsTheReference, neverDiffersFromItself, differsAsTheReference];
