import { deepStrictEqual, equal, rejects, throws } from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createConnection, createServer } from "node:net";
import { join } from "node:path";
import { test } from "uvu";
import { RpcClient } from "../../dist/plugins/grpc/client.js";
import { bytes, message, string } from "../../dist/pulumi/protocol/messages.js";
import { method } from "../../dist/pulumi/protocol/method.js";
import { launchPlugin } from "../../dist/plugins/launch.js";
import { handle, serve } from "../../dist/plugins/grpc/server.js";
import { RpcCode, RpcError } from "../../dist/plugins/grpc/status.js";
import { temporaryFolder } from "../support/places.mjs";
import { until } from "../support/processes.mjs";

const NOT_FOUND = 5;
const note = message({ text: [1, string], data: [2, bytes] });
const Say = method("/test.Service/Say", note, note);

async function withServer(answer, body) {
  const server = await serve([handle(Say, answer)]);
  const client = new RpcClient({ port: server.port });
  try {
    await body(client, server);
  } finally {
    client.close();
    await server.close();
  }
}

const echo = (request) => request;

test("calls run side by side, large ones too", () =>
  withServer(echo, async (client) => {
    const sent = [0, 1, 30_000_000].map((size) => ({ text: `${size}`, data: Buffer.alloc(size, "xyz") }));
    deepStrictEqual(await Promise.all(sent.map((each) => client.call(Say, each))), sent);
  }));

test("a unix socket serves as well as a port", () =>
  withServer(echo, async (_, { port }) => {
    const path = join(temporaryFolder(), "socket");
    const relay = createServer((socket) => socket.pipe(createConnection(port, "127.0.0.1")).pipe(socket));
    await once(relay.listen(path), "listening");
    const client = new RpcClient({ path });
    equal((await client.call(Say, { text: "hi" })).text, "hi");
    client.close();
    relay.close();
  }));

test("an error keeps its status, its text and its details", () => {
  const sent = { status: NOT_FOUND, message: " 100% é\n𝄞 ", details: Buffer.from([0, 255]) };
  const answer = ({ text }) => {
    throw text ? new Error(text) : new RpcError(sent.status, sent.message, sent.details);
  };
  return withServer(answer, async (client) => {
    await rejects(client.call(Say, {}), sent);
    await rejects(client.call(Say, { text: "plain" }), { status: RpcCode.Unknown, message: "plain" });
    await rejects(client.call(Say, { text: "\n".repeat(100_000) }), { status: RpcCode.Unknown });
    await rejects(client.call({ ...Say, path: "/test.Service/Other" }, {}), {
      status: RpcCode.Unimplemented,
    });
    const cutShort = { ...Say, request: { encode: () => Buffer.from([10, 9]) } };
    await rejects(client.call(cutShort, {}), { status: RpcCode.InvalidArgument });
  });
});

const hang = () => new Promise(() => {});

test("a hang meets its deadline", () =>
  withServer(hang, (client) =>
    rejects(client.call(Say, {}, { timeoutMs: 20 }), { status: RpcCode.DeadlineExceeded }),
  ));

test("a peer that goes away, or was never there, is unavailable", async () => {
  const server = await serve([handle(Say, () => server.close().then(() => ({})))]);
  const client = new RpcClient({ port: server.port });
  await rejects(client.call(Say, {}), { status: RpcCode.Unavailable });
  const nobody = new RpcClient({ path: join(temporaryFolder(), "socket") });
  await rejects(nobody.call(Say, {}), { status: RpcCode.Unavailable, message: /ENOENT/ });
});

const launch = (script, options) => launchPlugin(process.execPath, ["-e", script], { env: {}, ...options });

test("a plugin's first line is its port, and however much follows does not block it", () =>
  withServer(echo, async (_, { port }) => {
    const file = join(temporaryFolder(), "pid");
    const plugin = await launch(`
      console.log("${port}");
      process.stdout.write("rest".repeat(1e6), () => fs.writeFileSync(${JSON.stringify(file)}, String(process.pid)));
      setInterval(() => {}, 1000);`);
    equal((await plugin.client.call(Say, { text: "hi" })).text, "hi");
    const pid = () => existsSync(file) && Number(readFileSync(file, "utf8"));
    await until(pid);
    await plugin.stop();
    throws(() => process.kill(pid(), 0), { code: "ESRCH" });
  }));

test("a time limit beyond the range of Node's timers does not end a start at once", () =>
  withServer(echo, async (_, { port }) => {
    const plugin = await launch(`console.log("${port}"); setInterval(() => {}, 1000)`, {
      timeoutMs: 2 ** 33,
    });
    await plugin.stop();
  }));

test("a program that is no plugin says why", async () => {
  await rejects(launch("process.exit(3)"), /it ended with status 3/);
  await rejects(launch("console.log('usage'); setInterval(() => {}, 1000)"), /it printed no port/);
  await rejects(launch("setInterval(() => {}, 1000)", { timeoutMs: 50 }), /it printed no port/);
  await rejects(launchPlugin(join(temporaryFolder(), "none"), [], { env: {} }), /no such file/);
});

test.run();
