// The proxy's wire formats against other implementations: hpack.js for HTTP/2's headers, and Pulumi's
// generated code and protobufjs's reflection for messages.

import { deepStrictEqual, equal, ok } from "node:assert/strict";
import { EventEmitter } from "node:events";
import { createRequire } from "node:module";
import { inspect } from "node:util";
import { createEngine } from "destale";
import hpack from "hpack.js";
import protobuf from "protobufjs";
import { relay } from "../../../dist/exec/relay/relay.js";
import { judgesOf } from "../../../dist/exec/schemas.js";
import { Stripper } from "../../../dist/exec/stripper.js";
import { Tally } from "../../../dist/exec/tally.js";
import { frame, unframe } from "../../../dist/exec/relay/bodies.js";
import { PROVIDER } from "../../../dist/pulumi/protocol/provider.js";
import { struct } from "../../../dist/pulumi/protocol/struct.js";
import { arbitraryAttributes, arbitraryObject, mutated } from "../../support/arbitrary.mjs";
import { schemaOf, TYPE, URN } from "../../support/values.mjs";

const require = createRequire(import.meta.resolve("@pulumi/pulumi"));
const { DiffRequest, UpdateRequest } = require("./proto/provider_pb.js");
const { Struct } = require("google-protobuf/google/protobuf/struct_pb.js");

const TOKENS = [
  [0x0a, 0],
  [0x12, 0],
  [0x08, 0],
  [0x20, 1],
  [0x1a, 0],
  [0x2a, 0],
  [0x32, 0],
  [0x22, 0],
  [0xff, 0xff, 0xff, 0xff, 0x0f],
];

// For damaged bytes: google-protobuf does not skip an unknown field in a map's entry, but reads into it.
const REFLECTED = protobuf.Root.fromJSON(protobuf.common.get("google/protobuf/struct.proto")).lookupType(
  "Struct",
);

function fromReflection(value) {
  if (!value?.kind || value.kind === "nullValue") return null;
  if (value.kind === "listValue") return value.listValue.values.map(fromReflection);
  if (value.kind !== "structValue") return value[value.kind];
  const members = Object.entries(value.structValue.fields);
  return Object.fromEntries(members.map(([key, member]) => [key, fromReflection(member)]));
}

function attempt(call) {
  try {
    return call();
  } catch {
    return undefined;
  }
}

function readsStructsAsOthersDo(random) {
  const value = arbitraryObject(random, arbitraryAttributes(random, 2));
  const sound = Buffer.from(Struct.fromJavaScript(value).serializeBinary());
  deepStrictEqual(struct.decode(sound), value);
  return random.list(30, 30, () => {
    const bytes = mutated(random, sound, TOKENS);
    const ours = attempt(() => struct.decode(bytes));
    if (!ours) return "struct refused";
    deepStrictEqual(struct.decode(struct.encode(ours)), ours);
    const theirs = attempt(() =>
      fromReflection({ kind: "structValue", structValue: REFLECTED.decode(bytes) }),
    );
    // Go refuses text that is not UTF-8, and these two each mend it in their own way.
    const isMended = inspect(ours, { depth: null }).includes("\ufffd");
    if (!theirs || isMended) return "struct accepted alone";
    deepStrictEqual(ours, theirs, bytes.toString("hex"));
    return "struct accepted";
  });
}

