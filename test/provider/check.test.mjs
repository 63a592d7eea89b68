import { deepEqual, equal, match, notEqual, rejects } from "node:assert/strict";
import { createEngine } from "destale";
import {
  attr,
  autoName,
  block,
  boolDefault,
  computedDefault,
  createCheck,
  defineSchema,
  fixedDefault,
  fromConfig,
  fromEnv,
  stringDefault,
} from "destale/provider";
import { test } from "uvu";
import { secret, UNKNOWN } from "../support/wire.mjs";

const TYPE = "p:index:Thing";
const URN = `urn:pulumi:dev::shop::my:app:Parent$${TYPE}::web`;
const BRIDGE = { recordSchemaDefaults: true };

const schemaFor = (attributes) => defineSchema({ provider: "p", resources: { [TYPE]: { attributes } } });
const defaulted = (value, rest) =>
  attr.string({ optional: true, computed: true, default: stringDefault.static(value), ...rest });
const named = (options) => attr.string({ required: true, bridgeDefault: autoName(options) });

function checker(attributes, options) {
  const check = createCheck(schemaFor(attributes), { env: {}, ...options });
  return (news, olds, context) => check(URN, olds, news, context);
}

const said = (list) => list.map(({ property, reason }) => `${property}: ${reason}`);

test("records bridge-style defaults, sorted and at every depth, and no schema default", async () => {
  const note = attr.string({ bridgeDefault: fixedDefault("managed") });
  const check = checker({
    note,
    tier: defaulted("basic"),
    area: note,
    disks: block.list({ note }),
    tags: attr.map(attr.string()),
  });
  deepEqual(await check({ disks: [{}, { note: "mine" }], tags: { a: "b" } }), {
    inputs: {
      __defaults: ["area", "note"],
      area: "managed",
      note: "managed",
      disks: [
        { __defaults: ["note"], note: "managed" },
        { __defaults: [], note: "mine" },
      ],
      tags: { a: "b" },
    },
    failures: [],
    warnings: [],
  });
});

test("an auto-name follows the seed, and then stays", async () => {
  const check = checker({ name: named() });
  const nameOf = async (olds, seed) =>
    (await check({}, olds, { randomSeed: seed && Buffer.from(seed) })).inputs.name;
  const name = await nameOf(undefined, "one");
  match(name, /^web-[0-9a-f]{7}$/);
  equal(await nameOf({}, "one"), name);
  notEqual(await nameOf({}, "two"), name);
  match(await nameOf(), /^web-[0-9a-f]{7}$/);
  equal(await nameOf({ __defaults: ["name"], name }, "two"), name);
  equal(await nameOf({ name }, "two"), name);
  equal(await nameOf({ __defaults: [], name: "was-mine" }, "two"), "was-mine");
});

test("an auto-name honours its options and the stack's autonaming", async () => {
  const outcome = async (options, autonaming) => {
    const { inputs, failures } = await checker({ name: named(options) })({}, {}, { autonaming });
    return inputs.name ?? said(failures).join();
  };
  const upper = { transform: (name) => name.toUpperCase() };
  match(await outcome({ ...upper, separator: "_", randomLength: 3, charset: "xy" }), /^WEB_[xy]{3}$/);
  equal(await outcome({ randomLength: 0 }), "web");
  match(await outcome({ maxLength: 10 }), /^name: .* longer than the limit of 10 characters$/);
  equal(await outcome(upper, { mode: "propose", proposedName: "dev-web" }), "DEV-WEB");
  equal(
    await outcome({ charset: "devwb", separator: "" }, { mode: "propose", proposedName: "dev-web" }),
    "devweb",
  );
  match(
    await outcome({ charset: "web" }, { mode: "propose", proposedName: "web1" }),
    /has "1", which is not among "web"/,
  );
  equal(await outcome({ ...upper, maxLength: 1 }, { mode: "enforce", proposedName: "dev-web" }), "dev-web");
  equal(
    await outcome({}, { mode: "disable" }),
    "name: the default failed: automatic naming is disabled, so set a name",
  );
});

