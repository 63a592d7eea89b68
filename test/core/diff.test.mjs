import { createEngine } from "destale";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { seeded } from "../support/random.mjs";
import { deepFreeze, schemaOf, secret, SIGNATURE, thrownBy, TYPE, UNKNOWN } from "../support/values.mjs";

const string = { type: "string" };
const forced = { type: "string", forceNew: true };
const rule = {
  port: { type: "int" },
  note: string,
  mode: string,
  protocol: { type: "string", default: { value: "tcp" } },
};
const computed = {
  id: { type: "string", computed: true },
  rank: { type: "int", optional: true, computed: true },
};

const engine = createEngine(
  schemaOf({
    ...rule,
    ...computed,
    zone: forced,
    size: { type: "int", optional: true, computed: true, forceNew: true },
    password: { type: "string", writeOnly: true },
    enabled: { type: "bool" },
    code: { type: "dynamic" },
    tags: { type: "map", element: string },
    port_list: { type: "list", name: "ports", element: { type: "int" } },
    group: { type: "set", element: string },
    rule: { type: "set", attributes: { ...rule, ...computed } },
    disk: { type: "set", attributes: { ...rule, zone: forced } },
    route: { type: "set", customHash: true, attributes: { ...rule, zone: forced } },
    step: { type: "list", attributes: { ...rule, inner: { type: "object", attributes: { zone: forced } } } },
    network: { type: "list", maxItems: 1, forceNew: true, attributes: rule },
  }),
);

function kinds(olds, news, options) {
  const { changes, detailedDiff, replaces } = engine.diff(TYPE, deepFreeze(olds), deepFreeze(news), options);
  const entries = Object.entries(detailedDiff).map(([path, { kind }]) => [path, kind]);
  assert.is(changes, entries.length > 0);
  const replacing = entries
    .filter(([, kind]) => kind.endsWith("-replace"))
    .map(([path]) => /^\w+/.exec(path)[0]);
  assert.equal(replaces, [...new Set(replacing)]);
  return Object.fromEntries(entries);
}

const stale = (key, more) => ({ __defaults: [key], [key]: "old", ...more });
const ports = (...numbers) => numbers.map((port) => ({ port }));
const asset = (path, hash) => ({ [SIGNATURE]: "c44067f5952c0a294b673a41bacd8c17", path, hash });
const output = (more) => ({ [SIGNATURE]: "d0e6a833031e9bbcd3f4e8bde6ca49a4", ...more });
const OUTPUTS = { oldsAreOutputs: true };

