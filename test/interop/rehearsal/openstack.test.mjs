// A real provider that no built-in settings cover, rehearsed unconfigured.

import { deepStrictEqual } from "node:assert/strict";
import { test } from "uvu";
import { goProgram } from "../support/go.mjs";
import { isolate } from "../support/sandbox.mjs";
import { Engine, outcomesOf, rehomed } from "./engine.mjs";
import { installPlugin } from "./plugins.mjs";

const PROGRAM = goProgram("openstack");
isolate();

const TARGET = {
  name: "openstack",
  version: "5.0.0",
  settings: { authUrl: "https://keystone.invalid/v3", userName: "nobody", password: "made-up" },
};

/** `defaults` are those that an earlier version filled in, and `computed` its outputs beyond the inputs. */
function resource(type, inputs, defaults = {}, computed = {}) {
  const values = { name: "shop-1a2b3c4", ...defaults };
  return {
    type: `openstack:index:openstack_${type}`,
    id: "0b9c1d2e",
    inputs: { __defaults: Object.keys(values), ...values, ...inputs },
    outputs: { id: "0b9c1d2e", region: "one", ...values, ...inputs, ...computed },
  };
}

const SUBNET = { networkId: "n1", cidr: "10.0.0.0/24" };
const SUBNET_DEFAULTS = { enableDhcp: true, ipVersion: 4, noGateway: false };
const SUBNET_OUTPUTS = { allTags: [], allocationPools: [], dnsNameservers: [], serviceTypes: [], tags: [] };

const CASES = [
  ["same", resource("compute_keypair_v2", { publicKey: "ssh-ed25519 AAAA" })],
  ["same", resource("networking_subnet_v2", SUBNET, SUBNET_DEFAULTS, SUBNET_OUTPUTS)],
  // The version that wrote these lacked an attribute that has a default now.
  ["update", resource("networking_subnet_v2", SUBNET, { ipVersion: 4, noGateway: false }, SUBNET_OUTPUTS)],
  [
    "replace",
    resource("networking_subnet_v2", SUBNET, { enableDhcp: true, noGateway: false }, SUBNET_OUTPUTS),
  ],
  // Version 3 dropped this input, and the next type.
  ["error", resource("blockstorage_volume_v3", { size: 1, multiattach: true })],
  ["error", resource("compute_secgroup_v2", { description: "web" })],
];

test("each outcome on the OpenStack provider is a real preview's", async () => {
  const engine = await new Engine().open();
  installPlugin(engine.home, TARGET.name, TARGET.version, PROGRAM);
  const { stored, declared } = rehomed(
    CASES.map(([, each]) => each),
    TARGET,
  );
  engine.store(stored);
  const { report } = await engine.json("rehearse", engine.checkpoint, "--to", "openstack@5");
  const rehearsed = outcomesOf(
    report.stacks[0],
    declared.map(({ name }) => name),
    (each) => each.stored,
  );
  deepStrictEqual(await engine.outcomes(declared, TARGET), rehearsed);
  deepStrictEqual(
    Object.values(rehearsed),
    CASES.map(([outcome]) => outcome),
  );
});

test.run();