test("environment variables are read as the attribute's type, once", async () => {
  const attributes = {
    zone: attr.string({ bridgeDefault: fromEnv(["EMPTY", "ZONE"]) }),
    port: attr.int32({ bridgeDefault: fromEnv("PORT", 80) }),
    debug: attr.bool({ bridgeDefault: fromEnv("DEBUG") }),
  };
  const { inputs } = await checker(attributes, { env: { EMPTY: "", ZONE: "a", PORT: "0", DEBUG: "False" } })(
    {},
  );
  deepEqual(inputs, { __defaults: ["debug", "port", "zone"], zone: "a", port: 0, debug: false });
  deepEqual((await checker(attributes)({}, inputs)).inputs, inputs);
  deepEqual((await checker(attributes)({}, { __defaults: [], port: 1 })).inputs, {
    __defaults: ["port"],
    port: 80,
  });
  deepEqual(said((await checker(attributes, { env: { PORT: "hunter2", DEBUG: "maybe" } })({})).failures), [
    "port: the default failed: the environment variable PORT is not a number",
    "debug: the default failed: the environment variable DEBUG is neither true nor false",
  ]);
});

test("what comes from a secret is a secret, and what comes from an unknown is unknown", async () => {
  const compute = async ({ inputs, name }) => `${name}/${inputs.user}`;
  const check = checker({
    user: attr.string(),
    other: attr.string({ sensitive: true }),
    login: attr.string({ bridgeDefault: computedDefault({ description: "", compute }) }),
    token: attr.string({ bridgeDefault: fromConfig("token") }),
  });
  deepEqual((await check({ user: "u", other: "o" }, {}, { config: { token: secret("t") } })).inputs, {
    __defaults: ["login", "token"],
    user: "u",
    other: secret("o"),
    login: "web/u",
    token: secret("t"),
  });
  deepEqual((await check({ user: secret("u") })).inputs.login, secret("web/u"));
  equal((await check({ user: UNKNOWN })).inputs.login, UNKNOWN);
});

test("a failure or a diagnostic inside a secret names attributes, and no key of the secret's own", async () => {
  const failing = stringDefault.custom({ description: "", resolve: () => Promise.reject(new Error("no")) });
  const user = { age: attr.int32(), zone: attr.string({ optional: true, computed: true, default: failing }) };
  const attributes = {
    users: attr.map(attr.object(user)),
    pins: attr.map(attr.int32(), { sensitive: true }),
    one: attr.object(user),
  };
  const paths = async (news) => (await checker(attributes)(news)).failures.map(({ property }) => property);
  deepEqual(await paths({ users: { ada: { age: "old" } } }), ["users.ada.age"]);
  deepEqual(await paths({ users: { ada: secret({ age: "old" }) } }), ["users.ada.age"]);
  deepEqual(await paths({ users: secret({ ada: { age: "old" } }) }), ['users["*"].age']);
  deepEqual(await paths({ pins: { ada: "1234" } }), ['pins["*"]']);
  deepEqual(await paths({ one: secret({ ada: 1 }) }), ['one["*"]']);
  const { diagnostics } = await createEngine(schemaFor(attributes)).plan(TYPE, {
    users: secret({ ada: {} }),
  });
  deepEqual(
    diagnostics.map(({ path }) => path),
    ['users["*"].zone'],
  );
});

test("a default stays secret when its block was stored as a list of one secret element", async () => {
  const login = { type: "list", maxItems: 1, attributes: { token: { type: "string", bridgeDefault: true } } };
  const check = createCheck({ format: 1, provider: "p", resources: { [TYPE]: { attributes: { login } } } });
  const stored = { token: "hunter2", __defaults: ["token"] };
  for (const old of [secret(stored), secret([stored]), [secret(stored)]]) {
    const { inputs } = await check(URN, { login: old }, { login: {} });
    deepEqual(inputs.login.token, secret("hunter2"));
  }
});

test("a default inside a set follows its element, and one from a secret block stays secret", async () => {
  const check = checker({ rules: block.set({ port: attr.int32(), name: named() }) });
  const rule = (port) => ({ __defaults: ["name"], port, name: `rule-${port}` });
  const { rules } = (
    await check({ rules: [{ port: 3 }, { port: 2 }, { port: 1 }] }, { rules: [rule(1), rule(2)] })
  ).inputs;
  match(rules[0].name, /^web-/);
  deepEqual(rules.slice(1), [rule(2), rule(1)]);
  deepEqual(
    (await check({ rules: [{ port: 1 }] }, { rules: secret([rule(1)]) })).inputs.rules[0].name,
    secret("rule-1"),
  );
});