/** The old inputs, the new ones, the detailed diff, and options. */
const CASES = {
  "values are added, updated and deleted": [
    { port: 1, note: "a" },
    { port: 2, mode: "b" },
    { mode: "add", note: "delete", port: "update" },
  ],
  "null is absent, and false is not": [{ note: null }, { enabled: false }, { enabled: "add" }],
  "a live default is applied on both sides": [{ protocol: "tcp" }, {}, {}],
  "leaving a default is an update": [{}, { protocol: "udp" }, { protocol: "update" }],
  "a stale default is stripped from both sides": [stale("mode"), stale("note"), {}],
  "reserved keys are no change": [{ __meta: "a", tags: { __defaults: [] } }, { __meta: "b", tags: {} }, {}],
  "paths are in Pulumi's syntax": [
    { tags: { 'a."b': "1" } },
    { tags: JSON.parse('{"__proto__":"1","0":"2"}') },
    { 'tags["0"]': "add", "tags.__proto__": "add", 'tags["a.\\"b"]': "delete" },
  ],
  "a list goes by position": [
    { ports: [1, 2, 3] },
    { ports: [2, 2] },
    { "ports[0]": "update", "ports[2]": "delete" },
  ],
  "a flattened block is the same as a list of one": [
    { network: [{ port: 1 }], steps: { port: 1 } },
    { network: { port: 1 }, steps: ports(1) },
    {},
  ],
  "no blocks and an empty list of them are the same": [{ rules: [] }, {}, {}],
  "a key that the schema lacks is compared as it is": [
    { x: { y: [1] } },
    { x: { y: [2] } },
    { "x.y[0]": "update" },
  ],

  "reordering a set is no change": [
    { rules: ports(1, 2, 3), groups: ["a", "b"] },
    { rules: ports(3, 1, 2), groups: ["b", "a"] },
    {},
  ],
  "nor is an element that is there twice": [{ groups: ["a", "a"] }, { groups: ["a"] }, {}],
  "nor a strip that merges two elements": [{ rules: [stale("mode"), {}] }, { rules: [{}] }, {}],
  "nor an element spelt in two ways": [
    { rules: [{ note: "a" }, { note: "b" }] },
    { rules: [{ note: "a" }, { note: "b" }, { protocol: "tcp", note: secret("a") }] },
    {},
  ],
  "an added element goes by its new index": [
    { rules: ports(1, 2) },
    { rules: ports(2, 3, 1) },
    { "rules[1]": "add" },
  ],
  "a deleted element goes by its old index": [
    { rules: ports(1, 2, 3) },
    { rules: ports(2, 1) },
    { "rules[2]": "delete" },
  ],
  "an element with two edits is one entry": [
    { rules: ports(1, 2) },
    { rules: [{ port: 3, note: "a" }, { port: 1 }] },
    { "rules[0]": "update" },
  ],
  "edited elements are paired by what they share": [
    { rules: ports(1, 2, 3, 4) },
    { rules: [{ port: 3, note: "a" }, { port: 2, mode: "b" }, { port: 1 }] },
    { "rules[0].note": "add", "rules[1].mode": "add", "rules[3]": "delete" },
  ],
  "a deletion never hides an edit at its index": [
    { rules: ports(1, 2) },
    { rules: [{ port: 2, note: "a" }] },
    { "rules[0].note": "add", "rules[1]": "delete" },
  ],

  "an unknown is a change": [
    { port: 1, rules: ports(1) },
    { port: UNKNOWN, note: UNKNOWN, rules: UNKNOWN },
    { note: "add", port: "update", rules: "update" },
  ],
  "an unknown inside an element is one entry": [
    { rules: ports(1, 2) },
    { rules: ports(UNKNOWN, 1) },
    { "rules[0].port": "update" },
  ],
  "an unknown that may be forceNew replaces": [
    { zone: "a", disks: ports(1) },
    { zone: UNKNOWN, disks: UNKNOWN },
    { disks: "update-replace", zone: "update-replace" },
  ],
  "an output is its value, or unknown": [
    { port: 1, note: "a" },
    { port: output({ value: 1 }), note: output() },
    { note: "update" },
  ],
  "becoming secret is no change": [
    { note: "a", rules: ports(1, 2) },
    { note: secret("a"), rules: secret([secret({ port: 2 }), { port: secret(1) }]) },
    {},
  ],
  "a secret block is compared inside": [
    { steps: secret(ports(1)) },
    { steps: secret(ports(2)) },
    { "steps[0].port": "update" },
  ],
  "a secret map's keys are not named": [
    { tags: secret({ a: "1" }) },
    { tags: secret({ hunter2: "1" }) },
    { tags: "update" },
  ],
  "an asset is known by its hash": [{ code: asset("a", "1") }, { code: asset("b", "1") }, {}],
  "and changes as a whole": [{ code: asset("a", "1") }, { code: asset("a", "2") }, { code: "update" }],

  "ignoreChanges hides what it covers": [
    { zone: "a", tags: { a: "1", b: "1" } },
    { tags: { a: "2", b: "2" } },
    { "tags.b": "update" },
    { ignoreChanges: ["zone", "tags.a"] },
  ],
  "ignoreChanges reaches into reordered elements": [
    { disks: ["a", "b", "c"].map((note, port) => ({ zone: "z", port, note })) },
    { disks: ["a", "b", "c"].map((note, port) => ({ zone: "z", port: (port + 1) % 3, note })) },
    {},
    { ignoreChanges: ["disks[*].note"] },
  ],

  "forceNew replaces": [{ zone: "a" }, { zone: "b" }, { zone: "update-replace" }],
  "forceNew replaces at depth": [
    { steps: [{ inner: { zone: "a" }, port: 1 }] },
    { steps: [{ inner: {}, port: 2 }] },
    { "steps[0].inner.zone": "delete-replace", "steps[0].port": "update" },
  ],
  "a forceNew block replaces for all inside it": [
    { network: { port: 1 } },
    { network: { port: 2 } },
    { "network.port": "update-replace" },
  ],
  "a new element replaces if it holds a forceNew value": [
    { steps: ports(1) },
    { steps: [...ports(1, 2), { inner: { zone: "a" } }] },
    { "steps[1]": "add", "steps[2]": "add-replace" },
  ],
  "an edited set element replaces for its forceNew neighbour": [
    { disks: [{ zone: "a", port: 1 }] },
    { disks: [{ zone: "a", port: 2 }] },
    { "disks[0].port": "update-replace" },
  ],
  "but not under a custom hash": [
    { routes: [{ zone: "a", port: 1 }] },
    { routes: [{ zone: "a", port: 2 }] },
    { "routes[0].port": "update" },
  ],
  "unsetting a computed attribute never replaces": [{ size: 1 }, {}, { size: "delete" }],
  "a strip alone never replaces": [stale("zone"), {}, {}],
  "nor when the program now sets the former value": [stale("zone"), { zone: "old" }, { zone: "add" }],
  "nor when the old side has lost its list": [
    { zone: "old", network: { gone: "old" } },
    stale("zone", { network: stale("gone") }),
    { "network.gone": "delete", zone: "delete" },
  ],
  "nor in the reordered elements of a set": [
    {
      disks: [
        [1, "a"],
        [1, "b"],
        [2, "a"],
        [2, "b"],
      ].map(([port, zone]) => stale("mode", { port, zone })),
    },
    {
      disks: [
        [2, "b"],
        [1, "a"],
        [2, "a"],
        [1, "b"],
      ].map(([port, zone]) => ({ mode: "old", port, zone })),
    },
    { "disks[0].mode": "add", "disks[1].mode": "add", "disks[2].mode": "add", "disks[3].mode": "add" },
  ],
  "another value after a strip does": [stale("zone"), { zone: "new" }, { zone: "add-replace" }],

  "against outputs, what the provider computed is no change": [
    { id: "1", rank: 5, extra: 1, port: 1 },
    { port: 1, password: "a" },
    {},
    OUTPUTS,
  ],
  "nor inside reordered set elements": [
    { rules: [1, 2, 3].map((rank) => ({ id: `r${rank}`, rank, port: 80 })) },
    { rules: [{ port: 80, rank: 3 }, { port: 80, rank: 1 }, { port: 80 }] },
    {},
    OUTPUTS,
  ],
  "while what the program changed is": [
    { id: "1", rank: 5, note: "a" },
    { rank: 6 },
    { note: "delete", rank: "update" },
    OUTPUTS,
  ],
};