function rewritesAsTheLibraryStrips(random) {
  const attributes = arbitraryAttributes(random, 2);
  const [schema, news] = [schemaOf(attributes), arbitraryObject(random, attributes)];
  const [method, Request] = random.pick([
    ["Diff", DiffRequest],
    ["Update", UpdateRequest],
  ]);
  const unknownField = Buffer.from([0xfa, 0x3f, 1, random.below(256)]);
  const request = new Request()
    .setId("id")
    .setUrn(URN)
    .setOlds(Struct.fromJavaScript(news))
    .setNews(Struct.fromJavaScript(news))
    .setType(TYPE);
  const body = frame(Buffer.concat([request.serializeBinary(), unknownField]));
  const fitted = judgesOf([{ schema }])[0].fitTo({ name: schema.provider, version: schema.version });
  const stripper = new Stripper({ call: () => new Promise(() => {}) }, new Tally(), {
    ...fitted,
    isApproximate: false,
  });
  // With an answer from Check, unknowns do not send the stripper to the provider.
  stripper.checked(
    frame(Buffer.concat([Buffer.from([0x0a, URN.length]), Buffer.from(URN)])),
    frame(Buffer.alloc(0)),
  );

  const rewritten = stripper.rewrite(method, body);
  const { inputs } = createEngine(schema).strip(TYPE, news);
  const expected = request.setNews(Struct.fromJavaScript(inputs));
  deepStrictEqual(
    Request.deserializeBinary(new Uint8Array(unframe(rewritten))).serializeBinary(),
    expected.serializeBinary(),
  );
  ok(rewritten.subarray(-unknownField.length).equals(unknownField));
  equal(rewritten === body, inputs === news);

  // A damaged request passes as it came, or as one whole message.
  for (let round = 0; round < 10; round++) {
    const damaged = random.chance(0.2)
      ? mutated(random, body, TOKENS)
      : frame(mutated(random, unframe(body), TOKENS));
    const result = stripper.rewrite(method, damaged);
    if (result !== damaged && !(result instanceof Promise)) ok(unframe(result).length > 0);
  }
  return [rewritten === body ? "request passed" : "request stripped"];
}

const [DATA, HEADERS, RESET, SETTINGS, PING, WINDOW_UPDATE, CONTINUATION] = [0, 1, 3, 4, 6, 8, 9];
const PREFACE = Buffer.from("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n");

