import { deepStrictEqual, equal, ok, throws } from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { judgesOf } from "../../dist/exec/schemas.js";
import { Stripper } from "../../dist/exec/stripper.js";
import { Tally } from "../../dist/exec/tally.js";
import { frame, unframe } from "../../dist/exec/relay/bodies.js";
import { message, string } from "../../dist/pulumi/protocol/messages.js";
import { Check } from "../../dist/pulumi/protocol/provider.js";
import { RpcCode, RpcError } from "../../dist/plugins/grpc/status.js";
import { struct } from "../../dist/pulumi/protocol/struct.js";
import { mockCheck } from "../support/mock-check.mjs";
import { SHARED_DATA, testWithSharedData } from "../support/places.mjs";
import { secret, UNKNOWN } from "../support/wire.mjs";

const TYPE = "acme:index/cache:Cache";
const URN = `urn:pulumi:dev::shop::${TYPE}::db`;
const request = message({ urn: [2, string], olds: [3, struct], news: [4, struct], future: [999, string] });

const fields = { live: { type: "int", default: { value: 1 } }, stale: { type: "int" } };
const attributes = { ...fields, rule: { type: "list", attributes: fields } };
const schemaOf = (version) => ({
  format: 1,
  provider: "acme",
  version,
  complete: true,
  resources: { [TYPE]: { attributes } },
});
const fitted = (schema, version) => judgesOf([{ schema }])[0].fitTo({ name: "acme", version });
const [exact, approximate] = ["2.0.0", "2.1.0"].map((version) => fitted(schemaOf("2.0.0"), version));

const block = (more) => ({ __defaults: ["live", "stale"], live: 1, stale: 2, ...more });
const clean = (more) => ({ __defaults: ["live"], live: 1, ...more });
const bodyOf = (news, urn = URN) => frame(request.encode({ urn, olds: block(), news, future: "kept" }));
const newsOf = (body) => request.decode(unframe(body)).news;

function showCheck(stripper, inputs, urn = URN) {
  stripper.checked(frame(Check.request.encode({ urn })), frame(Check.response.encode({ inputs })));
}

const NEVER = { call: () => Promise.reject(new Error("Check must not be asked")) };

for (const [route, create] of [
  ["a schema", (tally) => new Stripper(NEVER, tally, exact)],
  ["Check", (tally) => new Stripper(mockCheck({ live: 1 }), tally)],
]) {
  test(`by ${route}: the new inputs lose their stale keys, and every other byte stays`, async () => {
    const tally = new Tally();
    const stripper = create(tally);
    const odd = JSON.parse('{"__proto__":"x"}');
    const body = bodyOf(block({ ...odd, rules: secret([block(), { __defaults: ["stale", 7], stale: 2 }]) }));
    const expected = bodyOf(clean({ ...odd, rules: secret([clean(), { __defaults: [7] }]) }));
    for (const method of ["Diff", "Update"]) deepStrictEqual(await stripper.rewrite(method, body), expected);
    deepStrictEqual(
      [...tally.strips.values()].map(({ attribute }) => attribute),
      ["stale", "rules.stale", "rules.stale"],
    );
  });

  test(`by ${route}: a request with nothing stale is the very same bytes`, async () => {
    for (const body of [bodyOf(clean()), frame(request.encode({ urn: URN }))]) {
      equal(await create(new Tally()).rewrite("Diff", body), body);
    }
  });

  test(`by ${route}: a key that any Check of this resource returned stays`, async () => {
    const stripper = create(new Tally());
    showCheck(stripper, { rules: [{}, block()] });
    showCheck(stripper, {});
    showCheck(stripper, block(), `${URN}-other`);
    const news = newsOf(await stripper.rewrite("Update", bodyOf(block({ rules: [block(), block()] }))));
    deepStrictEqual(news, clean({ rules: [block(), block()] }));
  });

  test(`by ${route}: what cannot be read passes, and is counted`, async () => {
    const tally = new Tally();
    const stripper = create(tally);
    const compressed = Buffer.concat([Buffer.from([1]), bodyOf(block()).subarray(1)]);
    const cut = frame(unframe(bodyOf(block())).subarray(0, -9));
    for (const body of [compressed, cut]) equal(await stripper.rewrite("Diff", body), body);
    // So does a resource whose Check cannot be read: nobody knows what that returned.
    stripper.checked(frame(Check.request.encode({ urn: URN })), compressed);
    deepStrictEqual(newsOf(await stripper.rewrite("Diff", bodyOf(block()))), block());
    equal(tally.unread, 3);
  });
}

test("a type that the schema lacks is put to Check", async () => {
  const stripper = new Stripper(mockCheck({ stale: 2 }), new Tally(), exact);
  const news = newsOf(await stripper.rewrite("Diff", bodyOf(block(), URN.replace("Cache", "Other"))));
  deepStrictEqual(news, { __defaults: ["stale"], stale: 2 });
});

test("before any Check, a Diff with unknowns needs the provider to agree with the schema", async () => {
  const body = bodyOf(block({ parent: UNKNOWN }));
  const news = async (defaults) =>
    newsOf(await new Stripper(mockCheck(defaults), new Tally(), exact).rewrite("Diff", body));
  deepStrictEqual(await news({ stale: 2 }), block({ parent: UNKNOWN }));
  deepStrictEqual(await news({}), clean({ parent: UNKNOWN }));
});

