import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CACHE } from "../../test/support/places.mjs";

/** Delete this folder after a change to the probe, or to a reader of SDKs or sources. */
const ANSWERS = join(CACHE, "surveys");

/** Keeps each slow answer outside the checkout, so that a second run takes seconds. */
export async function cached(name, make) {
  const path = join(ANSWERS, `${name}.json`);
  if (!existsSync(path)) {
    mkdirSync(ANSWERS, { recursive: true });
    const started = Date.now();
    writeFileSync(`${path}.${process.pid}`, JSON.stringify(await make()));
    renameSync(`${path}.${process.pid}`, path);
    console.error(`${name}: ${Math.round((Date.now() - started) / 1000)} s`);
  }
  return JSON.parse(readFileSync(path, "utf8"));
}
