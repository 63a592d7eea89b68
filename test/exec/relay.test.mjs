// The proxy between two peers built on nghttp2, which ends a connection at any breach of flow control.

import { deepStrictEqual, equal, ok, rejects } from "node:assert/strict";
import { once } from "node:events";
import { connect, constants, createServer } from "node:http2";
import { createConnection } from "node:net";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { test } from "uvu";
import { FrameReader } from "../../dist/exec/relay/frames.js";
import { MethodReader } from "../../dist/exec/relay/methods.js";
import { startProxy } from "../../dist/exec/proxy.js";
import { PROVIDER } from "../../dist/pulumi/protocol/provider.js";

const PASSIVE = { checked() {}, rewrite: (_, body) => body };

async function withProxy({ answer = echo, interceptor = PASSIVE, serverOptions, clientOptions }, body) {
  const server = createServer({ maxSessionMemory: 2000, ...serverOptions }).on(
    "stream",
    (stream, headers) => {
      answer(
        stream.on("error", () => {}),
        headers,
      );
    },
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const proxy = await startProxy(server.address().port, interceptor);
  const client = connect(`http://127.0.0.1:${proxy.port}`, { maxSessionMemory: 2000, ...clientOptions });
  const open = (name, headers) => client.request({ ":method": "POST", ":path": PROVIDER + name, ...headers });
  const call = (name, sent, headers) => buffer(open(name, headers).end(sent));
  try {
    await body({ client, open, call, proxy });
  } finally {
    client.destroy();
    proxy.close();
    server.close();
  }
}

function echo(stream) {
  stream.respond({ ":status": 200 });
  stream.pipe(stream);
}

test("a method that it has never heard of keeps its headers, its bytes and its trailers", () => {
  const trailers = {
    "grpc-status": "2",
    "grpc-message": "no%0Ago",
    "grpc-status-details-bin": "x".repeat(40_000),
  };
  const answer = (stream, headers) => {
    stream.respond(
      { ":status": 200, seen: `${headers[":path"]} ${headers.large.length}` },
      { waitForTrailers: true },
    );
    stream.on("wantTrailers", () => stream.sendTrailers(trailers)).pipe(stream);
  };
  return withProxy({ answer }, async ({ open }) => {
    const stream = open("Levitate", { large: "~".repeat(40_000) }).end(Buffer.from([0, 255, 1]));
    const [[headers], [last], body] = await Promise.all([
      once(stream, "response"),
      once(stream, "trailers"),
      buffer(stream),
    ]);
    equal(headers.seen, `${PROVIDER}Levitate 40000`);
    deepStrictEqual([...body], [0, 255, 1]);
    deepStrictEqual(Object.fromEntries(Object.entries(last)), trailers);
  });
});

test("a stream flows both ways before either side ends it", () =>
  withProxy({}, async ({ open }) => {
    const stream = open("Chat");
    for (const line of ["one", "two", "three"]) {
      stream.write(line);
      equal(String((await once(stream, "data"))[0]), line);
    }
  }));

test("a ping is answered on a connection that is otherwise silent", () =>
  withProxy({}, async ({ client, call }) => {
    await call("Create", "request");
    const sent = Buffer.from("12345678");
    deepStrictEqual(await new Promise((resolve) => client.ping(sent, (_, __, back) => resolve(back))), sent);
  }));

test("a cancellation reaches the provider, even while the request is held", async () => {
  for (const name of ["Create", "Diff"]) {
    const arrivals = new EventTarget();
    let closed;
    const answer = (stream) => {
      closed = new Promise((resolve) => stream.on("close", () => resolve(stream.rstCode)));
      arrivals.dispatchEvent(new Event("call"));
    };
    const interceptor = { ...PASSIVE, rewrite: () => new Promise(() => {}) };
    await withProxy({ answer, interceptor }, async ({ open }) => {
      const stream = open(name).end("request");
      await once(arrivals, "call");
      stream.close(constants.NGHTTP2_CANCEL);
      equal(await closed, constants.NGHTTP2_CANCEL);
    });
  }
});

test("only Diff and Update are rewritten, whatever the windows, the padding and the header table", async () => {
  const names = ["Check", "Diff", "Update", "DiffConfig", "Create"];
  const calls = fc.array(fc.tuple(fc.constantFrom(...names), fc.nat(100_000), fc.nat(3000)), {
    maxLength: 12,
  });
  const windows = fc.constantFrom(700, 65_535, 1 << 20);
  const half = (body) => body.subarray(0, body.length >> 1);
  const property = fc.asyncProperty(
    calls,
    windows,
    fc.constantFrom(0, 200, 4096),
    fc.boolean(),
    (planned, initialWindowSize, headerTableSize, pads) => {
      const checks = [];
      const interceptor = {
        checked: (request, response) => checks.push([request.length, response.length]),
        rewrite: (name, body) => (name === "Diff" ? half(body) : Promise.resolve(half(body))),
      };
      const serverOptions = { settings: { initialWindowSize, headerTableSize } };
      const clientOptions = { paddingStrategy: pads ? constants.PADDING_STRATEGY_ALIGNED : 0 };
      return withProxy({ interceptor, serverOptions, clientOptions }, async ({ call }) => {
        await Promise.all(
          planned.map(async ([name, size, noise]) => {
            const sent = Buffer.alloc(size + 2, `${name}${size}`);
            // Another header that holds a watched path must not count.
            const back = await call(name, sent, { referer: `${PROVIDER}Diff`, noise: "n".repeat(noise) });
            ok(back.equals(name === "Diff" || name === "Update" ? half(sent) : sent), name);
          }),
        );
        const expected = planned.filter(([name]) => name === "Check").map(([, size]) => [size + 2, size + 2]);
        deepStrictEqual(checks.sort(), expected.sort());
      });
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 25, endOnFailure: true });
});

test("a provider that dies fails the call, and so does one that was never there", async () => {
  await withProxy(
    { answer: (stream) => stream.session.socket && stream.session.destroy(new Error("crash")) },
    async ({ client, call }) => {
      client.on("error", () => {});
      await rejects(call("Create", "request"));
    },
  );
  const proxy = await startProxy(await closedPort(), PASSIVE);
  await once(createConnection(proxy.port, "127.0.0.1").resume(), "close");
  proxy.close();
});

async function closedPort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

test("frames come out whole however the bytes are cut", () => {
  const hex = (text) => Buffer.from(text.replaceAll(" ", ""), "hex");
  // Padded HEADERS with a priority, its CONTINUATION, and padded DATA.
  const block = hex("000009 01 28 00000001 01 0000000010 aabb 00" + "000001 09 04 00000001 cc");
  const data = hex("000004 00 09 00000001 02 dd 0000");
  const bytes = Buffer.concat([block, data]);
  for (let size = 1; size <= bytes.length; size++) {
    const frames = [];
    const reader = new FrameReader(({ payload, raw }) => frames.push([payload, raw]));
    for (let at = 0; at < bytes.length; at += size) reader.add(bytes.subarray(at, at + size));
    deepStrictEqual(frames, [
      [hex("aabbcc"), block],
      [hex("dd"), data],
    ]);
  }
});

test("a path is found in plain text, under a spelt-out name, and through the dynamic table", () => {
  const text = (value) => [value.length, ...Buffer.from(value)];
  const reader = new MethodReader();
  const read = (...bytes) => reader.read(Buffer.from(bytes));
  equal(read(0x44, ...text(`${PROVIDER}Diff`)), "Diff");
  equal(read(0x40, ...text(":path"), ...text(`${PROVIDER}Update`)), "Update");
  equal(read(0x3f, 0xe1, 0x1f, 0x80 | 63), "Diff");
  equal(read(0x40 | 62, ...text(`${PROVIDER}Check`)), "Check");
  equal(read(0x40, 0x84, 0xb9, 0x58, 0xd3, 0x3f, ...text(`${PROVIDER}Diff`)), "Diff");
  equal(read(0x40, ...text("other"), ...text(`${PROVIDER}Diff`), 0x84), undefined);
  equal(read(0x80 | 65), "Update");
});

test.run();
