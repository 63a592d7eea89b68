// The fault on the real engine and bridge, in every shape, and each route to a cure.

import { deepStrictEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import { test } from "uvu";
import { acmeSchema, schemaFile } from "../support/acme.mjs";
import { isolate } from "../support/sandbox.mjs";
import {
  changesIn,
  idsOf,
  migrate,
  nameOf,
  preview,
  REFRESH,
  refused,
  STRATEGY,
  upgraded,
} from "./steps.mjs";

isolate();

const two = [{ port: 443 }, { port: 80 }];
const RESOURCES = {
  defaultRemoved: { type: "Cache", properties: { tags: { team: "shop" } } },
  fieldRemoved: { type: "Queue" },
  nestedBlock: { type: "Gateway", properties: { backend: { port: 80 } } },
  listOfBlocks: { type: "Router", properties: { routes: two } },
  inSecret: { type: "Gateway", properties: { backend: { "fn::secret": { port: 80 } } } },
  staleInSet: { type: "Firewall", properties: { rules: two } },
  liveInSet: { type: "Balancer", properties: { listeners: two } },
  hiddenByConflict: { type: "Topic", properties: { retentionPolicy: "forever" } },
  setByUser: { type: "Cache", properties: { authToken: "hunter2", [STRATEGY]: "ROTATE" } },
};
const STALE = [
  `defaultRemoved ${STRATEGY}`,
  "fieldRemoved encoding",
  "fieldRemoved legacyMode",
  `inSecret backend.${STRATEGY}`,
  `listOfBlocks routes[0].${STRATEGY}`,
  `listOfBlocks routes[1].${STRATEGY}`,
  `nestedBlock backend.${STRATEGY}`,
  `staleInSet rules[0].${STRATEGY}`,
  `staleInSet rules[1].${STRATEGY}`,
];

const original = await upgraded(RESOURCES);
const ids = idsOf(original);

/** What the provider should be shown of the stored inputs: all but the stale defaults. */
function expectedInputs() {
  const block = (key, value, port) => ({ __defaults: [key], [key]: value, port });
  const named = (name, defaults, given) => ({
    __defaults: [...Object.keys(defaults), "name"].sort(),
    name: ids[name],
    ...defaults,
    ...given,
  });
  const cache = { description: "Managed by Pulumi", port: 6379 };
  const members = {
    defaultRemoved: [cache, RESOURCES.defaultRemoved.properties],
    fieldRemoved: [{ delivery: "once" }],
    nestedBlock: [{}, { backend: block("timeout", 30, 80) }],
    listOfBlocks: [{}, { routes: two.map(({ port }) => block("weight", 1, port)) }],
    inSecret: [{}, { backend: block("timeout", 30, 80) }],
    staleInSet: [{}, { rules: two.map(({ port }) => block("protocol", "tcp", port)) }],
    liveInSet: [{}, { listeners: two.map(({ port }) => block("protocol", "tcp", port)) }],
    hiddenByConflict: [{ region: "north", retentionDays: 7 }, { retentionPolicy: "forever" }],
    setByUser: [cache, RESOURCES.setByUser.properties],
  };
  return Object.fromEntries(Object.entries(members).map(([name, parts]) => [name, named(name, ...parts)]));
}

/** `pulumi` runs the CLI by one route. Returns what its `up` printed. */
async function expectCure(project, pulumi) {
  deepStrictEqual(changesIn(await pulumi("preview", "--json", ...REFRESH)), { staleInSet: "update" });
  project.takeCalls();

  const { output } = await pulumi("up", "--skip-preview", ...REFRESH);
  const calls = project.takeCalls().map((call) => ({ ...call, name: nameOf(call.urn) }));
  const diffs = calls.filter(({ method }) => method === "Diff");
  // A resource's first Diff is the refresh's, which is given the stored inputs.
  const firstDiffs = Object.fromEntries(diffs.toReversed().map(({ name, news }) => [name, news]));
  deepStrictEqual(firstDiffs, expectedInputs());
  const updates = calls.filter(({ method }) => method === "Update");
  deepStrictEqual(
    updates.map(({ name }) => name),
    ["staleInSet"],
  );
  deepStrictEqual(updates[0].news, diffs.findLast(({ name }) => name === "staleInSet").news);

  deepStrictEqual(idsOf(project), ids);
  deepStrictEqual(await preview(project, ...REFRESH), {});
  ok(project.resources().inSecret.inputs.backend.ciphertext);
  doesNotMatch(output, /hunter2/);
  return output;
}

test("version 2 refuses version 1's stack, wherever the stale default lies", async () => {
  refused(await original.copy().tryPulumi("preview", ...REFRESH));
  // The engine cancels at its first failed Diff, so each resource gets a program to itself.
  const failed = [];
  for (const [name, resource] of Object.entries(RESOURCES)) {
    const alone = original.copy().write(2, { [name]: resource });
    const result = await alone.tryPulumi("preview", ...REFRESH);
    if (result.status === 0) continue;
    match(refused(result), new RegExp(`diffing urn:\\S+::${name}: `));
    failed.push(name);
  }
  deepStrictEqual(failed, ["defaultRemoved", "nestedBlock", "listOfBlocks", "inSecret", "staleInSet"]);
});

test("destale migrate cures it", async () => {
  const project = original.copy();
  const findings = await migrate(project);
  deepStrictEqual(findings.map(({ name, path }) => `${name} ${path}`).sort(), STALE);
  for (const { name, verdict, inSet, replaceRisk } of findings) {
    deepStrictEqual([verdict, inSet, replaceRisk], ["strip", name === "staleInSet", false]);
  }
  await expectCure(project, (...args) => project.pulumi(...args));
});

for (const [route, flags] of [
  ["with a schema", ["--schema", schemaFile(acmeSchema(2))]],
  ["with no schema", []],
]) {
  test(`destale exec ${route} cures it`, async () => {
    const project = original.copy();
    const output = await expectCure(project, (...args) =>
      project.destale("exec", ...flags, "--", "pulumi", ...args),
    );
    match(output, new RegExp(`^destale: stripped ${STALE.length} stale defaults from 6 resources$`, "m"));
    match(output, new RegExp(`^ +2 +acme:index/router:Router +routes.${STRATEGY}$`, "m"));
    doesNotMatch(output, /destale: warning/);
  });
}

test("a migration followed by `up` on version 1 changes nothing, and the keys are back", async () => {
  const project = original.copy().write(1, RESOURCES);
  await migrate(project);
  equal(project.resources().defaultRemoved.inputs[STRATEGY], undefined);
  await project.pulumi("up", "--expect-no-changes");
  deepStrictEqual(
    project.takeCalls().filter(({ method }) => method === "Update"),
    [],
  );
  deepStrictEqual(idsOf(project), ids);
  for (const name of ["defaultRemoved", "fieldRemoved", "listOfBlocks", "staleInSet"]) {
    deepStrictEqual(project.resources()[name].inputs, original.resources()[name].inputs);
  }
});

test.run();
