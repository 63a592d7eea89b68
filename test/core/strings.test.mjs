import { equal } from "node:assert/strict";
import { test } from "uvu";
import { Core } from "../../dist/wasm/core.js";

function accepts(read) {
  try {
    read();
    return true;
  } catch {
    return false;
  }
}

test("every short run of escapes reads as in JSON.parse, at each place in a vector", () => {
  const core = new Core();
  let runs = [""];
  for (let length = 1; length <= 5; length++) {
    runs = runs.flatMap((run) => [...'\\"nx'].map((char) => run + char));
    for (const run of runs) {
      for (let before = 9; before <= 15; before++) {
        const text = `"\\"${"a".repeat(before)}${run}"`;
        equal(
          accepts(() => core.checkJson(Buffer.from(text))),
          accepts(() => JSON.parse(text)),
          text,
        );
      }
    }
  }
});

test.run();
