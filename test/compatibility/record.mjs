// Records a release for `npm test`: node test/compatibility/record.mjs BUILT_CHECKOUT COMMIT

import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Installation } from "./installation.mjs";
import { runStoredProviders, storeWith } from "./stored.mjs";
import { leavesOf, surfaceOf } from "./surface.mjs";

export function record(checkout) {
  const storing = new Installation(checkout);
  return {
    surface: surfaceOf(new Installation(checkout)),
    files: storeWith(storing),
    providerAnswers: leavesOf("", runStoredProviders(storing)),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [checkout, commit] = process.argv.slice(2);
  const text = JSON.stringify(record(resolve(checkout)), null, 1);
  writeFileSync(new URL(`fixtures/${commit}.json`, import.meta.url), `${text}\n`);
}
