import { deepEqual, equal, match, rejects, throws } from "node:assert/strict";
import {
  attr,
  autoName,
  block,
  defineProvider,
  dynamicProvider,
  rename,
  requiresReplace,
  retype,
  rewrite,
  schemaOf,
  UNKNOWN,
} from "destale/provider";
import { test } from "uvu";
import { secret } from "../support/wire.mjs";
import { output, start } from "./served.mjs";

const at = (version) => ({ __meta: `{"schema_version":"${version}","kit":1}` });
const replacing = { planModifiers: [requiresReplace()] };
const refuse = () => Promise.reject(new Error("ran"));

const attributes = {
  name: attr.string({ bridgeDefault: autoName(), ...replacing }),
  host: attr.string({ required: true, ...replacing }),
  port: attr.string(replacing),
  rules: block.set({ protocol: attr.string(replacing) }),
  key: output(),
};
const upgrades = [
  rename("title", "name"),
  rename("hostname", "host"),
  retype("port", attr.int32(), String),
  rename("rules.proto", "protocol"),
  rename("token", "key"),
];
const OLD = { title: "web-1234567", hostname: "h", port: secret(80), rules: [secret({ proto: "tcp" })] };
const NEW = { name: "web-1234567", host: "h", port: secret("80"), rules: [secret({ protocol: "tcp" })] };
const OLD_INPUTS = { ...OLD, __defaults: ["title"] };
const OLD_OUTPUTS = { ...OLD, token: secret("once") };
const NEW_OUTPUTS = { ...NEW, key: secret("once"), ...at(5) };
const PROGRAM = { host: "h", port: NEW.port, rules: NEW.rules };

test("inputs and outputs are upgraded with their secrets and auto-name, and the service hears nothing", async () => {
  const { call, diff, warnings } = await start(attributes, { upgrades, update: refuse });
  const { inputs: news } = await call("Check", { olds: OLD_INPUTS, news: PROGRAM });
  deepEqual([news.name, news.__defaults, news.__meta], [NEW.name, ["name"], at(5).__meta]);
  const expected = {
    ...{ title: "delete", hostname: "delete", token: "delete", port: "update", rules: "update" },
    ...{ name: "add", host: "add", key: "add" },
  };
  deepEqual(await diff(OLD_OUTPUTS, news, { oldInputs: OLD_INPUTS }), expected);
  deepEqual((await call("Update", { olds: OLD_OUTPUTS, news, oldInputs: OLD_INPUTS })).state, NEW_OUTPUTS);
  deepEqual(await diff(NEW_OUTPUTS, news), {});
  // A refresh sends the stored inputs as the new ones.
  deepEqual(await diff(NEW_OUTPUTS, OLD_INPUTS), {});
  equal((await diff(OLD_OUTPUTS, { ...news, host: "other" })).host, "update-replace");
  deepEqual(warnings, []);
});

test("read and delete get the present form, and a resource with no update is not replaced", async () => {
  const seen = [];
  const handlers = {
    upgrades,
    update: undefined,
    read: (_id, prior) => prior,
    delete: (_id, { key }) => seen.push(key),
  };
  const { call } = await start(attributes, handlers);
  const inputs = { ...NEW, __defaults: ["name"], ...at(5) };
  deepEqual(await call("Read", { olds: OLD_OUTPUTS, inputs: OLD_INPUTS }), {
    id: "1",
    state: NEW_OUTPUTS,
    inputs,
  });
  deepEqual((await call("Diff", { olds: OLD_OUTPUTS, news: inputs })).replaces, []);
  await call("Delete", { olds: OLD_OUTPUTS });
  deepEqual(seen, ["once"]);
});

test("each step runs once, even if it keeps the type", async () => {
  const inMillis = retype("wait", attr.int32(), (seconds) => seconds * 1000);
  const { call, diff } = await start(
    { wait: attr.int32() },
    { upgrades: [inMillis], read: (_id, prior) => prior },
  );
  const first = await call("Read", { olds: { wait: 2 }, inputs: { wait: 2 } });
  deepEqual(first.state, { wait: 2000, ...at(1) });
  deepEqual(await call("Read", { olds: first.state, inputs: first.inputs }), first);
  const { inputs } = await call("Check", { news: { wait: 2000 } });
  deepEqual(await diff((await call("Create", { news: inputs })).state, inputs), {});
});

