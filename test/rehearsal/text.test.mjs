// Reading and editing a state's text, against JSON.parse and plain edits of what it gives.

import { deepStrictEqual } from "node:assert/strict";
import fc from "fast-check";
import { test } from "uvu";
import { JsonText, removals, spliced } from "../../dist/rehearsal/state/json-text.js";
import { entriesOf, readResource } from "../../dist/rehearsal/state/resources.js";
import { resourceSpans } from "../../dist/rehearsal/state/spans.js";

test("members are found, and any of them removed, in JSON of any layout", () => {
  const members = fc.uniqueArray(
    fc.tuple(fc.string({ unit: "grapheme" }), fc.jsonValue({ maxDepth: 3 }), fc.boolean()),
    {
      selector: ([key]) => key,
    },
  );
  const property = fc.property(members, fc.constantFrom("", " ", "\t", "\r\n"), (given, indent) => {
    const printed = (chosen) => JSON.stringify(Object.fromEntries(chosen), null, indent);
    const text = Buffer.from(`{"inputs":${printed(given)}}`);
    const json = new JsonText(text);
    const block = json.field("inputs");
    deepStrictEqual(
      block.children.map((item) => [json.keyOf(item), json.valueOf(json.at(block, [json.keyOf(item)]))]),
      Object.entries(JSON.parse(text).inputs),
    );

    const going = given.filter(([, , goes]) => goes).map(([key]) => key);
    const edited = Buffer.concat(
      spliced(
        text,
        removals(block, (item) => going.includes(json.keyOf(item))),
      ),
    )
      .toString()
      .slice('{"inputs":'.length, -1);
    const kept = given.filter(([, , goes]) => !goes);
    if (kept.length > 0) deepStrictEqual(edited, printed(kept));
    else deepStrictEqual(JSON.parse(edited), {});
  });
  fc.assert(property, { seed: 16, numRuns: 300 });
});

test("each resource's bytes are found, wherever a window of the text ends", () => {
  const values = fc.array(fc.jsonValue({ maxDepth: 3, stringUnit: "grapheme" }), { maxLength: 5 });
  const property = fc.property(
    values,
    fc.integer({ min: 1, max: 60 }),
    fc.nat(3),
    (resources, window, indent) => {
      const document = { é: { resources: [1] }, deployment: { pending: [{ resources: [2] }], resources } };
      const text = Buffer.from(JSON.stringify(document, null, indent));
      deepStrictEqual(
        resourceSpans(text, window).map(({ start, end }) => JSON.parse(text.subarray(start, end))),
        JSON.parse(text).deployment.resources,
      );
    },
  );
  fc.assert(property, { seed: 17, numRuns: 500 });
});

const entriesIn = (text) => entriesOf({ stored: Buffer.from(text), migrated: Buffer.from(text) });

test("resources are found in every kind of document, under names in any letter case", () => {
  const resources = [
    { URN: "a", Type: "t", ID: "1", Inputs: { Size: 1 }, IgnoreChanges: ["Size"] },
    { urn: "b", Delete: true },
  ];
  for (const document of [
    { Deployment: { Resources: resources } },
    { deployment: { "re\u017fources": resources } },
    { checkpoint: { Latest: { resources } } },
    { stack: "dev", latest: { resources } },
  ]) {
    const entries = entriesIn(`\uFEFF${JSON.stringify(document)}\r\n`);
    deepStrictEqual(
      entries.map(({ urn, stored }) => [urn, readResource(stored).mark]),
      [
        ["a", undefined],
        ["b", "delete"],
      ],
    );
    const expected = {
      urn: "a",
      type: "t",
      id: "1",
      inputs: { Size: 1 },
      outputs: {},
      ignoreChanges: ["Size"],
      replaceOnChanges: [],
      mark: undefined,
      isProtected: false,
    };
    deepStrictEqual(readResource(entries[0].migrated), expected);
  }
  deepStrictEqual(entriesIn('{"version":3,"deployment":null}'), []);
});

test.run();
