import { createRequire } from "node:module";
import { deepStrictEqual, equal, throws } from "node:assert/strict";
import fc from "fast-check";
import { test } from "uvu";
import { replaceField } from "../../dist/exec/relay/bodies.js";
import { typeOfUrn } from "../../dist/pulumi/urn.js";
import * as m from "../../dist/pulumi/protocol/messages.js";
import { Check } from "../../dist/pulumi/protocol/provider.js";
import { struct } from "../../dist/pulumi/protocol/struct.js";

// Pulumi's generated code is the oracle.
const require = createRequire(import.meta.resolve("@pulumi/pulumi"));
const { CheckRequest } = require("./proto/provider_pb.js");
const { Struct } = require("google-protobuf/google/protobuf/struct_pb.js");

const plain = (value) => JSON.parse(JSON.stringify(value));
const key = fc.stringMatching(/^[a-c]\w{0,3}$/);
const { object } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, true, false, 0, ""),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.string({ unit: "grapheme" }),
    fc.array(tie("value"), { maxLength: 3 }),
    tie("object"),
  ),
  object: fc.dictionary(key, tie("value"), { maxKeys: 4 }).map(plain),
}));

test("a Struct reads and writes as Pulumi's generated code does", () => {
  const property = fc.property(object, (value) => {
    deepStrictEqual(struct.decode(Struct.fromJavaScript(value).serializeBinary()), value);
    deepStrictEqual(Struct.deserializeBinary(struct.encode(value)).toJavaScript(), value);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test("any key is only a key", () => {
  const value = JSON.parse('{"__proto__":{"a":1},"constructor":null,"":[{"__proto__":2}]}');
  const back = struct.decode(struct.encode(value));
  deepStrictEqual(back, value);
  equal(back.a, undefined);
});

test("numbers keep their bits, and a lone surrogate becomes valid UTF-8", () => {
  const value = { a: -0, b: NaN, c: Infinity, d: "\ud800", e: undefined, f: [undefined] };
  deepStrictEqual(struct.decode(struct.encode(value)), {
    a: -0,
    b: NaN,
    c: Infinity,
    d: "\ufffd",
    f: [null],
  });
});

test("a value may be nested as deep as the core allows", () => {
  let value = {};
  for (let depth = 0; depth < 512; depth++) value = { a: value };
  deepStrictEqual(struct.decode(struct.encode(value)), value);
});

test("what is not plain data is refused", () => {
  throws(() => struct.encode({ a: new Date() }), /an instance of a class cannot be sent/);
  throws(() => struct.encode({ a: [1n] }), /a bigint cannot be sent/);
});

test("Check's fields have Pulumi's numbers", () => {
  const randomSeed = Buffer.from([1, 2]);
  const sent = {
    urn: "u",
    olds: { a: 1 },
    news: { b: 2 },
    randomSeed,
    name: "n",
    type: "t",
    autonaming: undefined,
  };
  const read = CheckRequest.deserializeBinary(Check.request.encode(sent));
  deepStrictEqual(
    [
      read.getUrn(),
      read.getOlds().toJavaScript(),
      read.getNews().toJavaScript(),
      read.getName(),
      read.getType(),
    ],
    ["u", { a: 1 }, { b: 2 }, "n", "t"],
  );
  deepStrictEqual(Check.request.decode(read.serializeBinary()), sent);
});

const sample = m.message({
  count: [1, m.int],
  codes: [2, m.repeated(m.int)],
  label: [3, m.optional(m.string)],
  parts: [4, m.mapOf(m.message({ on: [1, m.bool] }))],
});

test("absent, packed, negative and unknown fields", () => {
  const absent = { count: 0, codes: [], label: undefined, parts: {} };
  deepStrictEqual(sample.decode(Buffer.alloc(0)), absent);
  deepStrictEqual(sample.decode(Buffer.from("12020102" + "1003" + "7a0161" + "22030a016b", "hex")), {
    ...absent,
    codes: [1, 2, 3],
    parts: { k: { on: false } },
  });
  for (const count of [-1, 2 ** 40]) equal(sample.decode(sample.encode({ count })).count, count);
});

test("a message that is cut short is refused", () => {
  const whole = struct.encode({ key: ["text", 1] });
  for (let end = 1; end < whole.length; end++) throws(() => struct.decode(whole.subarray(0, end)));
});

test("what could be read in two ways is refused", () => {
  const hex = (text) => Buffer.from(text, "hex");
  throws(() => replaceField(hex("1a001a00"), 3, hex("")), /comes twice/);
  throws(() => struct.decode(hex("0a06" + "1204" + "1a002001")), /more than one kind/);
});

test("replacing a field leaves every other byte", () => {
  const replaced = replaceField(Buffer.from("088100" + "1a026162" + "f8ff0107", "hex"), 3, Buffer.from("c"));
  equal(replaced.toString("hex"), "088100" + "1a0163" + "f8ff0107");
});

test("a URN's type leaves out its parents", () => {
  equal(typeOfUrn("urn:pulumi:dev::app::my:Parent$aws:s3/bucket:Bucket::a::b$c"), "aws:s3/bucket:Bucket");
});

test.run();
