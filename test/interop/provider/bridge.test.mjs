// Check, in the bridge's mode, against the Check of a provider on the real bridge.

import { deepEqual, ok } from "node:assert/strict";
import { createCheck } from "destale/provider";
import { test } from "uvu";
import { launchPlugin } from "../../../dist/plugins/launch.js";
import { Check } from "../../../dist/pulumi/protocol/provider.js";
import { ACME, acmeSchema } from "../support/acme.mjs";
import { isolate } from "../support/sandbox.mjs";

isolate();

const PROGRAMS = [
  ["Cache", {}],
  ["Cache", { port: 1, tls: false }],
  ["Queue", {}],
  ["Topic", {}],
  ["Topic", { retentionPolicy: "forever" }],
  ["Gateway", { backend: { port: 1 } }],
  ["Router", { routes: [{ port: 1 }, { port: 2, weight: 0 }] }],
  ["Firewall", { rules: [{ port: 1 }, { port: 2, protocol: "udp" }] }],
  ["Volume", {}],
  ["Disk", {}],
  ["Bucket", {}],
];

test("both versions give the bridge's inputs for what version 1 stored", async () => {
  const start = (major) => launchPlugin(ACME[major], [], { env: process.env });
  const plugins = { 1: await start(1), 2: await start(2) };
  try {
    for (const [name, news] of PROGRAMS) {
      const type = Object.keys(acmeSchema(1).resources).find((token) => token.endsWith(`:${name}`));
      const urn = `urn:pulumi:dev::shop::${type}::x`;
      const { inputs: olds } = await plugins[1].client.call(Check, { urn, olds: {}, news });
      ok(olds.__defaults.includes("name"));
      for (const major of [1, 2]) {
        const check = createCheck(acmeSchema(major), { recordSchemaDefaults: true });
        // A file cannot make an auto-name or call a function, so even a fresh resource has those stored.
        const kept = Object.entries(olds).filter(
          ([key]) => ["name", "region"].includes(key) || olds[key] === "Managed by Pulumi",
        );
        for (const stored of [olds, Object.fromEntries(kept)]) {
          const theirs = await plugins[major].client.call(Check, { urn, olds: stored, news });
          deepEqual((await check(urn, stored, news)).inputs, theirs.inputs, `${name} on ${major}`);
        }
      }
    }
  } finally {
    await Promise.all(Object.values(plugins).map((plugin) => plugin.stop()));
  }
});

test.run();
