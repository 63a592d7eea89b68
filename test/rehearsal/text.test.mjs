// Reading and editing a state's text, against JSON.parse and plain edits of what it gives.

import { deepStrictEqual } from "node:assert/strict";
import fc from "fast-check";
import { test } from "uvu";
import { JsonText, removals, spliced } from "../../dist/rehearsal/state/json-text.js";
import { cache, callsOf, provider, Stage, STALE, urnOf } from "./stage.mjs";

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

test("resources are found in every kind of document, in any layout, under names in any letter case", async () => {
  const shouted = (resource) =>
    Object.fromEntries(Object.entries(resource).map(([name, value]) => [name.toUpperCase(), value]));
  const note = 'é𝄞 "}], \\';
  const resources = [
    provider(),
    shouted(cache("stale", { ...STALE, note }, { ignoreChanges: ["note"] })),
    shouted(cache("deleted", { invalid: true }, { delete: true })),
    cache("last", { note, invalid: true }),
  ];
  const decoy = { resources: [cache("decoy", { invalid: true })] };
  const documents = [
    { é: decoy, version: 3, Deployment: { Resources: resources } },
    { version: 3, deployment: { metadata: decoy, "re\u017fources": resources } },
    { version: 3, checkpoint: { Latest: { resources } } },
    { stack: "dev", latest: { resources } },
  ];
  const stage = new Stage({ "empty.json": '{"version":3,"deployment":null}' });
  documents.forEach((each, at) => stage.write(`${at}.json`, `\uFEFF${JSON.stringify(each, null, at)}\r\n`));
  const { report } = await stage.rehearse(["."]);
  const expected = [
    [urnOf("stale"), "error", "same"],
    [urnOf("last"), "error", "error"],
  ];
  deepStrictEqual(
    report.stacks.map(({ rehearsal }) =>
      rehearsal.resources.map((each) => [each.urn, each.stored, each.migrated]),
    ),
    [...documents.map(() => expected), []],
  );
  for (const { id, ignoreChanges, olds } of callsOf(stage.takeCalls(), "Diff", "stale"))
    deepStrictEqual([id, ignoreChanges, olds.note], ["id", ["note"], note]);
});

test.run();
