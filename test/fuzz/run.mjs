// node test/fuzz/run.mjs [--seconds N] [--seed N] [TARGET]…
// Gives each target in targets/ that many seconds. A failure prints the seed that repeats it.

import { readdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { seeded } from "../support/random.mjs";

const { values, positionals } = parseArgs({
  options: { seconds: { type: "string", default: "15" }, seed: { type: "string", default: "1" } },
  allowPositionals: true,
});
const all = readdirSync(new URL("targets", import.meta.url)).map((file) => file.replace(".mjs", ""));

for (const target of positionals.length > 0 ? positionals : all) {
  const { default: checks } = await import(`./targets/${target}.mjs`);
  const deadline = Date.now() + values.seconds * 1000;
  const met = {};
  let seed = Number(values.seed);
  do {
    try {
      for (const check of checks) {
        for (const word of check(seeded(seed)).flat()) met[word] = (met[word] ?? 0) + 1;
      }
    } catch (error) {
      console.error(`FAIL: node test/fuzz/run.mjs --seconds 0 --seed ${seed} ${target}`);
      throw error;
    }
    // A WebAssembly instance is freed only between turns of the event loop.
    if (seed++ % 16 === 0) await new Promise(setImmediate);
  } while (Date.now() < deadline);
  console.log(`${target}: seeds ${values.seed} to ${seed - 1} passed`, JSON.stringify(met));
}
