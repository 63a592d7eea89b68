// Reading and editing a state's text, against JSON.parse and plain edits of what it gives.

import { deepStrictEqual } from "node:assert/strict";
import fc from "fast-check";
import { test } from "uvu";
import { itemsOf, parse, removals, rootOf, spliced } from "../../dist/rehearsal/state/json-text.js";
import { entriesOf, readResource } from "../../dist/rehearsal/state/resources.js";

test("members are found, and any of them removed, in JSON of any layout", () => {
  const members = fc.uniqueArray(fc.tuple(fc.string(), fc.jsonValue({ maxDepth: 3 }), fc.boolean()), {
    selector: ([key]) => key,
  });
  const property = fc.property(members, fc.constantFrom("", " ", "\t", "\r\n"), (given, indent) => {
    const printed = (chosen) => JSON.stringify(Object.fromEntries(chosen), null, indent);
    const text = Buffer.from(printed(given));
    const items = itemsOf(text, rootOf(text));
    deepStrictEqual(
      items.map((item) => [item.key, parse(text, item)]),
      Object.entries(JSON.parse(text)),
    );

    const going = given.filter(([, , goes]) => goes).map(([key]) => key);
    const edited = Buffer.concat(
      spliced(
        text,
        removals(items, ({ key }) => going.includes(key)),
      ),
    ).toString();
    const kept = given.filter(([, , goes]) => !goes);
    if (kept.length > 0) deepStrictEqual(edited, printed(kept));
    else deepStrictEqual(JSON.parse(edited), {});
  });
  fc.assert(property, { seed: 16, numRuns: 300 });
});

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
    const entries = entriesOf(Buffer.from(`\uFEFF${JSON.stringify(document)}\r\n`));
    deepStrictEqual(
      entries.map(({ urn, isManaged }) => [urn, isManaged]),
      [
        ["a", true],
        ["b", false],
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
    };
    deepStrictEqual(readResource(entries[0].text), expected);
  }
  deepStrictEqual(entriesOf(Buffer.from('{"version":3,"deployment":null}')), []);
});

test.run();