test("rewrite splits, merges and adds, and an added output stays out of the inputs", async () => {
  const split = rewrite({ address: attr.string(), user: attr.string() }, ({ address, user }) => {
    const [host, port] = address.split(":");
    return { host, port: Number(port), user, url: `tcp://${address}` };
  });
  const now = { host: attr.string(), port: attr.int32(), user: attr.string(), url: output() };
  const { call } = await start(now, { upgrades: [split] });
  const olds = { address: secret("h:80"), user: "ada" };
  const inputs = { host: secret("h"), port: secret(80), user: "ada", ...at(1) };
  deepEqual(await call("Read", { olds, inputs: olds }), {
    id: "1",
    inputs,
    state: { ...inputs, url: secret("tcp://h:80") },
  });
});

test("a program that is not yet edited still works, with advice", async () => {
  const { call, warnings } = await start(attributes, { upgrades });
  const checked = async (news) => {
    const { inputs, failures } = await call("Check", { olds: OLD_INPUTS, news });
    return failures.length > 0 ? failures.map(({ property }) => property) : [inputs.host, inputs.port];
  };
  deepEqual(await checked({ hostname: "h", port: 80 }), ["h", "80"]);
  match(
    warnings[0],
    /older version of the provider: hostname is now called host; port now has another type$/,
  );
  deepEqual(await checked({ hostname: UNKNOWN, port: "80" }), [UNKNOWN, "80"]);
  deepEqual(await checked({ hostname: "a", host: "b" }), ["hostname"]);
  deepEqual(await checked({ host: "h", port: true }), ["port"]);
});

test("ignoreChanges holds across a rename, under either name", async () => {
  const { call, diff } = await start(attributes, { upgrades });
  // The engine has dropped `host`, since the stored inputs lack it.
  equal((await call("Check", { olds: OLD_INPUTS, news: {} })).inputs.host, "h");
  const news = { ...NEW, host: "other", rules: [{ protocol: "tcp" }], ...at(5) };
  for (const name of ["host", "hostname"])
    deepEqual(await diff(NEW_OUTPUTS, news, { ignoreChanges: [name] }), {});
});

test("ignoreChanges holds across a rename inside a map, and spares a key that only has the old name", async () => {
  const zones = attr.list(attr.map(attr.object({ protocol: attr.string() })));
  const { diff } = await start({ zones }, { upgrades: [rename("zones.*.proto", "protocol")] });
  const holding = (protocol) => ({ zones: [{ east: { protocol }, protocol: { protocol } }], ...at(1) });
  const changed = async (path) =>
    Object.keys(await diff(holding("tcp"), holding("udp"), { ignoreChanges: [path] }));
  deepEqual(await changed("zones[0].east.proto"), ["zones[0].protocol.protocol"]);
  deepEqual(await changed("zones[*].east.proto"), ["zones[0].protocol.protocol"]);
  deepEqual(await changed("zones[*].*.proto"), []);
  equal((await changed("zones[0].proto")).length, 2);
});

test("a rename onto a name that the old state also has gives the renamed value", async () => {
  const seen = [];
  const { call } = await start(
    { name: attr.string() },
    { upgrades: [rename("title", "name")], delete: (_id, state) => seen.push(state) },
  );
  const olds = { title: "wanted", name: "of the old attribute" };
  await call("Delete", { olds });
  deepEqual(seen, [{ name: "wanted" }]);
  const { inputs } = await call("Read", { olds, inputs: { ...olds, __defaults: ["name"] } });
  deepEqual(inputs, { name: "wanted", __defaults: [], ...at(1) });
});

