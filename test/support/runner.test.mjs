// The runner must fail wherever uvu alone would pass without testing.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ROOT, temporaryFolder } from "./places.mjs";

const PASSING = 'test("a", () => {});';

/** A test file, the runner's last line, and more environment. */
const FILES = {
  "a passing file": [`${PASSING} test.run();`, "1 passed, 0 failed"],
  "a failing test": [`${PASSING} test("b", () => { throw new Error(); }); test.run();`, "1 passed, 1 failed"],
  "a before hook that throws": [
    `test.before(() => { throw new Error(); }); ${PASSING} test.run();`,
    "0 passed, 1 failed",
  ],
  "a file that forgets run()": [PASSING, "0 passed, 1 failed"],
  "a test that hangs": [
    'test("a", () => new Promise(() => setInterval(() => {}, 99))); test.run();',
    "0 passed, 1 failed",
    { TEST_TIMEOUT_SECONDS: "0.3" },
  ],
  "a skip in CI": [`${PASSING} test.skip("b", () => {}); test.run();`, "1 passed, 1 failed", { CI: "true" }],
  "no file": [undefined, "0 passed, 1 failed"],
};

for (const [name, [body, lastLine, env]] of Object.entries(FILES)) {
  test(`${name} ends in "${lastLine}"`, () => {
    const folder = temporaryFolder();
    if (body)
      writeFileSync(
        join(folder, "a.test.mjs"),
        `import { test } from "${import.meta.resolve("uvu")}"; ${body}`,
      );
    const { status, stdout } = spawnSync(process.execPath, [join(ROOT, "test/run.mjs"), folder], {
      encoding: "utf8",
      env: { ...env },
    });
    assert.is(stdout.trim().split("\n").at(-1), lastLine);
    assert.is(status, lastLine.endsWith("0 failed") ? 0 : 1);
  });
}

test.run();