test("when Check fails, the request passes and the resource is named", async () => {
  const tally = new Tally();
  const failing = { call: () => Promise.reject(new RpcError(RpcCode.Unknown, "no")) };
  const body = bodyOf(block());
  equal(await new Stripper(failing, tally).rewrite("Diff", body), body);
  deepStrictEqual([...tally.unanswered], [URN]);
});

/** As the Plugin Framework's Check, which writes no list and cannot read one in a map. */
const FRAMEWORK = {
  call: async (_, { news }) => {
    if (JSON.stringify(news.keepers ?? {}).includes("__defaults"))
      throw new RpcError(RpcCode.Unknown, "encMap");
    return { inputs: news };
  },
};
const withMap = (keepers) => ({ __defaults: [], keepers: secret({ ...keepers, ami: "a" }) });

test("a list inside a map is hidden where a schema or Check shows that it is refused", async () => {
  const type = { inputs: {}, outputs: {}, builtOn: "framework" };
  const resources = { [TYPE]: { attributes: { keepers: { type: "map" } } } };
  const schema = { ...schemaOf("2.0.0"), resources, pulumi: { types: { [TYPE]: type } } };
  for (const [provider, version] of [[NEVER, "2.0.0"], [FRAMEWORK], [FRAMEWORK, "2.1.0"]]) {
    const tally = new Tally();
    const stripper = new Stripper(provider, tally, fitted(schema, version));
    deepStrictEqual(await stripper.rewrite("Diff", bodyOf(withMap({ __defaults: [] }))), bodyOf(withMap()));
    deepStrictEqual(
      [...tally.strips.values()].map(({ attribute }) => attribute),
      ["keepers.__defaults"],
    );
  }
});

test("a list inside a map stays where Check takes it, or gives no answer", async () => {
  const body = bodyOf(withMap({ __defaults: [] }));
  const onSdk = mockCheck({});
  const notBridged = { call: async (_, { news }) => ({ inputs: news }) };
  const failing = { call: () => Promise.reject(new RpcError(RpcCode.Unknown, "no")) };
  for (const provider of [onSdk, notBridged, failing]) {
    const stripper = new Stripper(provider, new Tally());
    for (let count = 0; count < 3; count++) equal(await stripper.rewrite("Diff", body), body);
  }
  equal(onSdk.requests.length, 1);
});

test("a schema covers only its own provider and major version, from its own release on", () => {
  const covered = (version, plugin) =>
    judgesOf([{ schema: schemaOf(version) }])[0].fitTo(plugin) !== undefined;
  const versions = [
    "1.9.0",
    "2.0.0",
    "2.3.0-rc.1",
    "2.3.0",
    "2.7.1-alpha",
    "2.14.0",
    "3.0.0",
    "20.0.0",
    undefined,
  ];
  const of = (version) => versions.filter((each) => covered(version, { name: "acme", version: each }));
  deepStrictEqual(of("2.3.0"), ["2.3.0", "2.7.1-alpha", "2.14.0"]);
  deepStrictEqual(of("v2.14.0"), ["2.14.0"]);
  deepStrictEqual(of("2"), versions.slice(1, 6));
  deepStrictEqual(of(undefined), versions);
  equal(covered("2.0.0", { name: "other", version: "2.0.0" }), false);
});

test("a schema of an earlier release does not strip a default that has come back", async () => {
  const body = bodyOf(block());
  const through = async (provider) =>
    newsOf(await new Stripper(provider, new Tally(), approximate).rewrite("Diff", body));
  deepStrictEqual(await through(mockCheck({ live: 1, stale: 2 })), block());
  deepStrictEqual(await through(mockCheck({ live: 1 })), clean());
  // A Plugin Framework resource's Check cannot tell, so there the schema decides.
  deepStrictEqual(await through({ call: async () => ({ inputs: {} }) }), clean());
  deepStrictEqual(
    await through({ call: () => Promise.reject(new RpcError(RpcCode.Unknown, "no")) }),
    block(),
  );
});

test("two schemas may not cover one version", () => {
  const given = (...versions) =>
    versions.map((version) => ({ schema: schemaOf(version), source: `${version}` }));
  equal(judgesOf(given("1.0.0", "2.0.0")).length, 2);
  throws(() => judgesOf(given("2.0.0", "2.1.0")), /2\.0\.0 and 2\.1\.0 cover the same version of "acme"/);
  throws(() => judgesOf(given("2.0.0", undefined)), /cover the same version/);
});

testWithSharedData(
  "in recorded deployments, a judge that calls everything stale changes no Diff after a Check",
  () => {
    let guarded = 0;
    const folder = join(SHARED_DATA, "grpc");
    for (const file of readdirSync(folder)) {
      const tally = new Tally();
      const stripper = new Stripper(NEVER, tally, {
        ...exact,
        judge: (_, inputs) => inputs.__defaults ?? [],
      });
      const checked = new Set();
      const lines = readFileSync(join(folder, file), "utf8").split("\n").filter(Boolean);
      for (const { method, request: sent, response } of lines.map((line) => JSON.parse(line))) {
        if (method.endsWith("/Check") && response) {
          showCheck(stripper, response.inputs, sent.urn);
          checked.add(sent.urn);
        } else if (
          method.endsWith("Provider/Diff") &&
          checked.has(sent.urn) &&
          sent.news.__defaults?.length
        ) {
          const body = frame(request.encode(sent));
          equal(stripper.rewrite("Diff", body), body, sent.urn);
          guarded++;
        }
      }
      equal(tally.unread, 0);
    }
    ok(guarded > 50, `${guarded}`);
  },
);

test.run();
