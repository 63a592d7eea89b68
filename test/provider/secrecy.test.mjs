import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { attr, block, defineFunction, PartialFailure, UNKNOWN } from "destale/provider";
import { test } from "uvu";
import { seeded } from "../support/random.mjs";
import { secret } from "../support/wire.mjs";
import { output, start } from "./served.mjs";

const [SIGNATURE] = Object.keys(secret(0)).filter((key) => key !== "value");

/** The single values that are, or are not, inside a secret. */
function leaves(wire, wanted, inSecret = false) {
  if (wire?.[SIGNATURE]) return leaves(wire.value, wanted, true);
  if (typeof wire !== "object" || wire === null) return inSecret === wanted ? [wire] : [];
  return Object.values(wire).flatMap((each) => leaves(each, wanted, inSecret));
}

function randomAttribute(random, depth) {
  const members = () =>
    Object.fromEntries(random.list(1, 3, (at) => [`m${at}`, randomAttribute(random, depth - 1)]));
  const options = random.chance(0.3) ? { optional: true, computed: true } : {};
  const leaf = () => random.pick([attr.string, attr.int32, attr.dynamic])(options);
  if (depth === 0) return leaf();
  const collection = random.pick([attr.list, attr.set, attr.map]);
  return random.pick([
    leaf,
    () => collection(attr.string(), options),
    () => collection(attr.object(members()), options),
    () => random.pick([block.list, block.set, block.single])(members()),
  ])();
}

/** No two single values are alike, so each can be followed. */
function randomValue(random, { kind, element, attributes }, counter) {
  const inner = (attribute) => randomValue(random, attribute, counter);
  const make = {
    string: () => `text-${counter.next++}`,
    int32: () => counter.next++,
    dynamic: () => random.list(1, 3, () => inner(attr.string())),
    list: () => random.list(1, 4, () => inner(element)),
    map: () => Object.fromEntries(random.list(1, 3, (at) => [`k${at}`, inner(element)])),
    object: () =>
      Object.fromEntries(
        Object.entries(attributes)
          .filter(() => random.chance(0.85))
          .map(([name, each]) => [name, inner(each)]),
      ),
  };
  const value = (make[kind] ?? make.list)();
  return random.chance(0.15) ? secret(value) : value;
}

/** Shuffles every list, set and map, and now and then adds an element of its own. */
function reordered(random, { kind, element, attributes }, value, counter) {
  if (kind === "dynamic") return Array.isArray(value) ? random.shuffled(value) : value;
  const inner = (attribute, each) => reordered(random, attribute, each, counter);
  if (attributes)
    return Object.fromEntries(
      Object.entries(value).map(([name, each]) => [name, inner(attributes[name], each)]),
    );
  if (!element) return value;
  const own = random.chance(0.3)
    ? [randomValue({ ...random, chance: (share) => share > 0.5 }, element, counter)]
    : [];
  const elements = random.shuffled([...Object.values(value).map((each) => inner(element, each)), ...own]);
  return kind === "map" ? Object.fromEntries(elements.map((each, at) => [`k${at}`, each])) : elements;
}

test("no secret comes back unmarked, however the service reorders its values", async () => {
  const counts = { secrets: 0, open: 0, stillOpen: 0 };
  for (let seed = 1; seed <= 40; seed++) {
    const random = seeded(seed);
    const counter = { next: 1000 };
    const root = attr.object({ a: randomAttribute(random, 3), b: randomAttribute(random, 2) });
    let cloud;
    const store = (value) => (cloud = reordered(random, root, value, counter));
    const { call } = await start(root.attributes, {
      create: (planned) => ({ id: "1", ...store(planned) }),
      update: (_id, planned) => store(planned),
      read: () => store(cloud),
    });
    const inputs = () => ({
      a: randomValue(random, root.attributes.a, counter),
      b: randomValue(random, root.attributes.b, counter),
    });
    for (let round = 0; round < 4; round++) {
      const given = new Set();
      const checked = async (name, request, news) => {
        for (const each of leaves(news, true)) given.add(each);
        const { state } = await call(name, request);
        const open = leaves(state, false);
        deepEqual(
          open.filter((each) => given.has(each)),
          [],
          `seed ${seed}, round ${round}, ${name}`,
        );
        counts.secrets += leaves(state, true).filter((each) => given.has(each)).length;
        counts.open += leaves(news, false).length;
        counts.stillOpen += leaves(news, false).filter((each) => open.includes(each)).length;
        return state;
      };
      const [first, second] = [inputs(), inputs()];
      const created = await checked("Create", { news: first }, first);
      const read = await checked("Read", { olds: created, inputs: first }, first);
      const updated = await checked("Update", { olds: read, oldInputs: first, news: second }, second);
      await checked("Read", { olds: updated, inputs: second }, second);
    }
  }
  // The property would also hold if nothing came back, or if everything came back secret.
  ok(counts.secrets > 2000 && counts.stillOpen > counts.open / 2, JSON.stringify(counts));
});

