// The largest message that Pulumi allows, through the proxy. It takes too much memory for `npm test`.

import { deepStrictEqual, equal, ok } from "node:assert/strict";
import { test } from "uvu";
import { guardProvider } from "../../../dist/exec/proxy.js";
import { Tally } from "../../../dist/exec/tally.js";
import { RpcClient } from "../../../dist/plugins/grpc/client.js";
import { MAX_MESSAGE_BYTES } from "../../../dist/plugins/grpc/options.js";
import { bytes, message } from "../../../dist/pulumi/protocol/messages.js";
import { method } from "../../../dist/pulumi/protocol/method.js";
import { PROVIDER } from "../../../dist/pulumi/protocol/provider.js";
import { handle, serve } from "../../../dist/plugins/grpc/server.js";
import { struct } from "../../../dist/pulumi/protocol/struct.js";

const change = message({ olds: [3, bytes], news: [4, struct] });
const olds = Buffer.alloc(MAX_MESSAGE_BYTES - 100, "0123456789abcdefg");
const news = { __defaults: ["stale"], stale: 1 };

for (const [name, expected] of [
  ["Update", { __defaults: [] }],
  ["Create", news],
]) {
  test(`400 MB go to ${name} and come back`, async () => {
    const Echo = method(PROVIDER + name, change, change);
    const provider = await serve([handle(Echo, (request) => request)]);
    const tally = new Tally();
    const proxy = await guardProvider(provider.port, tally, { judge: () => ["stale"] });
    const engine = new RpcClient({ port: proxy.port });
    try {
      const back = await engine.call(Echo, { olds, news });
      deepStrictEqual(back.news, expected);
      ok(back.olds.equals(olds));
      equal(tally.unread, 0);
    } finally {
      engine.close();
      proxy.close();
      await provider.close();
    }
  });
}

test.run();
