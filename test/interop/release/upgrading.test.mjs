// The commands of the README and the upgrade guide, as they stand there, on the real engine.

import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { blocksOf } from "../../support/docs.mjs";
import { CLI, temporaryFolder } from "../../support/places.mjs";
import { acmeSchema, schemaFile } from "../support/acme.mjs";
import { Project, succeeded } from "../support/project.mjs";
import { isolate } from "../support/sandbox.mjs";

isolate();

const RESOURCES = { db: { type: "Cache" } };
const UPGRADE = ["up", "--refresh", "--run-program"];
const scriptsOf = (page) =>
  blocksOf(page)
    .filter(({ language, code }) => language === "sh" && !code.includes("npm "))
    .map(({ code }) => code);

// The pages speak of a bundled provider, and the test provider is none: this gives it its schema.
const bin = temporaryFolder();
const script = `#!/bin/sh
case $1 in scan|migrate) set -- "$@" --schema '${schemaFile(acmeSchema(2))}';; esac
exec '${process.execPath}' '${CLI}' "$@"
`;
writeFileSync(join(bin, "destale"), script);
chmodSync(join(bin, "destale"), 0o755);

let failing;

test("the stack fails as the README shows", async () => {
  failing = await Project.create();
  await failing.write(1, RESOURCES).pulumi("up");
  const { status, output } = await failing
    .write(2, RESOURCES)
    .copy()
    .tryPulumi(...UPGRADE);
  assert.is.not(status, 0);
  assert.match(output, blocksOf("README.md")[0].code.trim().split("\n").at(-1).trim());
});

for (const page of ["README.md", "docs/upgrading.md"]) {
  for (const [route, proxied] of [
    ["by migrating", false],
    ["through the proxy", true],
  ]) {
    test(`${page} cures it ${route}`, async () => {
      const project = failing.copy();
      const commands = scriptsOf(page)
        .filter((code) => code.includes("destale exec") === proxied)
        .join("");
      const env = { ...project.env, PATH: `${bin}:${project.env.PATH}` };
      succeeded(await project.run("sh", ["-ec", commands], { env }));
      await project.pulumi(...UPGRADE);
      assert.is(project.resources().db.inputs.name, failing.resources().db.inputs.name);
    });
  }
}

test.run();
