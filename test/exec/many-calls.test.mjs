// A server built on node:http2 drops a connection after about 1,000 reset streams.

import { deepStrictEqual, equal, match } from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "uvu";
import { run } from "../interop/support/sandbox.mjs";
import { CLI, ROOT, temporaryFolder } from "../support/places.mjs";

const dist = (path) => `require(${JSON.stringify(join(ROOT, "dist", path))})`;

// Its Check never supplies a default, and its Diff names the inputs that it was shown.
const PROVIDER = `#!${process.execPath}
  const { handle, serve } = ${dist("plugins/grpc/server.js")};
  const { Check, Diff } = ${dist("pulumi/protocol/provider.js")};
  let checks = 0;
  serve([
    handle(Check, () => (checks++, { inputs: { __defaults: [] } })),
    handle(Diff, ({ news }) => ({ diffs: Object.keys(news), changes: checks })),
  ]).then(({ port }) => console.log(port));`;

const ENGINE = `
  const { launchPlugin } = ${dist("plugins/launch.js")};
  const { Diff } = ${dist("pulumi/protocol/provider.js")};
  const { env } = process;
  launchPlugin(env.PULUMI_HOME + "/plugins/resource-acme-v1.0.0/pulumi-resource-acme", [], { env }).then(async (plugin) => {
    const seen = { diffs: 0, checks: 0, stale: 0 };
    let next = 0;
    await Promise.all(Array.from({ length: 16 }, async () => {
      while (next < 3400) {
        const urn = "urn:pulumi:dev::shop::acme:index:Cache::" + next++;
        const { diffs, changes } = await plugin.client.call(Diff, { urn, news: { __defaults: ["stale"], stale: 1 } });
        seen.diffs++;
        seen.checks = Math.max(seen.checks, changes);
        seen.stale += diffs.includes("stale");
      }
    }));
    console.log(JSON.stringify(seen));
    await plugin.stop();
  });`;

test("over 10,000 calls to a Node provider under exec all succeed, whatever proxy the environment names", async () => {
  const home = temporaryFolder();
  const folder = join(home, "plugins/resource-acme-v1.0.0");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "pulumi-resource-acme"), PROVIDER, { mode: 0o755 });
  let proxied = 0;
  const proxy = createServer((socket) => (proxied++, socket.destroy()));
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${proxy.address().port}`;
  const env = {
    PATH: "/usr/bin:/bin",
    PULUMI_HOME: home,
    grpc_proxy: url,
    https_proxy: url,
    http_proxy: url,
  };
  const { stdout, stderr } = await run(
    process.execPath,
    [CLI, "exec", "--", process.execPath, "-e", ENGINE],
    { env },
  );
  match(stderr, /^destale: stripped 3,400 stale defaults from 3,400 resources\n/);
  deepStrictEqual(JSON.parse(stdout), { diffs: 3400, checks: 6800, stale: 0 });
  equal(proxied, 0);
});

test.run();
