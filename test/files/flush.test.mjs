import { deepEqual, equal, rejects } from "node:assert/strict";
import { promisify } from "node:util";
import { test } from "uvu";
import { shared } from "../../dist/files/flush.js";
import { until } from "../support/processes.mjs";

test("callers share a flush, but never one that began before they asked", async () => {
  const underWay = [];
  const flush = shared(promisify((done) => underWay.push(done)));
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
