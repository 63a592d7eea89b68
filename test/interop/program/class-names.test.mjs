// `fix` works out the name of a nested class from its key. The makers' SDKs name their types alike in every language.

import { deepEqual, ok } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { singularize } from "../../../dist/schema/plural.js";
import { nodeSdks, RELEASES } from "./sdks.mjs";

/** Each key that holds a list of objects, with what the name of their type adds to that of the holder. */
function listsIn(declarations) {
  const lists = new Map();
  for (const [, holder, body] of declarations.matchAll(/interface (?!Get)(\w+) \{\n([^]*?)\n {4}\}/g)) {
    for (const [, key, type] of body.matchAll(/^ +(\w+)\??: .*inputs\.\w+\.(\w+)>\[\]/gm)) {
      if (type.startsWith(holder)) lists.set(key, type.slice(holder.length));
    }
  }
  return [...lists];
}

for (const name of Object.keys(RELEASES.new)) {
  test(`the elements of every list in ${name} are named by the singular of its key`, () => {
    const lists = listsIn(readFileSync(join(nodeSdks("new"), "@pulumi", name, "types/input.d.ts"), "utf8"));
    ok(lists.length > 200);
    deepEqual(
      lists.filter(([key, ending]) => singularize(key).toLowerCase() !== ending.toLowerCase()),
      [],
    );
  });
}

test.run();