test("conflictsWith and exactlyOneOf hold defaults back, both ways, and are enforced", async () => {
  const check = checker({
    name: attr.string({ bridgeDefault: autoName() }),
    namePrefix: attr.string({ conflictsWith: ["name"] }),
    file: attr.string({ exactlyOneOf: ["file", "text"] }),
    text: attr.string(),
  });
  deepEqual((await check({ namePrefix: "p", text: "t" }, { __defaults: ["name"], name: "old" })).inputs, {
    __defaults: [],
    namePrefix: "p",
    text: "t",
  });
  deepEqual(said((await check({ name: "n", namePrefix: "p" })).failures), [
    'name: conflicts with "namePrefix"',
    'namePrefix: conflicts with "name"',
    'file: one of "file", "text" is required',
  ]);
  equal((await check({ file: "f", text: "t" })).failures.length, 2);
  deepEqual((await check({ file: "f", text: UNKNOWN })).failures, []);
});

test("the gate: a deprecated attribute gets no default unless it is required", async () => {
  const old = { deprecated: "Use new.", bridgeDefault: fixedDefault("x") };
  const check = checker(
    {
      a: attr.string(old),
      b: attr.string({ ...old, required: true }),
      c: defaulted("x", { deprecated: true }),
    },
    BRIDGE,
  );
  deepEqual((await check({}, { __defaults: ["a", "c"], a: "x", c: "x" })).inputs, {
    __defaults: ["b"],
    b: "x",
  });
  deepEqual(said((await check({ a: "mine" })).warnings), ["a: deprecated: Use new."]);
});

test("failures name their place", async () => {
  const check = checker({
    arn: attr.string({ computed: true }),
    disks: attr.map(attr.object({ size: attr.int32({ required: true }) })),
  });
  deepEqual(
    said((await check({ arn: "a", disks: { "a.b": {}, c: { size: "1" }, d: [] }, dsks: 1 })).failures),
    [
      "disks.c.size: expected a whole number of at most 32 bits, got a string",
      "disks.d: expected an object, got an array",
      'dsks: no such attribute (did you mean "disks"?)',
      "arn: is an output, and cannot be set",
      'disks["a.b"].size: is required',
    ],
  );
  await rejects(createCheck(schemaFor({}))("p:index:Other", {}, {}), /no resource type "p:index:Other"/);
});

test("the bridge's mode records schema defaults but falsy ones, and replays a changed one", async () => {
  const flag = attr.bool({ optional: true, computed: true, default: boolDefault.static(false) });
  const rivals = { a: defaulted("a", { conflictsWith: ["b"] }), b: defaulted("b") };
  const check = checker({ tier: defaulted("new"), flag, ...rivals }, BRIDGE);
  deepEqual((await check({})).inputs, { __defaults: ["tier"], tier: "new" });
  const stored = { __defaults: ["flag", "tier"], flag: false, tier: "old" };
  deepEqual((await check({}, stored)).inputs, stored);
});

test("a stack that recorded schema defaults moves over with no change", async () => {
  const attributes = {
    name: named(),
    tier: defaulted("basic"),
    rules: block.set({ port: attr.int32(), protocol: defaulted("tcp") }),
  };
  const engine = createEngine(schemaFor(attributes));
  const program = { rules: [{ port: 80 }, { port: 53, protocol: "udp" }] };
  const { inputs: stored } = await checker(attributes, BRIDGE)(program);
  deepEqual([stored.__defaults, stored.rules[0].__defaults], [["name", "tier"], ["protocol"]]);
  const { planned: state } = await engine.plan(TYPE, stored);

  const { inputs } = await checker(attributes)(program, stored);
  deepEqual(
    [inputs.__defaults, inputs.name, inputs.tier, inputs.rules[0]],
    [["name"], stored.name, undefined, { __defaults: [], port: 80 }],
  );
  deepEqual((await engine.plan(TYPE, inputs, state)).planned, state);
  equal(engine.diff(TYPE, stored, inputs).changes, false);
});

test("stored inputs sent as new ones keep their auto-name and lose a dropped default", async () => {
  const { inputs, failures } = await checker({ name: named() })({
    __defaults: ["gone", "name"],
    gone: 1,
    name: "web-1",
  });
  deepEqual([inputs, failures], [{ __defaults: ["name"], name: "web-1" }, []]);
});

test("what a schema file cannot judge stays recorded", async () => {
  const attributes = { bucket: { type: "string" }, acl: { type: "string", default: "none" } };
  const check = createCheck({ format: 1, provider: "p", resources: { [TYPE]: { attributes } } });
  const olds = {
    __defaults: ["acl", "bucket", "unlisted"],
    acl: "private",
    bucket: "web-1234567",
    unlisted: 1,
  };
  deepEqual((await check(URN, olds, {})).inputs, {
    __defaults: ["bucket", "unlisted"],
    bucket: "web-1234567",
    unlisted: 1,
  });
});

test.run();
