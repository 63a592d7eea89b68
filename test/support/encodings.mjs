import { deepStrictEqual, equal } from "node:assert/strict";
import { createEngine } from "destale";
import { deepFreeze, packr, schemaOf, stateOf, toStored, TYPE } from "./values.mjs";

export const summary = (findings) =>
  findings.map(({ path, verdict, reason }) => `${path} ${verdict} ${reason}`);

/**
 * Strips one case as objects, as msgpack and inside a state. Each must give `expected`, byte for
 * byte where it gives bytes, and the same findings, which are returned: every entry's.
 */
export function stripEverywhere({ attributes, complete = true, inputs, expected = inputs, options = {} }) {
  const engine = createEngine(schemaOf(attributes, { complete }));
  const all = { ...options, all: true };

  const fromObjects = engine.strip(TYPE, deepFreeze(inputs), all);
  equal(JSON.stringify(fromObjects.inputs), JSON.stringify(expected));

  const reported = fromObjects.findings.filter(
    ({ verdict, reason }) => verdict === "strip" || reason === "changed",
  );
  deepStrictEqual(engine.strip(TYPE, inputs, options), { inputs: fromObjects.inputs, findings: reported });

  const fromMsgpack = engine.stripMsgpack(TYPE, packr.pack(inputs), all);
  equal(JSON.stringify(packr.unpack(fromMsgpack.bytes)), JSON.stringify(expected));
  deepStrictEqual(fromMsgpack.findings, fromObjects.findings);

  const fromState = engine.migrate(stateOf(inputs, options), { all: true });
  equal(fromState.bytes.toString(), stateOf(toStored(expected), options).toString());
  const { urn, type } = fromState.findings[0] ?? {};
  deepStrictEqual(
    fromState.findings,
    fromObjects.findings.map((finding) => ({ urn, type, ...finding })),
  );
  return fromObjects.findings;
}