test("a stored value that a step cannot convert stops the deployment, unless it is converted already", async () => {
  const merge = rewrite({ host: attr.string(), port: attr.int32() }, ({ host, port }) => ({
    address: `${host}:${port}`,
  }));
  const merged = await start({ address: attr.string(replacing) }, { upgrades: [merge] });
  const news = { address: "h:80", ...at(1) };
  await rejects(
    merged.diff({ host: "h", port: "80" }, news),
    /cannot convert the stored port: expected a whole number/,
  );

  const steps = [retype("port", attr.int32(), String), rename("port", "ports")];
  const { diff } = await start({ ports: attr.string(replacing) }, { upgrades: steps });
  await rejects(diff({ port: true }, { ports: "80", ...at(2) }), /cannot convert the stored port/);
  deepEqual(await diff({ port: "80" }, { ports: "80", ...at(2) }), { port: "delete", ports: "add" });
});

test("ignoreChanges on a rewritten name holds for what is made of it, and for nothing else", async () => {
  const now = {
    host: attr.string({ required: true }),
    port: attr.string(),
    owner: attr.string(),
    note: attr.string(),
  };
  const stored = { host: "h", port: "80", owner: "ADA", note: "a", ...at(2) };
  const edited = { host: "i", port: "81", owner: "BOB", note: "b", ...at(2) };
  const split = (address) => ({ server: address.split(":")[0], port: address.split(":")[1] });
  const from = { address: attr.string(), user: attr.string() };
  const { call, diff } = await start(now, {
    upgrades: [
      rewrite(from, (old) => ({ ...split(old.address), owner: old.user.toUpperCase() })),
      rename("server", "host"),
    ],
  });
  deepEqual(await diff(stored, edited, { ignoreChanges: ["address"] }), { owner: "update", note: "update" });
  // The engine has dropped `address`, since the stored inputs lack it.
  equal((await call("Check", { olds: stored, news: {} })).inputs.host, "h");

  const byUrl = ({ address }) => ({ host: new URL(address).hostname, port: new URL(address).port });
  const ignoring = async (convert) => {
    const served = await start(now, {
      upgrades: [rewrite({ address: attr.string() }, convert), rename("x", "note")],
    });
    return served.diff(stored, edited, { ignoreChanges: ["address"] });
  };
  deepEqual(await ignoring(byUrl), { owner: "update", note: "update" });
  await rejects(
    ignoring((old) => byUrl(old)),
    /ignoreChanges has address, but/,
  );
});

test("newer state is refused in every call, and the bridge's version is not ours", async () => {
  const { call, diff } = await start(
    { size: attr.int32() },
    { read: refuse, update: refuse, delete: refuse },
  );
  const olds = { size: 1, ...at(2) };
  for (const name of ["Check", "Diff", "Update", "Read", "Delete"]) {
    await rejects(
      call(name, { olds, news: {}, inputs: {} }),
      /newer version.*state version is 2, and p 1\.0\.0 reads up to 0/,
    );
  }
  deepEqual(await diff({ size: 1, __meta: '{"schema_version":"2"}' }, { size: 1 }), {});
});

test("an upgrade that fails, or gives what does not fit, stops the deployment", async () => {
  for (const [convert, message] of [
    [() => JSON.parse("{"), /the upgrade from state version 0 failed: .*JSON/],
    [() => ({ port: 80 }), /gave a wrong value: port: expected a string, got a number/],
    [() => ({ prot: "80" }), /gave a wrong value: prot: no such attribute \(did you mean "port"\?\)/],
    [async () => ({ port: "80" }), /must return an object, and no promise/],
  ]) {
    const { diff } = await start(
      { port: attr.string() },
      { upgrades: [rewrite({ old: attr.int32() }, convert)] },
    );
    await rejects(diff({ old: 80 }, {}), message);
  }
});

test("with no step, a stored value that no longer fits is never lost, and replaces nothing", async () => {
  const refusal = (name) => new RegExp(`: the stored ${name} does not fit .*expected a string, got a number`);
  const now = {
    port: attr.string(),
    zone: attr.string(replacing),
    key: output(),
    tags: attr.map(attr.string()),
  };
  const { call, diff } = await start(now, {
    read: (_id, prior) => ({ ...prior, port: "80" }),
    delete: refuse,
  });
  await rejects(diff({ zone: 1 }, { zone: "1" }), refusal("zone"));
  await rejects(diff({ port: 80 }, {}), refusal("port"));
  await rejects(diff({ tags: secret({ hunter2: 1 }) }, { tags: {} }), refusal("tags"));
  for (const name of ["Diff", "Update", "Read", "Delete"])
    await rejects(call(name, { olds: { key: 1234 }, news: { port: "81" }, inputs: {} }), refusal("key"));

  // The program or the service gives these again, and an attribute that is gone has no type to fit.
  deepEqual(await diff({ port: 80, gone: 1 }, { port: "80" }), { port: "add" });
  deepEqual((await call("Read", { olds: { port: 80 }, inputs: {} })).state, { port: "80" });
});

