import { deepEqual, ok } from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import { ROOT } from "../support/places.mjs";

const DECLARATION = /^(?:export )?(?:abstract |const )?(?:interface|type|class|enum) (\w+)/gm;

test("no two types in src/ have one name, so that a search for a name finds one thing", () => {
  const files = readdirSync(join(ROOT, "src"), { recursive: true }).filter((name) => name.endsWith(".ts"));
  const names = files.flatMap((file) =>
    Array.from(readFileSync(join(ROOT, "src", file), "utf8").matchAll(DECLARATION), ([, name]) => name),
  );
  ok(names.includes("Judgement"));
  deepEqual(
    names.filter((name, index) => names.indexOf(name) !== index),
    [],
  );
});

test.run();