const users = block.list({ login: attr.string(), password: attr.string(), admin: attr.bool() });

test("only the moved secret is marked, and a secret flag follows its element", async () => {
  const read = (_id, prior) => ({ users: [{ login: "root", password: "p", admin: true }, ...prior.users] });
  const { call } = await start({ users }, { read });
  const inputs = { users: [{ login: "app", password: secret("hunter2"), admin: secret(true) }] };
  const { state } = await call("Read", { olds: inputs, inputs });
  deepEqual(state.users, [{ login: "root", password: "p", admin: true }, ...inputs.users]);
});

test("a second value that becomes secret is hidden in the state too", async () => {
  const { call, diff } = await start({ users }, { update: () => Promise.reject(new Error("ran")) });
  const olds = { users: [{ password: secret("a") }, { password: "b" }] };
  const news = { users: [{ password: secret("a") }, { password: secret("b") }] };
  deepEqual(await diff(olds, news), { users: "update" });
  deepEqual((await call("Update", { olds, news })).state, news);
  deepEqual(await diff(news, news), {});
});

test("secretFrom makes an output secret exactly when its source is, along a chain and in a preview", async () => {
  const attributes = {
    link: output({ secretFrom: ["dsn"] }),
    dsn: output({ secretFrom: ["password"] }),
    password: attr.string(),
  };
  const { call } = await start(attributes, { create: () => ({ id: "1", dsn: "d", link: "l" }) });
  const stateOf = async (password, preview) => (await call("Create", { news: { password }, preview })).state;
  deepEqual(await stateOf("p"), { password: "p", dsn: "d", link: "l" });
  deepEqual(await stateOf(secret("p")), { password: secret("p"), dsn: secret("d"), link: secret("l") });
  deepEqual((await stateOf(secret("p"), true)).link, secret(UNKNOWN));
});

test("a secret is followed into another attribute, an error, a warning and a function's result", async () => {
  const attributes = { pin: attr.string({ writeOnly: true }), echo: output() };
  const getEcho = defineFunction({ attributes, invoke: ({ pin }) => ({ echo: pin }) });
  const { call, warnings } = await start(
    attributes,
    {
      create: (_planned, { inputs, client, warn }) => (
        warn(`key ${client.key}`),
        { id: inputs.pin, echo: inputs.pin }
      ),
      update(_id, _planned, _prior, { inputs }) {
        throw new PartialFailure("refused", {}, { cause: new Error(`bad pin ${inputs.pin}`) });
      },
    },
    { config: { key: attr.string({ sensitive: true }) }, functions: { getEcho } },
  );
  await call("Configure", { args: { key: "hunter3" } });
  const news = { pin: "hunter2" };
  deepEqual((await call("Create", { news })).state, { echo: secret("hunter2") });
  equal(warnings[0], "key [secret]");
  match(warnings[1], /the ID is a secret/);
  await rejects(call("Update", { olds: {}, news }), { message: "refused: bad pin [secret]" });
  deepEqual((await call("Invoke", { token: "p:index:getEcho", args: news })).result, {
    echo: secret("hunter2"),
  });
});

test.run();