test("a setting that is gone, or no longer fits, neither hides nor causes a provider's replacement", async () => {
  const config = { region: attr.string(replacing), shard: attr.int32(replacing) };
  const { call } = await start({}, {}, { config });
  const olds = { region: "a", shard: "one", gone: "x" };
  const replaces = async (region) =>
    (await call("DiffConfig", { olds, news: { region, shard: "1" } })).replaces;
  deepEqual([await replaces("a"), await replaces("b")], [[], ["region"]]);
});

test("in a dynamic provider, whose host opens every secret, what a step makes is secret and stays so", async () => {
  const Thing = {
    attributes: { password: attr.string(), url: output(), size: attr.int32() },
    upgrades: [rewrite({ pass: attr.string() }, ({ pass }) => ({ password: pass, url: `db://${pass}` }))],
    create: refuse,
    update: () => ({}),
  };
  const thing = dynamicProvider(
    defineProvider({ name: "p", version: "2.0.0", resources: { Thing } }),
    "Thing",
  );
  const opened = (values) =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key, value?.value ?? value]));
  const secretsOf = ({ password, url }) => [password, url];
  const expected = [secret("hunter2"), secret("db://hunter2")];

  let state = { pass: "hunter2", size: 1 };
  for (const size of [1, 2]) {
    const { inputs } = await thing.check({ pass: "hunter2", size: 1 }, { pass: "hunter2", size });
    deepEqual([inputs.password, inputs.size], [expected[0], size]);
    ({ outs: state } = await thing.update("1", opened(state), opened(inputs)));
    deepEqual([...secretsOf(state), state.size], [...expected, size]);
    equal((await thing.diff("1", opened(state), opened(inputs))).changes, false);
  }
  deepEqual(secretsOf((await thing.read("1", opened(state))).props), expected);
});

test("in a dynamic provider, `secretFrom` holds whenever its source is set", async () => {
  const Thing = {
    attributes: { password: attr.string(), url: output({ secretFrom: ["password"] }) },
    create: ({ password = "" }) => ({ id: "1", url: `db://${password}` }),
  };
  const thing = dynamicProvider(
    defineProvider({ name: "p", version: "1.0.0", resources: { Thing } }),
    "Thing",
  );
  deepEqual((await thing.create({ password: "hunter2" })).outs.url, secret("db://hunter2"));
  equal((await thing.create({})).outs.url, "db://");
});

const providerWith = (steps) =>
  defineProvider({
    name: "p",
    version: "1.0.0",
    resources: { Thing: { attributes, upgrades: steps, create: refuse } },
  });

test("a step that leads nowhere is refused by its place", () => {
  throws(
    () => providerWith([rename("a", "hots")]),
    /upgrades\[0]: "hots": no such attribute \(did you mean "host"\?\)/,
  );
  throws(() => providerWith([retype("rules.proto", attr.int32(), String)]), /upgrades\[0]: "proto": no such/);
  throws(() => providerWith([() => {}]), /upgrades\[0]: expected a step/);
  providerWith([
    rename("filters.proto", "protocol"),
    rename("filters", "rules"),
    rename("a", "b"),
    rewrite({ b: attr.string() }, () => ({})),
  ]);
});

test("the schema file records the steps and the state version", () => {
  const schema = schemaOf(providerWith(upgrades.slice(1, 4)));
  deepEqual(schema.resources["p:index:Thing"].upgrades, [
    { rename: "hostname", to: "host" },
    { convert: ["port"] },
    { rename: "rules.proto", to: "protocol" },
  ]);
  equal(schema.pulumi.types["p:index:Thing"].schemaVersion, 3);
});

test.run();
