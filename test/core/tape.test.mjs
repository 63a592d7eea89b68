// The core lists the items of a small state from a tape, and those of a large one from its text.

import { bundledSchema, createEngine } from "destale";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { arbitraryAttributes, arbitraryObject } from "../support/arbitrary.mjs";
import { providerAt } from "../support/hazards.mjs";
import { seeded } from "../support/random.mjs";
import { bytesOf, documentOf, schemaOf, toStored } from "../support/values.mjs";

/** White space after a state, which makes it too large for a tape. */
const PADDING = Buffer.alloc(4 * 2 ** 20, " ");

for (const indent of [0, 2]) {
  test(`a state has the same results with and without a tape, indented by ${indent}`, () => {
    const met = { findings: 0, hazards: 0 };
    for (let seed = 0; seed < 25; seed++) {
      const random = seeded(seed);
      const attributes = arbitraryAttributes(random, 2);
      const [provider, reference] = providerAt("1.0.0");
      const resources = random.list(20, 20, () => ({
        custom: true,
        provider: reference,
        inputs: arbitraryObject(random, attributes),
        outputs: arbitraryObject(random, attributes),
      }));
      const state = Buffer.from(JSON.stringify(toStored(documentOf([provider, ...resources])), null, indent));
      const engine = createEngine(schemaOf(attributes));
      const { bytes: small, ...taped } = engine.migrate(state, { hazards: true });
      const { bytes: large, ...read } = engine.migrate(Buffer.concat([state, PADDING]), { hazards: true });
      assert.equal(read, taped);
      assert.ok(Buffer.concat([small, PADDING]).equals(large));
      met.findings += taped.findings.length;
      met.hazards += taped.hazards.length;
    }
    assert.ok(met.findings > 0 && met.hazards > 0);
  });
}

test("each resource is judged by its own __meta, whichever came before", () => {
  const [provider, reference] = providerAt("6.0.0", {}, "aws");
  const resources = ["0", "99", "0", "99", "98"].map((version, index) => ({
    urn: `urn:pulumi:dev::shop::aws:ec2/eip:Eip::${index}`,
    type: "aws:ec2/eip:Eip",
    provider: reference,
    outputs: { __meta: JSON.stringify({ schema_version: version }) },
  }));
  const state = bytesOf(documentOf([provider, ...resources]));
  const { hazards } = createEngine(bundledSchema("aws@7")).scan(state, { hazards: true });
  assert.equal(
    hazards.map(({ kind, urn }) => `${kind} ${urn.at(-1)}`),
    ["newer-state 1", "newer-state 3", "newer-state 4"],
  );
});

test.run();