for (const [name, [olds, news, expected, options]] of Object.entries(CASES)) {
  test(name, () => assert.equal(kinds(olds, news, options), expected));
}

test("one edited element of 10,000, shuffled, is one entry", () => {
  const rules = Array.from({ length: 10_000 }, (_, port) => ({ port, note: "a" }));
  const shuffled = seeded(1).shuffled(rules).with(1234, { port: -1, note: "a" });
  assert.equal(kinds({ rules }, { rules: shuffled }), { "rules[1234].port": "update" });
});

test("elements whose SDK codes collide are still told apart", () => {
  const [a, b] = ["plumless", "buckeroo"];
  const [first, second] = engine.setHashes(TYPE, "groups", [a, b]);
  assert.is(first, second);
  assert.equal(kinds({ groups: [a] }, { groups: [b] }), { "groups[0]": "update" });
  assert.equal(kinds({ groups: [a, b] }, { groups: [b] }), { "groups[0]": "delete" });
});

test("entries say which side they were compared with", () => {
  const inputDiff = (options) => engine.diff(TYPE, {}, { port: 1 }, options).detailedDiff.port.inputDiff;
  assert.equal([inputDiff(), inputDiff(OUTPUTS)], [true, false]);
});

test("a type with no schema is compared as it is, and never replaced", () => {
  const { detailedDiff, replaces } = engine.diff("other:index:Thing", stale("zone"), undefined);
  assert.equal([detailedDiff, replaces], [{ zone: { kind: "delete", inputDiff: true } }, []]);
});

test("inputs that are no object are an error", () => {
  assert.is(thrownBy(() => engine.diff(TYPE, {}, "text")).code, "invalid-value");
});

test.run();