function uint32(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

const wireFrame = (type, flags, stream, payload) =>
  Buffer.concat([uint32(payload.length).subarray(1), Buffer.from([type, flags]), uint32(stream), payload]);

/** One end of the relay. `take` gives the frames that it was sent since the last time. */
function fakeSocket(random) {
  const socket = Object.assign(new EventEmitter(), { writable: true, received: [] });
  const nothing = () => {};
  return Object.assign(socket, {
    setNoDelay: nothing,
    destroy: nothing,
    destroySoon: nothing,
    write: (bytes) => socket.received.push(bytes),
    send(bytes) {
      for (let at = 0; at < bytes.length;)
        socket.emit("data", bytes.subarray(at, (at += 1 + random.below(random.pick([12, 40_000])))));
    },
    *take() {
      for (let bytes = Buffer.concat(socket.received.splice(0)); bytes.length > 0;) {
        const raw = bytes.subarray(0, 9 + bytes.readUIntBE(0, 3));
        bytes = bytes.subarray(raw.length);
        yield { type: raw[3], flags: raw[4], stream: raw.readUInt32BE(5), payload: raw.subarray(9), raw };
      }
    },
  });
}

function headerFrames(random, compressor, { stream, name }) {
  const field = (name, value) => ({
    name,
    value,
    huffman: random.chance(0.5),
    incremental: random.chance(0.7),
    neverIndex: random.chance(0.1),
  });
  const noise = () =>
    field(
      random.pick(["te", "referer", "x-path"]),
      random.pick([`${PROVIDER}Diff`, random.text(random.below(300), "ab~")]),
    );
  compressor.write(random.shuffled([field(":path", PROVIDER + name), ...random.list(0, 4, noise)]));
  const block = compressor.read();
  const cut = random.below(block.length + 1);
  if (random.chance(0.7)) return wireFrame(HEADERS, 4, stream, block);
  return Buffer.concat([
    wireFrame(HEADERS, 0, stream, block.subarray(0, cut)),
    wireFrame(CONTINUATION, 4, stream, block.subarray(cut)),
  ]);
}

/** An engine and a provider that both keep to flow control must get every call through, and no more. */
function relaysEveryCall(random) {
  const [engine, provider] = [fakeSocket(random), fakeSocket(random)];
  const half = (body) => body.subarray(0, body.length >> 1);
  relay(engine, provider, { checked() {}, rewrite: (_, body) => half(body) });
  // A close flushes the other side at once.
  const flush = () => [engine, provider].forEach((socket) => socket.emit("close"));
  engine.send(PREFACE);
  flush();
  ok(Buffer.concat(provider.received.splice(0)).equals(PREFACE));
  const initial = random.pick([1000, 65_535, 200_000]);
  const control = { sent: [], received: [] };
  const sendControl = (bytes) => {
    control.sent.push(bytes);
    engine.send(bytes);
  };
  provider.send(wireFrame(SETTINGS, 0, 0, Buffer.concat([Buffer.from([0, 4]), uint32(initial)])));

  const compressor = hpack.compressor.create({ table: { size: random.pick([0, 256, 4096]) } });
  const connection = { mayWrite: 65_535, mayRead: 65_535 };
  const calls = random.list(1, 8, (index) => {
    const body = Buffer.alloc(random.below(random.pick([50, 90_000])), `call ${index}`);
    const name = random.pick(["Check", "Diff", "Update", "DiffConfig", "Create"]);
    return {
      stream: 2 * index + 1,
      name,
      body,
      mayBeReset: random.chance(0.15),
      at: 0,
      got: [],
      mayWrite: initial,
      mayRead: initial,
    };
  });
  const windowOf = (stream) => (stream ? calls[stream >> 1] : connection);
  let opened = 0;

  function write(call) {
    const padding = random.chance(0.2) ? [Buffer.from([3]), Buffer.alloc(3)] : [];
    const room = Math.min(call.mayWrite, connection.mayWrite, 16_384) - 2 * padding.length;
    if (room <= 0) return;
    const data = call.body.subarray(call.at, (call.at += 1 + random.below(room)));
    const payload = Buffer.concat(padding.toSpliced(1, 0, data));
    call.isWritten = call.at >= call.body.length;
    for (const window of [call, connection]) window.mayWrite -= payload.length;
    engine.send(wireFrame(DATA, (padding.length ? 8 : 0) | (call.isWritten ? 1 : 0), call.stream, payload));
  }

  function grant(stream) {
    const bytes = 1 + random.below(random.pick([3000, 60_000]));
    windowOf(stream).mayRead += bytes;
    provider.send(wireFrame(WINDOW_UPDATE, 0, stream, uint32(bytes)));
  }

  function receive() {
    flush();
    for (const { type, stream, payload } of engine.take()) {
      if (type === WINDOW_UPDATE) windowOf(stream).mayWrite += payload.readUInt32BE();
    }
    for (const { type, flags, stream, payload, raw } of provider.take()) {
      if (type !== DATA) {
        control.received.push(raw);
        continue;
      }
      const call = windowOf(stream);
      ok(!call.isOver && payload.length <= 16_384, "a frame after the end, or too large");
      for (const window of [call, connection])
        ok((window.mayRead -= payload.length) >= 0, "a window was overrun");
      call.got.push(payload);
      call.isOver = flags & 1;
    }
  }

  for (let step = 0; !calls.every(({ isOver }) => isOver); step++) {
    ok(step < 100_000, "the calls are stuck");
    const call = random.pick(calls.slice(0, opened).filter(({ isOver }) => !isOver));
    if (opened < calls.length && random.chance(0.3))
      sendControl(headerFrames(random, compressor, calls[opened++]));
    else if (random.below(20) === 0) sendControl(wireFrame(PING, 0, 0, Buffer.alloc(8)));
    else if (call?.mayBeReset && random.chance(0.05)) {
      sendControl(wireFrame(RESET, 0, call.stream, uint32(8)));
      call.isOver = call.isReset = true;
    } else if (call && !call.isWritten && random.chance(0.7)) write(call);
    else if (call) grant(random.pick([0, call.stream]));
    receive();
  }

  ok(
    Buffer.concat(control.received).equals(Buffer.concat(control.sent)),
    "headers, pings and resets pass as bytes",
  );
  for (const { name, body, got, isReset } of calls) {
    ok(isReset || Buffer.concat(got).equals(name === "Diff" || name === "Update" ? half(body) : body), name);
  }
  // Whatever comes next, from either side, may close the connection but not throw.
  for (const socket of [engine, provider]) socket.send(mutated(random, Buffer.concat(control.sent), TOKENS));
  return calls.map(({ isReset }) => (isReset ? "call reset" : "call relayed"));
}

export default [readsStructsAsOthersDo, rewritesAsTheLibraryStrips, relaysEveryCall];
