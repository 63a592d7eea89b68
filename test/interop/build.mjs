// Builds the Go programs that the tests and benchmarks run: `node test/interop/build.mjs [NAME]…`.
// Tests build what they lack, but with cold caches that takes longer than a test may.

import { goProgram, goProgramNames } from "./support/go.mjs";

const named = process.argv.slice(2);
for (const name of named.length > 0 ? named : goProgramNames) console.log(goProgram(name));
