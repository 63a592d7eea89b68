// The bridged test provider, which can print its own true schema.

import { deepEqual, equal, match } from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { temporaryFolder } from "../../support/places.mjs";
import { attributesOf, defaultsIn } from "../../support/schemas.mjs";
import { exported } from "../../support/stacks.mjs";
import { acmeSchema, installAcme, schemaFile } from "../support/acme.mjs";
import { isolate } from "../support/sandbox.mjs";
import { destale, probe } from "./programs.mjs";

isolate();

const home = (process.env.PULUMI_HOME = temporaryFolder());
const [first] = [1, 2].map((major) => installAcme(home, major));
const upgrade = (await probe([first, "acme@2.0.0"])).schema;

function expectNothingWrong(probed, truth) {
  deepEqual(Object.keys(probed.resources), Object.keys(truth.resources).sort());
  deepEqual([probed.provider, probed.version, probed.complete], [truth.provider, truth.version, true]);
  const [found, real] = [probed, truth].map(attributesOf);
  const live = [...found].filter(([, { removed }]) => !removed).map(([name]) => name);
  deepEqual(live.sort(), [...real.keys()].sort());
  for (const [name, expected] of real) {
    const attribute = found.get(name);
    for (const flag of ["required", "computed", "forceNew", "sensitive", "deprecated", "bridgeDefault"]) {
      equal(Boolean(attribute[flag]), Boolean(expected[flag]), `${name} ${flag}`);
    }
    deepEqual([attribute.type, attribute.maxItems], [expected.type, expected.maxItems], name);
    // A function that reads the environment shows as the value that it gives in an empty one.
    const truthful = name === "acme_topic.region" ? { value: "north" } : (expected.default ?? "none");
    const mayBeUnknown = truthful === "none" || expected.deprecated;
    if (!mayBeUnknown || attribute.default !== "unknown")
      deepEqual(attribute.default ?? "none", truthful, name);
  }
}

test("no attribute is wrong, and every live default is found", async () => {
  expectNothingWrong(upgrade, acmeSchema(2));
  for (const major of [1, 2]) expectNothingWrong((await probe([`acme@${major}`])).schema, acmeSchema(major));
});

test("every change between the versions is found", () => {
  const expected = {
    "acme_address.sku": '"basic" -> "standard"',
    "acme_bucket.tier": '"basic" -> "standard"',
    "acme_cache.auth_token_update_strategy": '"ROTATE" -> none',
    "acme_disk.zone": '"a" -> none',
    "acme_firewall.rule.auth_token_update_strategy": '"ROTATE" -> none',
    "acme_gateway.backend.auth_token_update_strategy": '"ROTATE" -> none',
    "acme_queue.encoding": '"utf8" -> unknown',
    "acme_queue.legacy_mode": '"classic" -> removed',
    "acme_router.route.auth_token_update_strategy": '"ROTATE" -> none',
    "acme_volume.zone": '"a" -> none',
  };
  deepEqual(defaultsIn(upgrade, expected), expected);
  equal([...attributesOf(upgrade).values()].filter((each) => each.formerDefaults.length > 0).length, 10);
});

test("last release's schema file serves as well as its plugin", async () => {
  const known = schemaFile((await probe([first])).schema);
  deepEqual((await probe([known, "acme@2.0.0"])).schema, upgrade);
});

test("the plugin's own types are recorded, in Pulumi's names and shapes", () => {
  const { exhaustive, types } = upgrade.pulumi;
  equal(exhaustive, true);
  deepEqual(Object.keys(types).sort(), [...Object.keys(upgrade.resources), "pulumi:providers:acme"]);
  const { inputs, objects } = types["acme:index/firewall:Firewall"];
  equal(objects[inputs.rules.list.object].authTokenUpdateStrategy, "string");
  equal(types["acme:index/cache:Cache"].inputs.port, "number");
  deepEqual(
    ["cache:Cache", "queue:Queue"].map((name) => types[`acme:index/${name}`].schemaVersion),
    [1, 0],
  );
  equal(types["acme:index/queue:Queue"].inputs.legacyMode, undefined);
});

const CACHE = "acme:index/cache:Cache";
const stored = {
  authTokenUpdateStrategy: "ROTATE",
  description: "Managed by Pulumi",
  name: "db-1a2b3c4",
  port: 6379,
  tls: false,
};
const cache = {
  urn: `urn:pulumi:dev::shop::${CACHE}::db`,
  type: CACHE,
  inputs: { __defaults: Object.keys(stored), ...stored },
};

async function scan(...flags) {
  const state = join(temporaryFolder(), "state.json");
  writeFileSync(state, exported([cache]));
  const { status, stdout, stderr } = await destale(["scan", state, "--json", ...flags]);
  equal(status, 0, stderr);
  return JSON.parse(stdout).stacks[0].findings.map(({ verdict, path }) => `${verdict} ${path}`);
}

test("a scan with the probed schema finds the stale key, and no other", async () => {
  deepEqual(await scan("--schema", schemaFile(upgrade)), ["strip authTokenUpdateStrategy"]);
});

test("--verify keeps what a wrong schema would strip", async () => {
  const wrong = acmeSchema(2);
  delete wrong.resources[CACHE].attributes.port.default;
  const flags = ["--schema", schemaFile(wrong)];
  deepEqual(await scan(...flags), ["strip authTokenUpdateStrategy", "strip port"]);
  deepEqual(await scan(...flags, "--verify"), ["strip authTokenUpdateStrategy", "keep port"]);
});

/** Scans with --verify, by a schema of this version that has lost every default, and changed that of `tls`. */
async function verified(version, resource, ...flags) {
  const wrong = { ...acmeSchema(2), version };
  const { attributes } = wrong.resources[CACHE];
  for (const name of Object.keys(attributes))
    attributes[name] = { type: attributes[name].type, optional: true };
  attributes.absent = { type: "string", optional: true };
  attributes.tls = { type: "bool", optional: true, default: { value: true }, formerDefaults: [false] };
  const state = join(temporaryFolder(), "state.json");
  writeFileSync(state, exported([resource]));
  return destale(["scan", state, "--json", "--verify", "--schema", schemaFile(wrong), ...flags]);
}

test("--verify refuses each strip that the target version would supply again, or cannot speak for", async () => {
  const inputs = { ...stored, __defaults: [...Object.keys(stored), "absent"], absent: null };
  for (const [version, plugin, alsoSupplied] of [
    ["2.5.0", "2.0.0", []],
    ["1.0.0", "1.0.0", ["authTokenUpdateStrategy"]],
  ]) {
    const { stdout, stderr } = await verified(version, { ...cache, inputs }, "--adopt-changed");
    const [{ findings }] = JSON.parse(stdout).stacks;
    const pathsOf = (test) => findings.filter(test).map(({ path }) => path);
    deepEqual(
      pathsOf((each) => each.stillSupplied),
      [...alsoSupplied, "description", "port"],
    );
    deepEqual(
      pathsOf((each) => each.unverified),
      ["absent"],
    );
    deepEqual(
      pathsOf((each) => each.reason === "changed" && each.verdict === "strip"),
      ["tls"],
    );
    match(stderr, new RegExp(`verifying with the plugin acme ${plugin}`));
  }
});

test("a missing plugin is an error, not a pass", async () => {
  const { status, stderr } = await verified("3.0.0", cache);
  match(stderr, /no plugin acme@3, only 1\.0\.0, 2\.0\.0/);
  equal(status, 1);
});

test.run();
