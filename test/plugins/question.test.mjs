// test/interop/engine/exec.test.mjs puts the same question to the real bridge.

import { deepStrictEqual, equal } from "node:assert/strict";
import { test } from "uvu";
import { askCheck } from "../../dist/plugins/ask-check.js";
import { RpcCode, RpcError } from "../../dist/plugins/grpc/status.js";
import { listedKeys, withoutKeys } from "../../dist/pulumi/listed-defaults.js";
import { mockCheck } from "../support/mock-check.mjs";
import { secret, SIGNATURE_KEY } from "../support/wire.mjs";

async function answers(client, stored) {
  const { keys } = await askCheck(client, "urn", stored);
  return Object.fromEntries(keys.map(({ path, answer }) => [path, answer]));
}

const block = (more) => ({ __defaults: ["live", "stale"], live: 1, stale: 2, ...more });

test("every list is answered, at every depth and inside secrets", async () => {
  const stored = block({ one: block(), many: secret([{ port: 1 }, secret(block())]) });
  deepStrictEqual(await answers(mockCheck({ live: 1 }), stored), {
    live: "supplied",
    stale: "dropped",
    "one.live": "supplied",
    "one.stale": "dropped",
    "many[1].live": "supplied",
    "many[1].stale": "dropped",
  });
});

test("Check gets the stored inputs as the old ones, and only the user's as the new", async () => {
  const client = mockCheck({ live: 1 });
  const asset = { [SIGNATURE_KEY]: "asset", __defaults: ["path"], path: "a" };
  const stored = { size: 3, asset, tags: { __defaults: [], a: "b" }, rule: secret(block({ port: 1 })) };
  await askCheck(client, "urn", stored);
  deepStrictEqual(client.requests, [
    { urn: "urn", olds: stored, news: { size: 3, asset, tags: { a: "b" }, rule: secret({ port: 1 }) } },
    { urn: "urn", olds: stored, news: { rule: secret({}) } },
  ]);
});

test("it asks nothing without a list, and once when all is live", async () => {
  const client = mockCheck({ live: 1, stale: 2 });
  await askCheck(client, "urn", { __defaults: [], size: 1 });
  equal(client.requests.length, 0);
  await askCheck(client, "urn", block());
  equal(client.requests.length, 1);
});

test("a default that a conflict hides is still supplied", async () => {
  const client = mockCheck((written) => (written.rival ? {} : { live: 1 }));
  deepStrictEqual(await answers(client, block({ rival: true })), { live: "supplied", stale: "dropped" });
});

const answering = (inputs) => ({ call: async () => ({ inputs }) });

for (const [name, client, stored, path] of [
  ["Check writes no list, as for a Framework resource", answering({}), block(), "stale"],
  ["Check returns no inputs", answering(undefined), block(), "stale"],
  ["a block changed shape", answering({ rule: [{ __defaults: [] }] }), { rule: block() }, "rule.stale"],
  ["the stored value is null", mockCheck({}), block({ stale: null }), "stale"],
  ["the listed key is absent", mockCheck({}), { __defaults: ["stale"] }, "stale"],
]) {
  test(`the answer is unknown when ${name}`, async () =>
    equal((await answers(client, stored))[path], "unknown"));
}

test("one element's default speaks for all, since Check may reorder a set", async () => {
  const client = answering({ rules: [{ __defaults: [] }, { __defaults: ["live"], live: 1 }] });
  equal((await answers(client, { rules: [block(), { __defaults: [] }] }))["rules[0].live"], "supplied");
});

test("a Check that fails, even the second, drops nothing and keeps its message to itself", async () => {
  const { call } = mockCheck({ live: 1 });
  let calls = 0;
  const client = {
    call: (...args) => (calls++ ? Promise.reject(new RpcError(RpcCode.Internal, "hunter2")) : call(...args)),
  };
  const result = await askCheck(client, "urn", block());
  deepStrictEqual(
    result.keys.map(({ answer }) => answer),
    ["supplied", "unknown"],
  );
  equal(result.failure, RpcCode.Internal);
  equal(JSON.stringify(result).includes("hunter2"), false);
});

test("a listed block goes whole, whatever it lists itself, and a list that names itself stays", () => {
  const stored = { __defaults: ["__defaults", "rule"], rule: block(), kept: 1 };
  deepStrictEqual(withoutKeys(stored, listedKeys(stored)), { __defaults: ["__defaults"], kept: 1 });
});

test.run();
