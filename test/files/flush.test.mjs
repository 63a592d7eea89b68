import { deepEqual, equal, rejects } from "node:assert/strict";
import fs from "node:fs";
import { test } from "uvu";
import { until } from "../support/processes.mjs";

const underWay = [];
fs.fsync = (_, done) => underWay.push(done);
const { sharedFlush } = await import("../../dist/files/flush.js");

test("callers share a flush, but never one that began before they asked", async () => {
  const flush = sharedFlush(0);
  const done = [];
  const ask = (name) => flush().then(() => done.push(name));
  const early = Promise.all([ask("a"), ask("b")]);
  await until(() => underWay.length === 1);
  const late = Promise.all([ask("c"), ask("d")]);
  underWay[0]();
  await early;
  deepEqual(done, ["a", "b"]);

  await until(() => underWay.length === 2);
  const last = ask("e");
  underWay[1](new Error("no space left"));
  await rejects(late, /no space left/);
  await until(() => underWay.length === 3);
  underWay[2]();
  await last;
  equal(done.join(""), "abe");
});

test.run();
